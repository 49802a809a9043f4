"""How Claude Code says that a model request failed."""

from postmortem_lsp.readers.claude_code import names
from postmortem_lsp.readers.claude_code.rows import Row, text_in
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.signals import providers
from postmortem_lsp.trace import Fault

# Claude Code's own sentences, where a provider's wording would be read otherwise or not at all.
_SENTENCES = {
    "output token maximum": "max-tokens",
    "reached its context window limit": "context-overflow",
    "empty or malformed response": "empty-response",
    "not your usage limit": "provider-rate-limit",
    "is experiencing high load": "provider-server",
    "usage is required for": "provider-quota",
    "belongs to a disabled organization": "provider-auth",
    "duplicate tool_use ID": "poisoned-history",
}
# The API's error lies in the response's body, which lies in the client's error.
_DEEPEST_ERROR = 4


def describe(fault: Fault, row: Row) -> None:
    message, errors = message_of(row), _errors_in(row)
    codes = [row.error, *(error.get("type") for error in errors)]
    known = [code for code in codes if isinstance(code, str) and code in names.PROVIDER_CAUSES]
    fault.error_code = known[0] if known else None
    statuses = (row.api_error_status, *(error.get("status") for error in errors))
    stated = (status for status in statuses if isinstance(status, int) and 400 <= status < 600)
    fault.http_status = next(stated, None) or providers.status_in(message)
    own = (cause for sentence, cause in _SENTENCES.items() if sentence in message)
    fault.cause = next(own, None) or providers.provider_cause(None, fault.http_status, message)
    # The code comes last because it is coarse: a prompt that is too long is `invalid_request`.
    if fault.cause == "turn-failed" and fault.error_code:
        fault.cause = names.PROVIDER_CAUSES[fault.error_code]


def message_of(row: Row) -> str:
    if row.message:
        return text_in(row.message.content)
    said = (string_at(error, "message", "code") for error in _errors_in(row))
    return ": ".join(dict.fromkeys(filter(None, said))) or row.content


def _errors_in(row: Row) -> list[dict[str, object]]:
    """Each error from the outermost to its root."""
    errors: list[dict[str, object]] = []
    for error in (row.error, row.cause):
        for _ in range(_DEEPEST_ERROR):
            if isinstance(error, dict):
                errors.append(error)
                error = error.get("error") or error.get("cause") or error.get("connection")
    return errors
