"""Turns, prompts, endings, forks, children and discovery in Codex rollouts."""

import json
from datetime import timedelta

import pytest
import zstandard

from postmortem_lsp.readers.codex import AGENT
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions import analyse
from tests.support.codex import ERAS, START, CodexLog, session_of, varied_log


def endings(log):
    return [
        turn.ending and (turn.ending.outcome, turn.ending.cause) for turn in session_of(log).turns
    ]


def causes(path):
    return [[f.name for f in report.findings] for report in analyse(path, ended=True).reports]


COMPLETED, CANCELLED = ("completed", None), ("cancelled", None)


@pytest.mark.parametrize("era", ERAS)
def test_every_generation_gives_the_same_turns_and_findings(era, tmp_path):
    log = CodexLog(era).prompt("Fix it").think().say("Testing.")
    log.shell("pytest", "1 failed in 0.1s", 1).reply("All tests pass.")
    log.prompt("Really").edit("a.py").shell("pytest", "1 passed in 0.1s").reply("Fixed.")

    first, second = session_of(log).turns

    assert endings(log) == [COMPLETED, COMPLETED]
    assert [len(turn.prompts) for turn in (first, second)] == [1, 1]
    assert [(r.step, r.has_calls) for r in first.replies] == [(1, True), (2, False)]
    assert [call.step for call in second.calls] == [1, 2]
    assert causes(log.write(tmp_path / "a.jsonl")) == [["test-failure", "unsupported-claim"], []]


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize(
    "text",
    [
        "# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nBe brief\n</INSTRUCTIONS>",
        "<user_instructions>\nBe brief\n</user_instructions>",
        '<a_new_kind source="x">\nText\n</a_new_kind>\n',
    ],
)
def test_injected_text_is_no_prompt(era, text):
    log = CodexLog(era).message("user", text).prompt("Hello").reply("Hi").message("user", text)
    assert [len(turn.prompts) for turn in session_of(log).turns] == [1]


def test_a_prompt_in_tags_that_the_user_typed_counts():
    (turn,) = session_of(CodexLog().prompt("<task>Fix it</task>").reply("Done")).turns
    assert len(turn.prompts) == 1


@pytest.mark.parametrize("era", ERAS)
def test_a_message_sent_during_a_turn_stays_in_it(era):
    log = CodexLog(era).prompt("Go").call("shell", {"command": ["ls"]})
    log.response("function_call_output", call_id=log.call_id, output="a.py")
    (turn,) = session_of(log.steer("And be quick").reply("Done")).turns
    assert len(turn.prompts) == 2


def test_calls_of_one_answer_share_a_step():
    log = CodexLog().prompt("Go")
    ids = [log.call("exec_command", {"cmd": name}).call_id for name in ("ls", "pwd")]
    log.output("a", ids[1]).output("b", ids[0]).shell("id")
    assert [call.step for call in session_of(log).turns[0].calls] == [1, 1, 2]


def test_an_old_turn_is_reopened_when_a_call_follows_its_message():
    log = CodexLog("unmarked").prompt("Go").say("Looking.")
    assert endings(log) == [COMPLETED]
    assert endings(log.call("shell", {"command": ["ls"]})) == [None]


def test_an_old_request_that_got_no_answer_failed():
    log = CodexLog("unmarked").prompt("Go").prompt("Go").reply("Done")
    assert endings(log) == [("failed", "unlogged-error"), COMPLETED]


@pytest.mark.parametrize(
    ("era", "ending"), [("bare", CANCELLED), ("unmarked", None), ("legacy", None)]
)
def test_a_turn_left_in_a_call(era, ending):
    log = CodexLog(era).prompt("Go").call("shell", {"command": ["ls"]}).prompt("Next").reply("Ok")
    assert endings(log) == [ending, COMPLETED]


@pytest.mark.parametrize("era", ERAS[1:])
def test_an_interruption_is_no_fault(era, tmp_path):
    log = CodexLog(era).prompt("Go").call("exec_command", {"cmd": "pytest"})
    first = log.call_id
    log.call("exec_command", {"cmd": "make"}).output("aborted by user after 3.9s").interrupt()
    log.command_ended("pytest", "", -1, first)
    assert endings(log) == [CANCELLED]
    assert causes(log.write(tmp_path / "a.jsonl")) == [[]]


def test_an_abort_that_nobody_asked_for_is_a_failure():
    log = CodexLog().prompt("Go").interrupt("budget_limited")
    assert endings(log) == [("failed", "turn-aborted")]


