"""How DSH says that a model request failed or a turn ended."""

from postmortem_lsp.readers.dsh import names
from postmortem_lsp.readers.dsh.rows import Failure, Reason
from postmortem_lsp.signals import providers
from postmortem_lsp.trace import Ending, Fault, Outcome

_KINDS: dict[str, tuple[Outcome, str | None]] = {
    "completed": ("completed", None),
    "forked": ("cancelled", None),
    "disposed": ("cancelled", None),
    "aborted": ("failed", "turn-aborted"),
    "error": ("failed", "turn-failed"),
    "max-tokens": ("failed", "max-tokens"),
    "blocked": ("failed", "hook-denied"),
    "interrupted": ("failed", "runtime-killed"),
}


def failure_in(reason: Reason) -> Failure:
    if isinstance(reason.error, Failure):
        return reason.error
    return reason.failure or Failure(reason.error or reason.message, reason.code)


def describe_failure(fault: Fault, failure: Failure) -> None:
    code, message, status = failure.code or "", failure.message or "", failure.status
    is_http = len(code) == len("HTTP_000") and code.startswith("HTTP_") and code[5:].isdecimal()
    status = status or (int(code[5:]) if is_http else providers.status_in(message))
    fault.error_code = code if is_http or code in names.PROVIDER_CAUSES else None
    fault.http_status = status if status and 100 <= status < 600 else None
    fault.cause = providers.provider_cause(names.PROVIDER_CAUSES.get(code), status, message)


def ending_of(reason: Reason, line: int, step: int) -> Ending:
    outcome, cause = _KINDS.get(reason.kind, ("failed", "turn-failed"))
    kind = reason.kind if reason.kind in _KINDS else "unknown"
    ending = Ending(line=line, step=step, outcome=outcome, reason=kind, cause=cause)
    if kind == "error":
        describe_failure(ending, failure_in(reason))
    elif kind == "aborted":
        by = reason.reason.kind if isinstance(reason.reason, Reason) else reason.reason
        if by in ("user", "parent", "disposed"):
            ending.outcome, ending.cause = "cancelled", None
        elif by == "hook":
            ending.cause = "hook-denied"
    return ending
