"""Tool results, background tasks and subagents in Claude Code logs."""

import pytest

from postmortem_lsp.readers.claude_code import AGENT
from postmortem_lsp.sessions import analyse
from postmortem_lsp.trace import MCP_TOOL, PLUGIN_TOOL
from tests.support.claude_code import REFUSAL, SESSION, ClaudeCodeLog, session_of

CHILD = "a0123456789abcdef"
FAILED = "FAILED tests/test_a.py::test_a\n1 failed in 0.10s"


def asked(**options):
    return ClaudeCodeLog(**options).prompt("Fix the tests")


def outcomes(log):
    return [(call.status, call.cause) for call in session_of(log).turns[0].calls]


@pytest.mark.parametrize(
    ("tool", "error", "cause"),
    [
        ("Edit", "String to replace not found in file.\nString: EACCES", "edit-no-match"),
        ("Edit", "Found 3 matches of the string to replace, but", "edit-ambiguous"),
        ("Write", "File has been modified since read, either by", "edit-stale"),
        ("Edit", "File has been unexpectedly modified. Read it", "edit-stale"),
        ("Write", "File has not been read yet.", "edit-without-read"),
        ("Read", "File does not exist.", "file-not-found"),
        ("Read", "File content (30000 tokens) exceeds maximum allowed", "invalid-args"),
        ("Agent", "InputValidationError: `prompt` is missing", "invalid-args"),
        ("Agent", "Agent type 'x' not found.", "invalid-args"),
        ("Agent", "API Error: 500", "subagent-failed"),
        ("Fly", "Error: No such tool available: Fly", "unknown-tool"),
        ("Bash", "PreToolUse:Bash hook error: [./guard]: no", "hook-denied"),
        ("Edit", "Edit operation blocked by hook:\n- no", "hook-denied"),
        ("Bash", "Permission to use Bash with command a\nb has been denied.", "approval-rejected"),
        ("Bash", "This command requires approval", "approval-unavailable"),
        ("mcp__db__run", "Claude requested permissions to use it", "approval-unavailable"),
        ("Bash", "cd in '/' was blocked. For security, Claude Code may only", "sandbox-denied"),
        ("WebFetch", "Request failed with status code 504", "network-failure"),
        ("mcp__db__run", "File has not been read yet.", "tool-failed"),
        ("Bash", "Exit code 1\nThe user doesn't want to proceed", "nonzero-exit"),
        ("Bash", "Exit code 143\nCommand timed out after 2m 0s", "timeout"),
        (
            "Bash",
            "Exit code 1\nOperation not permitted\n<sandbox_violations>\n</sandbox_violations>",
            "sandbox-denied",
        ),
    ],
)
@pytest.mark.parametrize("wrapper", ["{}", "<tool_use_error>{}</tool_use_error>"])
def test_an_error_has_its_cause(tool, error, cause, wrapper):
    log = asked().tool(tool, {"command": "./deploy"}, wrapper.format(error), is_error=True)
    assert outcomes(log) == [("failed", cause)]


def test_a_hook_that_denies_in_its_own_words():
    log = asked().call("Bash", {"command": "rm -r ."})
    log.attachment("hook_permission_decision", decision="deny", toolUseID=log.last_call)
    assert outcomes(log.result("Not here.", is_error=True)) == [("failed", "hook-denied")]


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (REFUSAL, "no"),
        ("The user doesn't want to proceed with this tool use. The user said:\nuse uv", "no"),
        ("<tool_use_error>Cancelled: parallel tool call Bash errored</tool_use_error>", "no"),
        ("Exit code 137\n[Request interrupted by user for tool use]", "aborted"),
    ],
)
def test_a_call_that_was_stopped_has_no_fault(error, status):
    log = asked().tool("Bash", {"command": "pytest"}, error, is_error=True)
    assert outcomes(log) == [(status, None)]


def test_a_result_that_is_written_before_its_call():
    log = asked().think("Hm", message_id="m").reply("I will edit.", "tool_use", message_id="m")
    log.call("Edit", {}, message_id="m").result("File does not exist.", is_error=True)
    log.rows.insert(2, log.rows.pop())
    assert outcomes(log) == [("failed", "file-not-found")]
    assert session_of(log).turns[0].step == 1


def test_exit_statuses():
    excused = {"returnCodeInterpretation": "No matches found"}
    log = asked().bash("pytest", FAILED, exit_code=1).bash("pytest | tail", FAILED)
    log.bash("pytest && grep a b", FAILED, **excused).bash("pytest | grep FAILED", **excused)
    log.bash("which uv", exit_code=1).bash("cat notes", "Exit code 1")
    assert outcomes(log) == [("failed", "test-failure")] * 3 + [("no", None)] * 2 + [("ok", None)]
    assert session_of(log).turns[0].calls[0].exit_code == 1


def test_version_1_logs_no_exit_status():
    log = asked(version="1.0.51").tool("Bash", {"command": "pytest"}, FAILED, is_error=True)
    log.tool("Bash", {"command": "which uv"}, "Error", is_error=True)
    assert outcomes(log) == [("failed", "test-failure"), ("no", None)]
    assert session_of(log).turns[0].calls[0].exit_code is None