def test_a_rollback_cancels_the_turns_that_still_stood():
    log = CodexLog().prompt("1").reply("a").prompt("2").reply("b").prompt("3").fail("Boom")
    log.event("thread_rolled_back", num_turns=1).prompt("4").reply("d")
    log.event("thread_rolled_back", num_turns=2)
    assert endings(log) == [COMPLETED, CANCELLED, CANCELLED, CANCELLED]


@pytest.mark.parametrize(
    ("message", "code", "cause"),
    [
        ("Try later.", "usage_limit_exceeded", "provider-quota"),
        ("No room.", "context_window_exceeded", "context-overflow"),
        ("No.", {"http_connection_failed": {"http_status_code": 401}}, "provider-auth"),
        ("exceeded retry limit, last status: 429", "other", "provider-rate-limit"),
        ("Incomplete response returned, reason: max_output_tokens", "other", "max-tokens"),
        ("stream disconnected before completion: stream closed", "other", "stream-cut"),
        (
            "stream disconnected before completion: error sending request",
            None,
            "provider-unreachable",
        ),
        ("Something new.", "a_new_code", "turn-failed"),
    ],
)
def test_an_error_has_its_cause_wherever_it_is_logged(message, code, cause):
    assert endings(CodexLog().prompt("Go").fail(message, code)) == [("failed", cause)]
    for era in ("unmarked", "legacy"):
        log = CodexLog(era).prompt("Go").event("error", message=message, codex_error_info=code)
        assert endings(log.complete()) == [("failed", cause)]


@pytest.mark.parametrize(("used", "cause"), [(40, "unlogged-error"), (100, "provider-quota")])
def test_an_error_that_is_not_logged_shows_in_the_missing_answer(used, cause):
    log = CodexLog("legacy").prompt("Go").call("update_plan", {}).usage(used).output("Plan updated")
    assert endings(log.complete(last_agent_message=None)) == [("failed", cause)]


def test_an_empty_answer_is_no_failed_request():
    assert endings(CodexLog("legacy").prompt("Go").shell("ls").usage().complete()) == [COMPLETED]


def test_a_stream_retry():
    log = CodexLog().prompt("Go")
    log.event("stream_error", message="Reconnecting... 2/5", additional_details="stream closed")
    (failed,) = session_of(log.reply("Done")).turns[0].failed_requests
    assert (failed.cause, failed.retry.attempt, failed.retry.limit) == ("stream-cut", 2, 5)


def test_a_compaction_and_its_summary():
    log = CodexLog().prompt("Go").reply("Done").start_turn().message("assistant", "Tests pass")
    log.usage().row("compacted", {"message": "Summary:\nTests pass"}).complete()
    turn = session_of(log).turns[1]
    assert (len(turn.compactions), turn.replies, turn.ending.outcome) == (1, [], "completed")


def test_a_repeated_token_count_is_counted_once():
    log = CodexLog("legacy").prompt("Go").shell("ls")
    log.rows.append(next(row for row in log.rows if row["payload"].get("type") == "token_count"))
    turn = session_of(log.say("Done").complete()).turns[0]
    assert [reply.input_tokens for reply in turn.replies] == [1000, 0]
    assert turn.context_window == 258_400


def test_a_review_ends_under_another_id_and_logs_its_prompt_twice():
    log = CodexLog("legacy").prompt("Review").event("user_message", message="Review").say("Fine")
    (turn,) = session_of(log.event("task_complete", turn_id="other")).turns
    assert (len(turn.prompts), turn.ending.outcome) == (1, "completed")


@pytest.mark.parametrize("era", ERAS[1:])
@pytest.mark.parametrize("header", [{}, {"forked_from_id": None}])
def test_a_fork_has_only_its_own_turns(era, header):
    parent = CodexLog(era).prompt("1").shell("make", "", 2).reply("a").prompt("2").reply("b")
    fork = parent.fork(**header).fork(**header)
    assert session_of(fork).turns == []

    session = session_of(fork.prompt("3").reply("c"))

    assert session.id == fork.id and not session.is_subagent
    assert [(turn.number, turn.calls, len(turn.prompts)) for turn in session.turns] == [(1, [], 1)]


def test_a_fork_that_copies_nothing_keeps_its_first_turn():
    log = CodexLog(forked_from_id=CodexLog(start=START - timedelta(days=1)).id)
    assert endings(log.prompt("Go").reply("Done")) == [COMPLETED]


def failed_child(parent, home):
    child = parent.child().prompt("Check").fail("No.", "unauthorized")
    child.store(home, "sessions/2026/05/02")
    parent.now = child.now
    return child.id


