"""How a shell command went, from its command line, its output and its exit status."""

from msgspec import structs

from postmortem_lsp.signals import outputs
from postmortem_lsp.signals.checks import WITH_TESTS
from postmortem_lsp.signals.commands import PRINTS_STATUS, command_of
from postmortem_lsp.signals.digests import digest
from postmortem_lsp.signals.programs import only_prints
from postmortem_lsp.trace import Call, Check, CheckKind, Command

CHECK_CAUSES: dict[str, CheckKind] = {
    "test-failure": "test",
    "build-failure": "build",
    "lint-failure": "lint",
}
_CAUSE_OF_KIND = {kind: cause for cause, kind in CHECK_CAUSES.items()}
_BROKEN_PIPE = 141
_CHECKS_PENDING = 8
_KILLED_EXITS = (137, 143, 144)
_CURL_NETWORK_EXITS = (5, 6, 7, 18, 28, 35, 52, 55, 56, 60)
_ALREADY_SO = (
    ("kill", "kill", "No such process"),
    ("kill", "kill", "no such job"),
    ("docker", "rm", "No such container"),
    ("docker", "stop", "No such container"),
    ("git", "push", "remote ref does not exist"),
    ("gh", "pr", '" already exists:'),
)
_UNKNOWN_COMMAND = Command("run")


def judge_run(call: Call, output: str, exit_code: int | None, cause: str | None = None) -> None:
    """Record the outcome on `call`. `cause` is one that the agent itself reported, as a timeout.

    An `exit_code` of None means a failure whose status is not known.
    """
    call.exit_code = exit_code
    command = call.command or _UNKNOWN_COMMAND
    if command.program == "pkill" and (exit_code in _KILLED_EXITS or cause == "killed-by-signal"):
        call.status = "ok"  # `pkill -f` also matches the shell that runs it
    elif cause:
        call.status, call.cause, call.failed = "failed", cause, command.checks
    elif exit_code == 0 and not command.hides_status:
        call.status, call.passed = "ok", command.checks
        if call.passed and outputs.ran_no_tests(output):
            call.passed = tuple(check for check in call.passed if check.kind != "test")
        task = call.passed[-1] if call.passed else None
        if task and task.is_task and task.kind != "lint" and outputs.passed_lint(output):
            # `make check` and its like also run linters.
            call.passed = (Check("lint", None, task.family, True, folder=task.folder), *call.passed)
    elif exit_code in (0, _BROKEN_PIPE):
        call.status = "ok"
        if command.purpose != "look":
            _judge_hidden(call, command, output)
    else:
        _judge_nonzero(call, command, output, exit_code)


def _judge_nonzero(call: Call, command: Command, output: str, exit_code: int | None) -> None:
    if exit_code == outputs.TIMEOUT_EXIT and _only_serves(command, output):
        call.status = "ok"  # `timeout 5 npm start` is how to see whether it starts
    elif not command.hides_status and _was_already_so(command, output):
        call.status, call.passed = "no", command.checks
    elif _answered_no(command, output, exit_code):
        call.status = "no"
        if command.hides_status:
            _judge_hidden(call, command, output)
    else:
        _judge_failure(call, command, output, exit_code)


def _only_serves(command: Command, output: str) -> bool:
    return len(command.goals) == 1 and not command.checks and outputs.was_serving(output)


def _was_already_so(command: Command, output: str) -> bool:
    """Whether it failed only because there was nothing left for it to do."""
    if output.rstrip().endswith("nothing to commit, working tree clean"):
        return command.goals[-1:] == command_of("git commit").goals
    return len(command.goals) == 1 and any(
        command.program == program and said in output and digest(verb) in command.words
        for program, verb, said in _ALREADY_SO
    )


def _answered_no(command: Command, output: str, exit_code: int | None) -> bool:
    if (command.program, exit_code) == ("gh", _CHECKS_PENDING):
        return True
    if command.probe == "always":
        return exit_code in (1, 2, 128)
    if command.probe != "unless-complaint":
        return command.probe == "if-silent" and exit_code == 1 and not output.strip()
    if exit_code == 1:
        return not outputs.ends_in_complaint(output)
    return exit_code in (2, 123) and not outputs.complains(output)


