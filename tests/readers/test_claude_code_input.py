"""Claude Code logs that are re-saved, growing, damaged or not Claude Code's at all."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postmortem_lsp.readers.claude_code import AGENT
from postmortem_lsp.readers.transcript import Transcript
from tests.support.claude_code import ClaudeCodeLog, session_of, varied_log
from tests.support.shared import CORPUS, needs_corpus

CONTENT = varied_log().encode()
ROWS = varied_log().rows


def read(content):
    return Transcript(Path("log"), content)


def places(value, path=()):
    """The path to each value in the rows."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key)
            yield from places(inner, (*path, key))


def with_value(path, value):
    rows = holder = json.loads(json.dumps(ROWS))
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return "\n".join(map(json.dumps, rows)).encode()


@given(st.lists(st.integers(CONTENT.index(b"\n") + 1, len(CONTENT)), min_size=1))
def test_reading_in_pieces_equals_reading_at_once(cuts):
    transcript = read(CONTENT[: min(cuts)])
    for cut in (*sorted(cuts), len(CONTENT)):
        transcript.update(CONTENT[:cut])
    assert repr(transcript.session) == repr(read(CONTENT).session)


def test_key_order_spacing_and_line_ends_change_nothing():
    lines = (json.dumps(row, sort_keys=True, separators=(" , ", " : ")) for row in ROWS)
    saved = "\r\n".join(lines).encode("utf-8-sig")
    assert repr(read(saved).session) == repr(read(CONTENT).session)


@pytest.mark.parametrize("value", [None, True, -1, 10**30, 1e308, "\ud83d", [[]], {"type": {}}])
def test_any_value_in_any_field_is_survived(value):
    for path in places(ROWS):
        transcript = read(with_value(path, value))
        turns = transcript.session.turns
        events = [event for turn in turns for event in turn.events()]
        assert turns and len(list(transcript.texts(events))) == len(events), path


def test_the_trace_holds_no_text_of_the_log():
    for path in places(ROWS):
        assert "planted" not in repr(read(with_value(path, "planted")).session), path


def test_unknown_rows_and_odd_side_fields_are_no_damage():
    log = (
        ClaudeCodeLog().prompt("Go", timestamp=7, origin="cli").row("novel", message=7, content={})
    )
    (turn,) = session_of(log.reply("Done.", toolUseResult=3)).turns
    assert (turn.damage, turn.ending.outcome) == ([], "completed")


@pytest.mark.parametrize(
    "line",
    [
        b'{"type":"user","message":{"content":7}}',
        b'{"type":"assistant"}',
        b'{"type":"user","mess',
        b'{"type":"user","message":' + b"[" * 100_000,
        b"[]",
    ],
    ids=range(5),
)
def test_a_row_that_cannot_be_read_is_damage(line):
    first, last = ClaudeCodeLog().prompt("Go").reply("Done.").encode().splitlines()
    (turn,) = read(b"\n".join([first, line, b"", last])).session.turns
    assert ([damage.line for damage in turn.damage], turn.ending.outcome) == ([2], "completed")


def test_half_a_surrogate_pair_is_read_and_noted():
    (turn,) = session_of(ClaudeCodeLog().prompt("Go").bash("cat a", "cut \ud83d")).turns
    assert (turn.calls[0].status, turn.damage) == ("ok", [])
    assert [event.line for event in turn.unsendable] == [3]


@pytest.mark.parametrize(
    "row",
    [
        {"type": "session", "version": 4, "id": "s", "createdAt": 1},
        {"type": "session_meta", "payload": {"id": "s"}},
        {"type": "user", "message": {"role": "user", "content": "hi"}},
        {"type": "user", "uuid": "u", "parentUuid": None, "sessionId": "s", "message": {}},
        {"type": "summary", "summary": "3 passed"},
        {"type": ["user"]},
    ],
)
def test_other_formats_are_not_claimed(row):
    assert not AGENT.recognises(row)


@needs_corpus
def test_public_logs_are_understood():
    paths = sorted((CORPUS / "claude-code").rglob("*.jsonl"))
    assert paths
    for path in paths:
        session = Transcript(path).session
        assert session.agent == "claude-code" and session.turns, path
        assert not session.damage and not any(turn.damage for turn in session.turns), path
        ended = [turn for turn in session.turns if turn.ending]
        assert all(call.status != "pending" for turn in ended for call in turn.calls), path
        assert session.is_subagent == (path.parent.name == "subagents"), path
