"""How a shell command went, from its command line, its output and its exit status."""

from postmortem_lsp.signals import outputs
from postmortem_lsp.trace import Call, Check, CheckKind, Command

CHECK_CAUSES: dict[str, CheckKind] = {
    "test-failure": "test",
    "build-failure": "build",
    "lint-failure": "lint",
}
_CAUSE_OF_KIND = {kind: cause for cause, kind in CHECK_CAUSES.items()}
_BROKEN_PIPE = 141
_UNKNOWN_COMMAND = Command("run")


def judge_run(call: Call, output: str, exit_code: int | None, cause: str | None = None) -> None:
    """Record the outcome on `call`. `cause` is one that the agent itself reported, as a timeout.

    An `exit_code` of None means a failure whose status is not known.
    """
    command = call.command or _UNKNOWN_COMMAND
    call.exit_code = exit_code
    if cause:
        call.status, call.cause, call.failed = "failed", cause, command.checks
    elif exit_code == 0 or (exit_code == _BROKEN_PIPE and command.purpose == "look"):
        call.status = "ok"
        _judge_output(call, command, output)
    elif _answered_no(command, output, exit_code):
        call.status = "no"
        if command.hides_status:
            _judge_output(call, command, output)
    else:
        _judge_failure(call, command, output)


def _answered_no(command: Command, output: str, exit_code: int | None) -> bool:
    if command.probe == "always":
        return exit_code in (1, 2, 128)
    if command.probe == "unless-complaint":
        return exit_code in (1, 2, 123) and not outputs.complains(output)
    return command.probe == "if-silent" and exit_code == 1 and not output.strip()


def _judge_output(call: Call, command: Command, output: str) -> None:
    """The exit status shows no failure, but may not be that of the program that matters."""
    if not command.hides_status:
        call.passed = command.checks
        return
    verdict = outputs.check_verdict(output) if command.purpose in ("check", "run") else None
    if verdict and not verdict.passed:
        call.hidden = True
        _judge_failure(call, command, output)
    elif not verdict and (cause := outputs.hidden_cause(output)):
        call.status, call.cause, call.failed, call.hidden = "failed", cause, command.checks, True
    else:
        # Compilers and linters are silent when content. Tests must say that they passed.
        call.passed = tuple(check for check in command.checks if verdict or check.kind != "test")


def _judge_failure(call: Call, command: Command, output: str) -> None:
    verdict = None if command.purpose == "look" else outputs.check_verdict(output)
    suspects = command.checks
    if verdict and verdict.passed and len(command.goals) > 1:
        call.passed = tuple(check for check in suspects if check.kind == verdict.kind)
        suspects = tuple(check for check in suspects if check.kind != verdict.kind)
    exit_code = None if call.hidden else call.exit_code
    cause = outputs.failure_cause(output, exit_code, suspects[-1].kind if suspects else None)
    if cause in CHECK_CAUSES and command.purpose == "look":
        cause = None  # it only printed some other run's report
    if cause is None and verdict and not verdict.passed:
        cause = _CAUSE_OF_KIND[verdict.kind]
    call.status, call.cause = "failed", cause or "nonzero-exit"
    call.failed = suspects
    if kind := CHECK_CAUSES.get(call.cause):
        blamed = tuple(check for check in suspects if check.kind == kind)
        call.failed = blamed or suspects or (Check(kind, is_task=True),)
        call.failure_count = verdict.failures if verdict else None