def test_the_shell_keeps_its_directory():
    log = asked().call("Bash", {"command": "cd core && go test ./..."})
    log.common["cwd"] = "/app/core"
    first, second = session_of(log.result("ok").bash("go test ./...")).turns[0].calls
    assert first.command.checks == second.command.checks


def test_only_built_in_tools_are_named():
    log = asked().tool("Read", {}).tool("mcp__acme__find", {}).tool("Acme", {})
    assert [call.tool for call in session_of(log).turns[0].calls] == ["Read", MCP_TOOL, PLUGIN_TOOL]


@pytest.mark.parametrize(
    ("status", "summary", "expected"),
    [
        ("completed", "completed (exit code 0)", [("relayed", None), ("ok", None)]),
        ("failed", "failed with exit code 1", [("relayed", None), ("failed", "test-failure")]),
        ("failed", "failed with exit code 144", [("background", None)]),
        ("killed", "was stopped", [("background", None)]),
    ],
)
def test_a_notification_carries_the_outcome_of_a_task(status, summary, expected):
    log = asked().background("pytest", "b1").reply("It is running.")
    assert outcomes(log.notification("b1", status, f'Command "t" {summary}')) == expected
    assert session_of(log).turns[0].ending.outcome == "completed"


def test_a_poll_carries_the_outcome_once():
    ended = f"<status>failed</status>\n<exit_code>1</exit_code>\n<output>\n{FAILED}\n</output>"
    log = asked().background("./run", "b1")
    log.tool("TaskOutput", {"task_id": "b1"}, "<status>running</status>")
    log.tool("TaskOutput", {"task_id": "b1"}, ended).notification("b1", "failed", "exit code 1")
    assert outcomes(log) == [("relayed", None), ("ok", None), ("failed", "test-failure")]


def test_a_command_that_outlives_its_timeout():
    moved = "Command running in background with ID: b1. Output is being written to: /tmp/o"
    log = asked().tool("Bash", {"command": "pytest"}, moved).bash("cat old.log", moved)
    assert outcomes(log) == [("overdue", "timeout"), ("ok", None)]


def findings(path):
    return [finding.name for finding in analyse(path, ended=True).last_report.findings]


@pytest.mark.parametrize(
    "folder", [f"{SESSION}/subagents", f"{SESSION}/subagents/workflows/wf_1", "subagents", "."]
)
@pytest.mark.parametrize("name", [SESSION, "renamed"])
def test_a_subagent_in_its_own_log(tmp_path, folder, name):
    child = asked(agent=CHILD).bash("pytest", FAILED, exit_code=1).reply("They fail.", None)
    child.write(tmp_path / folder / f"agent-{CHILD}.jsonl")
    session = session_of(child)
    assert (session.id, session.parent, session.is_subagent) == (CHILD, SESSION, True)
    log = asked().tool("Agent", {"prompt": "Test"}, f"Async agent launched.\nagentId: {CHILD} (x)")
    assert findings(log.reply("It is running.").write(tmp_path / f"{name}.jsonl")) == []
    log.notification(CHILD, "completed", "Agent completed").reply("It ran.")
    assert findings(log.write(tmp_path / f"{name}.jsonl")) == ["test-failure"]


def test_inline_subagents_that_run_at_once(tmp_path):
    log = asked(version="1.0.108")
    calls = [log.call("Task", {"prompt": task}, message_id="m").last_call for task in "AB"]
    second, first = log.sidechain().prompt("B"), log.sidechain().prompt("A")
    second.bash("pytest", FAILED, exit_code=1)
    first.bash("ls").reply("Listed.")
    second.reply("They fail.")
    log.result("Listed.", call=calls[0]).result("They fail.", call=calls[1]).reply("That is all.")
    session = session_of(log)
    children = [child.id for child in reversed(session.inline_children)]
    assert [call.child for call in session.turns[0].calls] == children
    assert findings(log.write(tmp_path / "log.jsonl")) == ["test-failure"]


def test_discovery(home, monkeypatch):
    assert AGENT.root() == home / ".claude" / "projects"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "other"))
    project = home / "other" / "projects" / "-srv-my-app--v2"
    main = asked().write(project / f"{SESSION}.jsonl")
    child = asked(agent=CHILD).write(project / SESSION / "subagents" / f"agent-{CHILD}.jsonl")
    long = asked().write(project.parent / f"-{'x' * 199}-1k2j3h" / f"{SESSION}.jsonl")
    path = type(home)
    assert set(AGENT.logs(None)) == {main, child, long}
    assert set(AGENT.logs(path("/srv/my_app/.v2"))) == {main, child}
    assert list(AGENT.logs(path("/" + "x" * 230))) == [long]
    assert AGENT.log_in(project / SESSION) == main
    assert list(AGENT.child_logs(main, None)) == [child]
    assert list(AGENT.child_logs(main, "a" * 17)) == []
