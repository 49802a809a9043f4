"""Wrong types, absurd numbers, and text that is no text."""

import json
import re
from contextlib import suppress

import pytest

from postmortem_lsp.errors import PostmortemError
from tests.support.outputs import (
    LOCAL,
    SHAREABLE,
    local_outputs,
    printed_by,
    schema,
    shareable_outputs,
)
from tests.support.samples import (
    analysis_of,
    each_sample,
    plain,
    slots,
    trace_of,
    with_all_text,
    with_each_field,
)

NUMBERS = [0, -7, 1.5, 2**63, 10**400, 10**4300 - 10**6, 1e308, -1e308, float("nan"), float("inf")]
TEXTS = ["", "a\0b", "\ud83d", "9" * 5000, "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59Z"]
TYPES = [None, True, 7, "a", [], [[]], {}, {"type": {}}]
SCHEMAS = {"export": "report-envelope-v1", "plan": "plan-envelope-v1", "handoff": "handoff-v1"}


def setting(value, kinds=object):
    def change(holder, key):
        if isinstance(holder[key], kinds):
            holder[key] = value

    return change


@each_sample
def test_any_value_in_any_field_is_survived(rows):
    changes = [*map(setting, TYPES), lambda holder, key: holder.pop(key)]
    changes += [setting(number, int | float) for number in NUMBERS]
    changes += [setting(text, str) for text in TEXTS]
    traces = set()
    for change in changes:
        for _, content in with_each_field(rows, change):
            with suppress(PostmortemError):
                analysis = analysis_of(content)
                if (outline := re.sub(r"-?\d{17,19}\b", "", trace_of(analysis))) not in traces:
                    traces.add(outline)
                    (shareable_outputs(analysis) + local_outputs(analysis)).encode()
    assert len(traces) > 20


@each_sample
@pytest.mark.parametrize("oddity", ["\ud83d", "\0", -7, 10**400, 2**62], ids=range(5))
def test_each_command_answers_and_its_json_fits_the_schema(rows, oddity, tmp_path):
    if isinstance(oddity, str):
        rows = with_all_text(rows, lambda text: text + oddity)
    else:
        rows = json.loads(json.dumps(rows))
        for holder, key, _ in slots(rows):
            if type(holder[key]) in (int, float) and key not in ("turn", "seq"):
                holder[key] = oddity
    log = tmp_path / "log.jsonl"
    log.write_bytes(plain(rows))
    for arguments in (*SHAREABLE, *LOCAL):
        printed = printed_by(arguments, log)
        assert printed.encode() and "\0" not in printed and "postmortem failed" not in printed
        if name := "session-v1" if "--json" in arguments else SCHEMAS.get(arguments[0]):
            schema(name).validate(json.loads(printed))


@each_sample
@pytest.mark.parametrize("depth", [200, 480, 900, 100_000])
def test_deep_nesting_in_any_row_costs_no_other_row(rows, depth):
    deep = b'[{"type":"tool-result","content":' * (depth // 2) + b'""' + b"}]" * (depth // 2)
    last = analysis_of(plain(rows)).session.turns[-1]

    def change(holder, key):
        if key in ("content", "arguments", "input", "output"):
            holder[key] = "DEEP"

    for field, content in with_each_field(rows, change):
        analysis = analysis_of(content.replace(b'"DEEP"', deep))
        assert analysis.transcript.log.line_count == len(rows) and local_outputs(analysis)
        if last.ending and "assistant" not in field[0]:
            assert analysis.session.turns[-1].ending.line == last.ending.line, field
