"""Text planted in a log reaches no shareable output, and secrets reach no output at all."""

import json
import re

import pytest

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.sessions import analyse
from tests.support.dsh import DshLog
from tests.support.outputs import (
    LOCAL,
    SHAREABLE,
    evidence_in,
    printed_by,
    shareable_outputs,
    timeline_of,
)
from tests.support.samples import (
    analysis_of,
    each_sample,
    plain,
    trace_of,
    with_all_text,
    with_each_field,
)
from tests.support.secrets import pieces_of, planted_secrets
from tests.support.shared import CORPUS, needs_corpus

# In lower case and without digits, so that it can pass for a program, a tool, a code or a key.
PLANTED = "zqxplanted"
PLANTINGS = {
    "instead": lambda text: PLANTED,
    "after": lambda text: text + PLANTED,
    "before": lambda text: PLANTED + text,
    "after each word": lambda text: re.sub(r"\w+", rf"\g<0>{PLANTED}", text),
    "as a code": lambda text: f"{text}_{PLANTED.upper()}",
}


def in_value(plant):
    def change(holder, key):
        value = holder[key]
        if isinstance(value, str) and value.startswith('{"'):
            holder[key] = json.dumps(with_all_text(json.loads(value), plant))
        else:
            holder[key] = plant(value if isinstance(value, str) else "")

    return change


def in_key(holder, key):
    if isinstance(holder, dict):
        holder[key + PLANTED] = holder.pop(key)


@each_sample
def test_text_in_any_field_or_key_stays_out_of_the_trace_and_the_shareable_outputs(rows):
    traces = set()
    for change in (in_key, *map(in_value, PLANTINGS.values())):
        for field, content in with_each_field(rows, change):
            try:
                analysis = analysis_of(content)
            except PostmortemError as error:
                said = error.say("en") + error.say("zh")
            else:
                said = repr(analysis.session) + trace_of(analysis)
                # Digests aside, most changes leave a trace that has been through the outputs.
                if (outline := re.sub(r"-?\d{15,}", "", said)) not in traces:
                    traces.add(outline)
                    said += shareable_outputs(analysis)
            assert PLANTED not in said.lower(), field
    assert len(traces) > 20


@each_sample
@pytest.mark.parametrize("where", ["after", "instead"])
def test_commands_quote_text_and_paths_only_where_they_are_local(rows, where, tmp_path):
    log = tmp_path / PLANTED / f"{PLANTED}.jsonl"
    log.parent.mkdir()
    log.write_bytes(plain(with_all_text(rows, PLANTINGS[where])))
    for arguments in SHAREABLE:
        assert PLANTED not in printed_by(arguments, log), arguments
    assert any(PLANTED in printed_by(arguments, log) for arguments in LOCAL)


def test_a_subagent_passes_on_its_finding_and_no_text(tmp_path):
    log = DshLog().turn()
    child = log.delegate(PLANTED)
    child.rows[0]["id"] = child.id = PLANTED
    child.call(PLANTED, {PLANTED: PLANTED}, PLANTED, PLANTED, call_id=PLANTED).fail(
        PLANTED, PLANTED
    )
    analysis = analyse(log.hear_from(child, "failed before it finished").end().write(tmp_path))
    assert analysis.last_report.findings[0].source
    assert PLANTED not in shareable_outputs(analysis)


@pytest.mark.parametrize(
    "content", [PLANTED, f'{{"{PLANTED}', f'["{PLANTED}"]\n', "PK\3\4" + PLANTED]
)
def test_a_refusal_quotes_nothing(content, tmp_path):
    log = tmp_path / f"{PLANTED}.jsonl"
    log.write_text(content)
    for arguments in SHAREABLE:
        said = printed_by(arguments, log)
        assert said and PLANTED not in said, arguments


@needs_corpus
def test_no_piece_of_a_recorded_secret_is_shown():
    masks, every_piece = 0, set()
    for path in sorted((CORPUS / "recorded").glob("*/*/truth.json")):
        truth = json.loads(path.read_text())
        pieces = set().union(*map(pieces_of, planted_secrets(truth)))
        every_piece |= pieces
        for log in truth["logs"]:
            analysis = analyse(path.parent / log, ended=True)
            timelines = (timeline_of(analysis, width=width) for width in (24, 37, 60, 100))
            shown = "\n".join([*timelines, evidence_in(analysis)])
            assert [piece for piece in pieces if piece in shown] == [], path
            masks += shown.count("***")
    table = printed_by(["scan", "--all", "--no-cache"], CORPUS / "recorded")
    assert [piece for piece in every_piece if piece in table] == []
    assert masks > 1000 and table.count("\n") > 100