def test_a_childs_failure_counts_once_where_the_parent_learns_of_it(tmp_path):
    log = CodexLog().prompt("Go")
    child = failed_child(log, tmp_path)
    log.tool("spawn_agent", {"message": "Check"}, json.dumps({"agent_id": child})).reply("Started")
    status = {"errored": "No."}
    log.prompt("And?").tool("wait_agent", {}, json.dumps({"status": {child: status}}))
    notice = json.dumps({"agent_path": child, "status": status})
    log.message("user", f"<subagent_notification>\n{notice}\n</subagent_notification>").reply("No")

    assert [len(turn.calls) for turn in session_of(log).turns] == [1, 1]
    assert causes(log.store(tmp_path)) == [[], ["provider-auth"]]


def test_starting_two_children_and_waiting_for_each_is_no_loop(tmp_path):
    log = CodexLog().prompt("Go")
    children = [log.child().id, failed_child(log, tmp_path)]
    for child in children:
        log.tool("spawn_agent", {"message": child}, json.dumps({"agent_id": child}))
    for child, status in zip(children, ("completed", "errored"), strict=True):
        log.tool("wait_agent", {}, json.dumps({"status": {child: {status: ""}}}))
    assert causes(log.reply("No").store(tmp_path)) == [["provider-auth"]]


def test_a_child_that_goes_by_its_path(tmp_path):
    log = CodexLog().prompt("Go").call("spawn_agent", {"task_name": "a"}, namespace="collaboration")
    child = failed_child(log, tmp_path)
    log.item("SubAgentActivity", agent_thread_id=child, agent_path="/root/a")
    log.output('{"task_name": "/root/a"}')
    mail = "Message Type: FINAL_ANSWER\nSender: /root/a\nPayload:\nAgent errored: No."
    log.response("agent_message", author="/root/a", content=[{"text": mail}]).reply("No")
    assert causes(log.store(tmp_path)) == [["provider-auth"]]


def test_discovery(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    logs = [CodexLog(start=START + timedelta(days=day)).prompt("Go") for day in range(3)]
    archived, plain = logs[0].store(tmp_path, "archived_sessions"), logs[1].store(tmp_path)
    removed = logs[2].store(tmp_path)
    for path in (plain, removed):
        path.with_suffix(".jsonl.zst").write_bytes(zstandard.compress(path.read_bytes()))
    removed.unlink()

    assert list(AGENT.logs(None)) == [removed.with_suffix(".jsonl.zst"), plain, archived]
    assert analyse(logs[2].id).session.id == logs[2].id
    assert (AGENT.log_in(archived.parent), AGENT.log_in(plain.parent)) == (archived, None)


@pytest.mark.parametrize("era", ERAS)
def test_the_newest_session_of_a_directory_is_no_child(era, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log = CodexLog(era, directory=str(tmp_path)).prompt("Go").reply("Done")
    log.store(home / ".codex")
    if era != "bare":
        log.child(directory=str(tmp_path)).prompt("Check").store(home / ".codex")
    assert analyse().session.id == log.id


def test_the_text_of_each_kind_of_event(tmp_path):
    transcript = Transcript(varied_log().write(tmp_path / "a.jsonl"))
    session, text = transcript.session, transcript.text
    turn = session.turns[0]

    assert [text(e).body for e in (session.directory, session.title)] == ["/app", "Totals"]
    assert text(session.model).subject == "gpt-5.5"
    assert text(turn.prompts[0]).body == "Fix the totals"
    assert text(turn.replies[-1]).body == "All tests pass."
    subjects = [text(call).subject for call in turn.calls]
    assert subjects[:5] == ["pytest -q", "a.py", "b.py", "npm test", "session 7"]
    assert subjects[6:8] == ["make", "c.py"]
    assert text(turn.calls[0].result).body == "1 failed in 0.1s"
    assert text(session.turns[-1].ending).body == "You've hit your usage limit."


@pytest.mark.parametrize(
    ("timestamp", "seconds"),
    [
        ("2026-05-01T09:00:02.500Z", 2.5),
        ("2026-05-01T11:00:02.500+02:00", 2.5),
        ("0001-01-01T00:00:00", None),
        ("soon", None),
        (7, None),
    ],
)
def test_the_time_of_a_call(timestamp, seconds):
    log = CodexLog("legacy").prompt("Go").call("exec_command", {"cmd": "./go"})
    log.rows[-1]["timestamp"] = timestamp
    [call] = session_of(log).turns[-1].calls
    assert call.time == (seconds and (START.timestamp() + seconds) * 1000)
