"""Commands, patches, refusals and code mode in Codex rollouts."""

import json
from pathlib import Path

import pytest

from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.signals.digests import file_of
from postmortem_lsp.trace import MCP_TOOL, PLUGIN_TOOL
from tests.support.codex import CodexLog, patch, session_of

NO_MATCH = "apply_patch verification failed: Failed to find expected lines in /app/b.py:\nx"


def started(era="legacy", **options):
    return CodexLog(era, **options).prompt("Go")


def calls_of(log):
    return session_of(log).turns[-1].calls


def outcomes(log):
    return [(call.status, call.cause) for call in calls_of(log)]


@pytest.mark.parametrize("code", [0, 3])
@pytest.mark.parametrize(
    "output",
    [
        '{"metadata": {"exit_code": CODE}, "output": "Exit code: 9"}',
        "Exit code: CODE\nWall time: 1 seconds\nTotal output lines: 9\nOutput:\nExit code: 9\n",
        "Chunk ID: a1\nWall time: 1.0 seconds\nProcess exited with code CODE\nOutput:\n"
        "Process exited with code 9\nOutput:\n",
        "Command: sh -c 'cat <<E\nOutput:\nE'\nChunk ID: a1\nWall time: 1.0 seconds\n"
        "Process exited with code CODE\nOutput:\n",
    ],
)
def test_each_spelling_of_the_exit_code(output, code):
    (call,) = calls_of(
        started().tool("exec_command", {"cmd": "./go"}, output.replace("CODE", str(code)))
    )
    assert (call.exit_code, call.status) == (code, "failed" if code else "ok")


@pytest.mark.parametrize("era", ["legacy", "paginated"])
@pytest.mark.parametrize("is_late", [False, True])
def test_an_exit_code_that_only_an_event_has(era, is_late):
    log = started(era).call("exec_command", {"cmd": "./go"})
    steps = [lambda: log.command_ended("./go", "boom", 3, log.call_id), lambda: log.output("boom")]
    for step in reversed(steps) if is_late else steps:
        step()
    assert [(call.exit_code, call.status) for call in calls_of(log)] == [(3, "failed")]


def test_a_local_shell_call():
    log = started().response("local_shell_call", call_id="c", action={"command": ["pytest", "-q"]})
    log.output('{"output": "1 failed in 1s", "metadata": {"exit_code": 1}}', "c")
    assert outcomes(log) == [("failed", "test-failure")]


def test_the_poll_that_sees_the_end_carries_the_outcome_of_all_the_output():
    log = started().launch("./go", 7, "ModuleNotFoundError: No module named 'x'\n").poll(7)
    launch, waiting, last = calls_of(log.poll(7, "", 1))
    assert (launch.status, waiting.status, last.cause) == ("relayed", "ok", "missing-dependency")
    assert last.origins == (launch,)


@pytest.mark.parametrize(
    "outputs", [("touch: Read-only file system\n", "giving up\n"), ("a\n", "bwrap: no\n")]
)
def test_a_polled_command_has_the_cause_that_it_would_have_at_once(outputs):
    polled, at_once = (started(sandbox={"type": "workspace-write"}) for _ in range(2))
    polled.launch("./setup.sh", 7, outputs[0]).poll(7, outputs[1], 1)
    assert outcomes(polled)[-1:] == outcomes(at_once.shell("./setup.sh", "".join(outputs), 1))


def test_of_two_logged_ends_only_the_later_counts():
    log = started().launch("pytest -q", 7).command_ended("pytest -q", "1 failed", 1, session=7)
    [call] = calls_of(log.command_ended("pytest -q", "1 passed", 0, session=7))
    assert (call.status, call.failed, call.failure_count) == ("ok", (), None) and call.passed


def test_an_end_that_no_poll_sees_stays_with_the_launch():
    log = started().launch("pytest", 7)
    log.command_ended("pytest", "1 failed in 9s", 1, log.call_id, 7)
    assert outcomes(log) == [("failed", "test-failure")]


@pytest.mark.parametrize("era", ["legacy", "paginated"])
@pytest.mark.parametrize("odd", ["é".encode(), b"\\u00e9", b"\xff", b"\\ud83d"])
def test_output_that_only_an_event_has_is_read_in_any_encoding(era, odd):
    log = started(era).launch("./go", 7)
    log.command_ended("./go", "ODD\nModuleNotFoundError: No module named 'x'", 1, log.call_id, 7)
    transcript = Transcript(Path("rollout.jsonl"), log.encode().replace(b"ODD", odd))
    [call] = transcript.session.turns[-1].calls
    assert (call.cause, transcript.session.damaged_lines) == ("missing-dependency", 0)
    assert transcript.text(call.result).body.endswith("No module named 'x'")


@pytest.mark.parametrize("output", [None, 3, ["boom"]])
def test_an_end_without_readable_output_still_gives_the_exit_code(output):
    log = started().launch("./go", 7)
    log.command_ended("./go", output, 1, log.call_id, 7)
    assert outcomes(log) == [("failed", "nonzero-exit")]


