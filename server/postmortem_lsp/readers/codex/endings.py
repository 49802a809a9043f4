"""How Codex says that a model request failed."""

from postmortem_lsp.readers.codex import names, rows
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.signals import providers
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import Fault, Retry

_DISCONNECTED = "stream disconnected before completion"


def error_of(row: rows.TurnComplete) -> rows.Error | None:
    error = row.error
    if isinstance(error, dict):
        details = string_at(error, "additional_details")
        return rows.Error(string_at(error, "message"), error.get("codex_error_info"), details)
    return rows.Error(str(error)) if error else None


def message_of(error: rows.Error) -> str:
    return "\n".join(filter(None, (error.message, error.additional_details)))


def code_of(error: rows.Error) -> str:
    info = error.codex_error_info
    code = next(iter(info), "") if isinstance(info, dict) else info
    return code if isinstance(code, str) else ""


def describe_failure(fault: Fault, error: rows.Error) -> None:
    code, message, info = code_of(error), message_of(error), error.codex_error_info
    details = info.get(code) if isinstance(info, dict) else None
    status = details.get("http_status_code") if isinstance(details, dict) else None
    if not isinstance(status, int) or not 400 <= status < 600:
        status = providers.status_in(message)
    fault.http_status = status
    fault.error_code = code if code in names.PROVIDER_CAUSES and code != "other" else None
    hint = names.PROVIDER_CAUSES.get(code)
    if "reason: max_output_tokens" in message:
        fault.cause = "max-tokens"
    elif _DISCONNECTED in message and "error sending request" in message and not status:
        # Codex calls it a broken stream even when no connection was ever made.
        fault.cause = providers.provider_cause(hint, None, message.replace(_DISCONNECTED, ""))
    else:
        fault.cause = providers.provider_cause(hint, status, message)


def describe_retry(retry: Retry, error: rows.Error) -> None:
    count = compiled(r"(?:Reconnecting\.\.\.|retrying) (\d{1,6})/(\d{1,6})").search(error.message)
    if count:
        retry.attempt, retry.limit = int(count[1]), int(count[2])


def is_of_compaction(error: rows.Error) -> bool:
    return error.message.startswith("Error running remote compact task")


def is_used_up(limits: rows.RateLimits | None) -> bool:
    if limits is None:
        return False
    used = [window.used_percent or 0 for window in (limits.primary, limits.secondary) if window]
    return bool(limits.rate_limit_reached_type) or max(used, default=0) >= 100
