"""Turns, endings and copies in Claude Code logs."""

import pytest

from postmortem_lsp.readers.transcript import Transcript
from tests.support.claude_code import REFUSAL, SESSION, ClaudeCodeLog, session_of

OTHER = "9d2f4a60-1c3b-4e57-8a90-b6c5d4e3f2a1"
COMMAND = "<command-name>/{}</command-name>\n<command-args>{}</command-args>"


def asked():
    return ClaudeCodeLog().prompt("Fix the build")


def endings(log):
    return [t.ending and (t.ending.outcome, t.ending.cause) for t in session_of(log).turns]


COMPLETED, CANCELLED = ("completed", None), ("cancelled", None)


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ("Base directory for this skill: /app", {"isMeta": True}),
        ("This session is being continued", {"isCompactSummary": True}),
        ("<task-notification>\n<task-id>b1</task-id>\n</task-notification>", {}),
        ("The lead asks for a report", {"origin": {"kind": "coordinator"}}),
        ("<system-reminder>The file changed.</system-reminder>", {}),
        ("Stop hook feedback:\n- run the tests", {}),
        ("Edit operation feedback:\n- badly formatted", {}),
        ([{"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>"}], {}),
    ],
)
def test_injected_text_starts_no_turn(content, fields):
    log = asked().reply("Done.").prompt(content, **fields)
    assert endings(log) == [COMPLETED]
    (turn,) = session_of(log.call("Read", {"file_path": "a.py"})).turns
    assert (turn.ending, turn.step, len(turn.prompts)) == (None, 2, 1)


@pytest.mark.parametrize(
    "content",
    [
        "<div> is not closed",
        "<system-reminder>Plan mode is on.</system-reminder>\nNow the tests",
        [{"type": "image", "source": {"data": "AAAA"}}],
    ],
)
def test_what_the_user_sends_starts_a_turn(content):
    assert endings(asked().reply("Done.").prompt(content)) == [COMPLETED, None]


def test_a_command_is_a_turn_only_if_the_model_answers_it():
    log = asked().reply("Done.").prompt(COMMAND.format("model", "opus"))
    log.prompt("<local-command-stdout>Set model</local-command-stdout>")
    log.prompt("<bash-input>ls</bash-input>").prompt("<bash-stdout>a.py</bash-stdout>")
    assert endings(log) == [COMPLETED]
    log.prompt(COMMAND.format("review", "12")).prompt("Review it.", isMeta=True).reply("Fine.")
    assert [turn.line for turn in session_of(log).turns] == [1, 7]


def test_a_prompt_typed_during_a_turn_belongs_to_it():
    log = asked().bash("ls").attachment("queued_command", prompt="Use tabs").reply("Done.")
    (turn,) = session_of(log).turns
    assert [prompt.line for prompt in turn.prompts] == [1, 4]


def test_the_rows_of_one_reply_are_one_step():
    log = asked().think("Hm", message_id="m").reply("I will look.", None, message_id="m")
    log.call("Glob", {"pattern": "*"}, message_id="m").result("a.py")
    log.call("Glob", {"pattern": "*.c"}, message_id="m").result("").reply("All tests pass.")
    (turn,) = session_of(log).turns
    first, last = turn.replies
    assert [call.step for call in turn.calls] == [1, 1]
    assert first.has_reasoning and first.has_text and first.has_calls and not first.wording
    assert (last.step, last.input_tokens, last.wording.claims()) == (2, 20_304, {"test"})


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (asked(), [None]),
        (asked().bash("ls"), [None]),
        (asked().reply("Done.", None), [COMPLETED]),
        (asked().reply("I will look.", "tool_use"), [None]),
        (asked().reply("Now the tests:", None), [None]),
        (asked().reply("Choose one:", None).system("turn_duration"), [COMPLETED]),
        (asked().reply("Choose one:", None).prompt("A"), [COMPLETED, None]),
        (asked().tool("StructuredOutput", {"ok": True}), [COMPLETED]),
        (asked().prompt("No, the tests"), [CANCELLED, None]),
        (asked().bash("ls").prompt("Go on"), [CANCELLED, None]),
        (asked().reply("I will", "stop_sequence").interrupt(), [CANCELLED]),
        (asked().call("Bash", {"command": "ls"}).interrupt().system("turn_duration"), [CANCELLED]),
        (asked().tool("Edit", {}, REFUSAL, is_error=True), [CANCELLED]),
        (asked().api_error("API Error: Request was aborted."), [CANCELLED]),
        (asked().think("Hm", "max_tokens"), [("failed", "max-tokens")]),
        (asked().bash("ls").attachment("max_turns_reached"), [("failed", "turn-failed")]),
        (
            asked().bash("ls").attachment("hook_stopped_continuation", hookEvent="PostToolUse"),
            [("failed", "hook-denied")],
        ),
        (
            ClaudeCodeLog().system("", content="UserPromptSubmit operation blocked by hook:\nno"),
            [("failed", "hook-denied")],
        ),
        (
            asked()
            .bash("ls")
            .prompt("Continue from where you left off.", isMeta=True)
            .reply("No response requested.", "stop_sequence", model="<synthetic>"),
            [("failed", "runtime-killed")],
        ),
    ],
)
def test_endings(log, expected):
    assert endings(log) == expected


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        ("Prompt is too long", "invalid_request", "context-overflow"),
        ("Credit balance is too low", "billing_error", "provider-quota"),
        ("You've hit your limit · resets 3pm", "rate_limit", "provider-quota"),
        ("Claude AI usage limit reached|1750000000", None, "provider-quota"),
        ("API Error: Rate limit reached", "rate_limit", "provider-rate-limit"),
        ("Temporarily limiting (not your usage limit)", "rate_limit", "provider-rate-limit"),
        ("Not logged in · Please run /login", "authentication_failed", "missing-credential"),
        ("Invalid API key · Fix external API key", "authentication_failed", "provider-auth"),
        ("API Error: Repeated 529 Overloaded errors", "unknown", "provider-server"),
        ("Request timed out", "unknown", "provider-timeout"),
        ("API Error: Unable to connect to API (ECONNREFUSED)", "unknown", "provider-unreachable"),
        ("API Error: 400 due to tool use concurrency issues.", None, "poisoned-history"),
        ("Response exceeded the 32000 output token maximum.", "max_output_tokens", "max-tokens"),
        ("API returned an empty or malformed response (HTTP 200)", "unknown", "empty-response"),
        ("Image was too large.", "invalid_request", "provider-bad-request"),
    ],
)
def test_a_final_api_error_has_its_cause(text, code, cause):
    assert endings(asked().api_error(text, code).system("turn_duration")) == [("failed", cause)]


