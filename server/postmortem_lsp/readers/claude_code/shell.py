"""What the result of a Bash call says of how its command ended."""

from postmortem_lsp.readers.backlog import Backlog
from postmortem_lsp.readers.claude_code.prompts import INTERRUPTED
from postmortem_lsp.readers.claude_code.rows import Details
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import Call, Turn

EXIT_CODE = "Exit code "
_NO_OUTPUT = ("(Bash completed with no output)", "Command failed with no output", "Error")
_ABORTED = "<error>Command was aborted before completion</error>"
_BACKGROUND = (
    r"(?m)^Command (?:running in|was manually|exceeded the|did not complete)[^\n]{0,160}?"
    r"\bID: ([\w-]+)[^\n]*\Z"
)
_TAIL = 1200


def job_in(text: str, details: Details | None) -> str | None:
    """The task that the command goes on as. Output can imitate the sentence, but not `details`."""
    if details:
        return details.background_task_id
    match = compiled(_BACKGROUND).search(text, max(0, len(text) - _TAIL))
    return match[1] if match else None


def judge_success(
    backlog: Backlog, turn: Turn, call: Call, text: str, details: Details | None
) -> None:
    output = "" if text in _NO_OUTPUT else text
    if details and details.return_code_interpretation:
        backlog.judge(turn, call, output, 1, review=_excuse)
    else:
        backlog.judge(turn, call, output, 0)


def _excuse(call: Call, output: str) -> None:
    # Claude Code excuses status 1 if the line ends in `grep`, `diff`, `find` or `test`, even
    # where an earlier command failed and that one never ran.
    is_unexplained = call.cause == "nonzero-exit" or not output.strip()
    if call.status == "failed" and (call.only_looks or is_unexplained):
        call.status, call.cause, call.failed = "no", None, ()


def judge_failure(backlog: Backlog, turn: Turn, call: Call, text: str) -> None:
    match = compiled(r"Exit code (-?\d{1,12})(?:\n|\Z)").match(text)
    output = text[match.end() :] if match else "" if text in _NO_OUTPUT else text
    cause = None
    if "Command timed out after " in output[:200]:
        cause = "timeout"
    elif output.startswith(INTERRUPTED) or output.endswith(_ABORTED):
        call.status = "aborted"
        return
    elif output.rstrip().endswith("</sandbox_violations>") and "not permitted" in output.lower():
        cause = "sandbox-denied"
    if match:
        backlog.judge(turn, call, output, int(match[1]), cause)
    else:
        # Version 1 does not log the status. Taking it for 1 lets a probe answer "no".
        backlog.judge(turn, call, output, 1, cause, review=_forget_status)


def _forget_status(call: Call, output: str) -> None:
    call.exit_code = None
