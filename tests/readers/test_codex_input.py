"""Rollouts that are odd, damaged or not Codex's at all."""

from pathlib import Path

import pytest

from postmortem_lsp.readers.codex import AGENT
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions.analysis import Analysis
from tests.support import claude_code
from tests.support.codex import CodexLog, session_of
from tests.support.samples import plain
from tests.support.shared import CORPUS, needs_corpus

PATH = Path("rollout.jsonl")


def damage_in(session):
    return [each.line for holder in (session, *session.turns) for each in holder.damage]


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


def test_unknown_rows_are_skipped_and_unreadable_ones_are_damage():
    log = CodexLog().prompt("Go").row("novelty", 5).event("novelty", call_id=[]).item("Novelty")
    log.response("novelty").event("token_count", info="none")
    assert damage_in(session_of(log)) == []
    log.response("function_call", name=7).usage().item("CommandExecution", exit_code="one")
    assert damage_in(session_of(log)) == [len(log.rows) - 2, len(log.rows)]


def test_a_lone_surrogate_loses_no_row():
    log = CodexLog().prompt("Go \ud83d").shell("./go \udc00", "boom \ud83d", 3).reply("No")
    session = use_fully(plain(log.rows))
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
