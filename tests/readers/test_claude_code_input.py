"""Claude Code logs that are odd, damaged or not Claude Code's at all."""

from pathlib import Path

import pytest

from postmortem_lsp.readers.claude_code import AGENT
from postmortem_lsp.readers.transcript import Transcript
from tests.support.claude_code import ClaudeCodeLog, session_of
from tests.support.shared import CORPUS, needs_corpus


def read(content):
    return Transcript(Path("log"), content)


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