def test_a_process_that_is_left_running_or_stopped_is_no_failure():
    log = started().launch("npm run dev", 7).poll(7, "^C", 1, typed="\x03")
    log.launch("npm run dev", 8).shell("pkill -f vite").poll(8, "", 143).launch("./serve", 9)
    log.reply("Running").command_ended("./serve", "", -1, "exec-1", 9)
    assert {status for status, _ in outcomes(log)} == {"background", "ok"}


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("apply_patch", patch("src/a.py")),
        ("apply_patch", {"input": patch("src/a.py")}),
        ("shell", {"command": ["apply_patch", patch("src/a.py")]}),
        ("exec_command", {"cmd": f"cd /app && apply_patch <<'EOF'\n{patch('src/a.py')}EOF\n"}),
    ],
)
def test_a_patch_is_a_change_however_it_is_sent(name, arguments):
    done = "Wall time: 0.0 seconds\nOutput:\nExit code: 0\nWall time: 0 seconds\nOutput:\nSuccess."
    (call,) = calls_of(started().tool(name, arguments, done))
    assert (call.tool, call.changes_files, call.files) == (
        "apply_patch",
        True,
        (file_of("src/a.py"),),
    )


def test_a_failed_patch_is_about_the_file_that_did_not_match():
    both = patch("a.py").replace("*** End", "*** Update File: b.py\n@@\n-x\n+y\n*** End")
    (call,) = calls_of(started().tool("apply_patch", both, NO_MATCH))
    assert (call.cause, call.files) == ("edit-no-match", (file_of("b.py"),))


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("apply_patch verification failed: Failed to read a.py (os error 2)", "file-not-found"),
        ("apply_patch verification failed: invalid hunk at line 3", "invalid-args"),
        ("patch rejected by user", "approval-rejected"),
        ("exec command rejected by user", "approval-rejected"),
        (
            "patch rejected: outside the project; rejected by user approval settings",
            "sandbox-denied",
        ),
        ("approval policy is Never; reject command", "approval-unavailable"),
        ("approval policy is UnlessTrusted; reject command", "invalid-args"),
        ("Command blocked by PreToolUse hook: no", "hook-denied"),
        ("unsupported call: exec_command", "unknown-tool"),
        ("failed to parse function arguments: missing field `cmd`", "invalid-args"),
        ("exec_command failed for `echo timed out`: CreateProcess (os error 2)", "file-not-found"),
    ],
)
def test_errors_that_codex_gives_in_place_of_output(output, cause):
    assert outcomes(started().tool("exec_command", {"cmd": "./go"}, output)) == [("failed", cause)]


def test_a_command_that_only_prints_such_words_is_fine():
    assert outcomes(started().shell("cat notes", "patch rejected by user")) == [("ok", None)]


def test_arguments_that_are_not_json():
    log = started().response("function_call", name="shell", arguments='{"comm', call_id="c")
    log.output("failed to parse function arguments: EOF", "c")
    assert outcomes(log) == [("failed", "invalid-tool-json")]


@pytest.mark.parametrize(
    ("policy", "arguments", "cause"),
    [
        ({"type": "workspace-write"}, {}, "sandbox-denied"),
        (
            {"type": "workspace-write"},
            {"sandbox_permissions": "require_escalated"},
            "network-failure",
        ),
        ({"type": "workspace-write", "network_access": True}, {}, "network-failure"),
        ({"type": "danger-full-access"}, {}, "network-failure"),
    ],
)
def test_the_sandbox_is_blamed_only_where_it_applied(policy, arguments, cause):
    output = "curl: (6) Could not resolve host: example.test"
    log = started(sandbox=policy).shell("curl https://example.test", output, 6, **arguments)
    assert outcomes(log) == [("failed", cause)]


def test_tools_from_elsewhere_are_not_named():
    log = started().call("shell", {"command": "ls"}, namespace="mcp__box")
    log.event("mcp_tool_call_end", call_id=log.call_id, result={"Ok": {"isError": True}})
    log.output("Nope").tool("deploy", {})
    found = [(call.tool, call.status, call.command) for call in calls_of(log)]
    assert found == [(MCP_TOOL, "failed", None), (PLUGIN_TOOL, "ok", None)]


def script(*commands):
    return "\n".join(f"text(await tools.exec_command({{cmd: {json.dumps(c)}}}));" for c in commands)


def test_a_script_whose_commands_are_logged():
    log = started("paginated").call("exec", script("pytest"))
    log.command_ended("pytest", "1 failed in 1s", 1).script_output("1 failed in 1s")
    assert outcomes(log) == [("ok", None), ("failed", "test-failure")]


def test_a_script_that_prints_the_results_of_its_commands():
    printed = [json.dumps({"exit_code": code, "output": ""}) for code in (0, 3)]
    log = started().call("exec", script("ls", "./go")).script_output(*printed)
    assert [call.exit_code for call in calls_of(log)] == [None, 0, 3]


def test_a_script_that_prints_only_output_and_is_waited_for():
    log = started().call("exec", script("pytest")).script_output(state="running with cell ID 4")
    log.call("wait", {"cell_id": "4"}).script_output("=== 1 failed in 1s ===")
    assert outcomes(log) == [("background", None), ("ok", None), ("failed", "test-failure")]


@pytest.mark.parametrize("era", ["legacy", "paginated"])
def test_the_call_that_makes_a_script_fail_takes_the_blame(era):
    source = f"const p = {json.dumps(patch('b.py'))}; await tools.apply_patch(p); {script('ls')}"
    log = (
        started(era)
        .call("exec", source)
        .script_output(f"Script error:\n{NO_MATCH}", state="failed")
    )
    outer, inner = calls_of(log)
    assert (outer.status, inner.cause, inner.files) == (
        "relayed",
        "edit-no-match",
        (file_of("b.py"),),
    )


def test_a_script_that_does_not_parse():
    log = (
        started().call("exec", "f(").script_output("Script error:\nSyntaxError: x", state="failed")
    )
    assert outcomes(log) == [("failed", "invalid-args")]