def _judge_hidden(call: Call, command: Command, output: str) -> None:
    """The exit status shows no failure, but is not that of the program that matters."""
    checks = command.checks
    status = outputs.printed_status(output) if PRINTS_STATUS in command.words else None
    if status == 0:
        call.passed = checks
        return
    # An old report may come first: from a file, or from the same tests before a fix.
    if len(set(checks)) == 1 and (len(checks) > 1 or command.reads):
        output = outputs.after_last_failure(output)
    # What a download says of tests is not about this run.
    has_verdict = command.purpose in ("check", "run") and command.program not in ("curl", "wget")
    verdict = outputs.check_verdict(output) if has_verdict else None
    if status or (verdict and not verdict.passed):
        call.hidden = True
        _judge_failure(call, command, output, status)
    elif not verdict and (cause := outputs.hidden_cause(output, _last_kind(checks))):
        call.status, call.cause, call.failed, call.hidden = "failed", cause, checks, True
    else:
        call.passed = tuple(check for check in checks if _has_passed(check, verdict, output))


def _has_passed(check: Check, verdict: outputs.Verdict | None, output: str) -> bool:
    # Compilers and linters are silent when content. Tests must say that they passed.
    if check.kind != "test":
        return verdict is not None or not outputs.leaves_doubt(output)
    if outputs.ran_no_tests(output):
        return False
    # Maven and Gradle call a run of tests a build.
    return verdict is not None and (verdict.kind == "test" or check.family == "jvm")


def _judge_failure(call: Call, command: Command, output: str, exit_code: int | None) -> None:
    if command.purpose == "look" or only_prints(command.program):
        # What it printed may quote any error, or be some other run's report.
        cause = outputs.failure_cause(outputs.own_messages(output), exit_code, None)
        call.status = "failed"
        call.cause = cause if cause and cause not in CHECK_CAUSES else "nonzero-exit"
        return
    verdict = outputs.check_verdict(output)
    suspects = command.checks
    if verdict and verdict.passed and len(command.goals) > 1:
        call.passed = tuple(check for check in suspects if check.kind == verdict.kind)
        suspects = tuple(check for check in suspects if check.kind != verdict.kind)
    elif verdict and not verdict.passed and not command.hides_status:
        # In `lint && test`, what ran before the check that failed has passed.
        kinds = [check.kind for check in suspects]
        call.passed = suspects[: kinds.index(verdict.kind)] if verdict.kind in kinds else ()
    elif not verdict and 0 < len(suspects) < len(command.goals):
        # A compiler never fails in silence, so in `gcc a.c && ./a.out` it was the program.
        suspects = tuple(c for c in suspects if c.is_task or not _has_passed(c, None, output))
    cause = _cause(command, output, exit_code, _last_kind(suspects))
    if cause is None and verdict and not verdict.passed:
        cause = _CAUSE_OF_KIND[verdict.kind]
    call.status, call.cause = "failed", cause or "nonzero-exit"
    call.failed = suspects
    if kind := CHECK_CAUSES.get(call.cause):
        blamed = tuple(check for check in suspects if check.kind == kind)
        if kind == "test" and not blamed:
            blamed = tuple(structs.replace(c, kind=kind) for c in suspects if WITH_TESTS in c.modes)
        call.failed = blamed or suspects or (Check(kind, is_task=True),)
        call.failure_count = verdict.failures if verdict else None


def _cause(
    command: Command, output: str, exit_code: int | None, kind: CheckKind | None
) -> str | None:
    if command.program == "curl" and exit_code in _CURL_NETWORK_EXITS and not output.strip():
        return "network-failure"
    cause = outputs.failure_cause(output, exit_code, kind)
    return "no-tests-ran" if cause == "test-failure" and outputs.ran_no_tests(output) else cause


def _last_kind(checks: tuple[Check, ...]) -> CheckKind | None:
    return checks[-1].kind if checks else None
