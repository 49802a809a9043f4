"""Rollouts that are saved oddly, damaged, hostile or still growing."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postmortem_lsp.readers.codex import AGENT
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions.analysis import Analysis
from tests.support import claude_code
from tests.support.codex import ERAS, CodexLog, session_of, varied_log
from tests.support.shared import CORPUS, needs_corpus

PATH = Path("rollout.jsonl")
CANARY = "Canary7431"


def trace_of(content):
    return repr(Transcript(PATH, content).session)


def encoded(rows, **options):
    return "".join(json.dumps(row, **options) + "\n" for row in rows).encode()


def damage_in(session):
    return [each.line for holder in (session, *session.turns) for each in holder.damage]


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)
    for key in keys:
        yield value, key
        yield from slots(value[key])


def use_fully(content):
    transcript = Transcript(PATH, content)
    session = transcript.session
    events = [event for turn in session.turns for event in turn.events()]
    events += [call.result for turn in session.turns for call in turn.calls]
    events = list(filter(None, [*events, session.directory, session.model, session.title]))
    texts = [text for _, text in transcript.texts(events)]
    assert all(isinstance(part, str) for t in texts for part in (t.name, t.subject, t.body))
    assert Analysis(transcript, ended=True).reports
    return session


@pytest.mark.parametrize("era", ERAS)
def test_saving_differently_changes_nothing(era):
    log = varied_log(era)
    resaved = encoded(log.rows, sort_keys=True, separators=(" , ", " : ")).replace(b"\n", b"\r\n")
    assert trace_of(b"\xef\xbb\xbf" + resaved) == trace_of(log.encode())
    assert damage_in(session_of(log)) == []


@given(st.sampled_from(ERAS), st.lists(st.floats(0.1, 1), max_size=8))
def test_reading_in_pieces_equals_reading_at_once(era, cuts):
    content = varied_log(era).encode()
    first, *rest = [content[: int(len(content) * cut)] for cut in sorted([*cuts, 1])]
    transcript = Transcript(PATH, first)
    for grown in rest:
        transcript.update(grown)
    assert repr(transcript.session) == trace_of(content)


def test_unknown_rows_are_skipped_and_unreadable_ones_are_damage():
    log = CodexLog().prompt("Go").row("novelty", 5).event("novelty", call_id=[]).item("Novelty")
    log.response("novelty").event("token_count", info="none")
    assert damage_in(session_of(log)) == []
    log.response("function_call", name=7).usage().item("CommandExecution", exit_code="one")
    assert damage_in(session_of(log)) == [len(log.rows) - 2, len(log.rows)]


def test_a_lone_surrogate_loses_no_row():
    log = CodexLog().prompt("Go \ud83d").shell("./go \udc00", "boom \ud83d", 3).reply("No")
    session = use_fully(encoded(log.rows))
    assert (damage_in(session), session.turns[0].calls[0].exit_code) == ([], 3)


@pytest.mark.parametrize("depth", [200, 900, 100_000])
def test_deep_nesting_loses_no_other_row(depth):
    deep = "[" * depth + "]" * depth
    log = (
        CodexLog()
        .prompt("Go")
        .tool("deploy", {"a": "DEEP"}, '{"a": "DEEP"}')
        .row("novelty", "DEEP")
    )
    content = log.shell("./go", "", 3).reply("No").encode()
    for spelling in (b'\\"DEEP\\"', b'"DEEP"'):
        content = content.replace(spelling, deep.encode())
    assert use_fully(content).turns[0].calls[-1].exit_code == 3


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize(
    "wrong", [None, True, -1, 10**400, 1.5, "", [], [[]], {}, {"a": {}}], ids=type
)
def test_a_wrong_type_in_any_field_is_survived(era, wrong):
    rows = varied_log(era).rows
    # Each kind of row once is enough, and the header stays so that the format is known.
    kinds = {
        repr(sorted(key for _, key in slots(row) if isinstance(key, str))): row for row in rows
    }
    for holder, key in [slot for row in kinds.values() for slot in slots(row)]:
        right, holder[key] = holder[key], wrong
        assert use_fully(encoded(rows)).agent == "codex"
        holder[key] = right


@pytest.mark.parametrize("era", ERAS)
def test_text_planted_in_any_field_stays_out_of_the_trace(era):
    rows = varied_log(era).rows
    for holder, key in [(h, k) for h, k in slots(rows) if isinstance(h[k], str)]:
        right, holder[key] = holder[key], holder[key] + CANARY
        assert CANARY not in trace_of(encoded(rows))
        holder[key] = right


def test_other_formats_are_not_claimed():
    foreign = [
        {"type": "message", "role": "user", "content": "Hi"},
        {"id": "1", "timestamp": "2026-05-01T09:00:00Z"},
        {"type": "event", "payload": {"type": "click"}},
        {"type": "session", "id": "a", "createdAt": 1},
        {"type": ["session_meta"], "payload": {}},
    ]
    assert not any(map(AGENT.recognises, [*foreign, *claude_code.varied_log().rows]))


@needs_corpus
def test_public_rollouts_read_without_damage():
    logs = sorted((CORPUS / "codex").rglob("*.jsonl"))
    assert logs
    for log in logs:
        session = use_fully(log.read_bytes())
        assert (session.agent, damage_in(session)) == ("codex", [])
        assert all(turn.ending for turn in session.turns[:-1])
