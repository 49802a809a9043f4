"""What datasets/outputs cannot show: other systems' output, and the details of a verdict."""

import pytest

from postmortem_lsp.signals.commands import command_of
from postmortem_lsp.signals.runs import judge_run
from postmortem_lsp.trace import Call

TRACEBACK = (
    'Traceback (most recent call last):\n  File "a.py", line 3, in {}\n    f()\nKeyError: 1\n'
)


def judged(line, output, exit_code):
    call = Call(line=1, intent=command_of(line))
    judge_run(call, output, exit_code)
    return call


@pytest.mark.parametrize(
    ("line", "output", "exit_code", "cause"),
    [
        ("dotnet test | tail", "Failed!  - Failed:     1, Passed:     2", 0, "test-failure"),
        ("dotnet test | tail", "Test run summary: Failed!\n  total: 2", 0, "test-failure"),
        ("dotnet test | tail", "Test Run Failed.\nTotal tests: 8", 0, "test-failure"),
        ("gradle build", "87 tests completed, 3 failed\nBUILD FAILED in 1m", 1, "test-failure"),
        ("foo", "foo : 无法将“foo”项识别为 cmdlet、函数、脚本文件", 1, "command-not-found"),
        ("git status", "", 3221225794, "sandbox-denied"),
        ("git pull", "fatal: schannel: SEC_E_NO_CREDENTIALS (0x8009030e)", 128, "sandbox-denied"),
        (
            "cat a b",
            "Permission denied\n[stderr]\ncat: b: No such file or directory",
            1,
            "file-not-found",
        ),
        ("cat a.log; exit 1", "Connection refused\n[stderr]\nstop", 1, "nonzero-exit"),
        ("pytest > log; echo $?", "1\n[stderr]\nwarning 0", 0, "test-failure"),
        ('pytest > log; "exit: $LASTEXITCODE"', "exit: 1", 0, "test-failure"),
        ("python a.py; echo done", TRACEBACK.format("<module>") + "done", 0, "program-crashed"),
        (
            "jest | tail; cat a.js",
            "Test Suites: 1 failed, 2 total\nTests: 3 passed, 3 total",
            0,
            "test-failure",
        ),
        ("pytest a | tail; pytest b | tail", "1 failed in 1s\n1 passed in 1s", 0, "test-failure"),
        ("pytest", "x\n" * 50_000 + "1 failed in 1s", 1, "test-failure"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_failure(line, output, exit_code, cause):
    call = judged(line, output, exit_code)
    assert (call.status, call.cause, call.hidden) == ("failed", cause, exit_code == 0)


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("python a.py | tail", TRACEBACK.format("retry") + "second attempt worked"),
        ("python a.py || python3 a.py", "bash: line 1: python: command not found\nhello"),
        ("curl -s https://ci.invalid/log | tail", "2 failed in 0.1s"),
        ("gh run view --log | tail", "2 failed in 0.1s"),
        ("git branch -D old; git switch -c old", "error: branch 'old' not found"),
        ("pytest | grep FAILED; echo $?", "1"),
        ("pytest | head -1; echo $?", "collecting ...\n0"),
        ("ruff check; pytest | head -1", "All checks passed!\ncollecting ..."),
        ("go build | head", "go: cannot find main module"),
        ("tsc | grep -c error", "3"),
    ],
)
def test_neither_failure_nor_proof(line, output):
    call = judged(line, output, 0)
    assert call.status == "ok"
    assert [check for check in call.passed if check.kind != "lint"] == []


def test_only_the_failing_check_is_blamed():
    call = judged("ruff check && pytest", "All checks passed!\n3 failed, 1 passed in 0.1s", 1)
    assert [check.kind for check in call.passed] == ["lint"]
    assert [check.kind for check in call.failed] == ["test"]
    assert call.failure_count == 3


def test_the_agents_own_cause_wins():
    call = Call(line=1, intent=command_of("pytest"))
    judge_run(call, "1 failed in 1s", None, "timeout")
    assert (call.cause, call.failed) == ("timeout", call.command.checks)


@pytest.mark.parametrize("unit", [" ", "$(", '"', "@'\n", "<<a\n", "env ", "a/", "a.sh:", "\x1b[1"])
def test_a_megabyte_of_noise_hides_nothing(unit):
    noise = unit * (2**20 // len(unit))
    call = judged(f"pytest; {noise}", f"{noise}\n1 failed in 1s", 1)
    assert call.cause == "test-failure"