def test_retries_belong_to_the_step_that_they_delay():
    log = asked().bash("ls").retry(529, "overloaded_error", "Overloaded")
    log.retry(429, "rate_limit_error", "Slow down", attempt=2)
    first, second = session_of(log).turns[0].failed_requests
    assert (first.cause, first.http_status, first.step) == ("provider-server", 529, 2)
    assert (second.error_code, second.retry.attempt) == ("rate_limit_error", 2)
    assert first.retry.started and not second.retry.started
    assert session_of(log.reply("Done.")).turns[0].replies[-1].step == 2


def test_a_turn_that_goes_on_after_an_overflow_keeps_the_failed_request():
    log = asked().api_error("Prompt is too long").system("compact_boundary")
    (turn,) = session_of(log.prompt("Summary", isCompactSummary=True).reply("Done.")).turns
    assert turn.ending.outcome == "completed"
    assert [request.cause for request in turn.failed_requests] == ["context-overflow"]
    assert [compaction.cause for compaction in turn.compactions] == [None]


def test_a_failed_compaction():
    log = asked().reply("Done.").prompt(COMMAND.format("compact", ""))
    log.prompt("<local-command-stderr>Error: Error during compaction: long</local-command-stderr>")
    assert [each.cause for each in session_of(log).turns[0].compactions] == ["compaction-failed"]


def test_a_rewind_counts_each_row_once():
    log = asked().reply("Done.")
    kept, branch_point = list(log.rows), log.last_uuid
    log.prompt("Try A").bash("make", exit_code=2)
    log.rows += kept
    log.prompt("Try B", parentUuid=branch_point).reply("Done.")
    assert endings(log) == [COMPLETED, CANCELLED, COMPLETED]


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_copy_of_another_session_is_left_to_its_own_log(is_marked):
    log = ClaudeCodeLog(OTHER).prompt("Old").bash("make", exit_code=2).reply("No luck.")
    for row in log.rows if is_marked else ():
        row.update(sessionId=SESSION, forkedFrom={"sessionId": OTHER, "messageUuid": row["uuid"]})
    log.common["sessionId"] = SESSION
    session = session_of(log.prompt("New").reply("Done."))
    assert (session.id, session.parent, session.is_subagent) == (SESSION, OTHER, False)
    assert [(turn.number, turn.line) for turn in session.turns] == [(1, 5)]


def test_the_text_of_each_event(tmp_path):
    log = ClaudeCodeLog().note("summary", summary="Another session", leafUuid=OTHER)
    log.prompt(COMMAND.format("fix", "the build")).note("custom-title", customTitle="Mine")
    log.think("Hm", message_id="m").reply("I will build.", None, message_id="m")
    log.call("Bash", {"command": "make"}, message_id="m").result("no rule", is_error=True)
    log.retry(529, "overloaded_error", "Overloaded").api_error("API Error: 529")
    transcript = Transcript(log.note("ai-title", aiTitle="Its").write(tmp_path / "log"))
    session, text = transcript.session, transcript.text
    (turn,) = session.turns
    assert [text(event).body for event in (*turn.events(), turn.calls[0].result)] == [
        *("/fix the build", "I will build.", '{"command":"make"}'),
        *("Overloaded", "API Error: 529", "no rule"),
    ]
    assert (text(turn.calls[0]).name, text(turn.calls[0]).subject) == ("Bash", "make")
    assert (text(session.title).body, text(session.directory).body) == ("Mine", "/app")
    assert text(session.model).subject == "claude-sonnet-4-5"
