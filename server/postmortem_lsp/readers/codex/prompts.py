"""Telling what the user wrote from what Codex puts in the user's mouth."""

from postmortem_lsp.readers.codex import rows
from postmortem_lsp.signals.signatures import compiled

_INJECTED_STARTS = (
    "# AGENTS.md instructions",
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec processes",
)
_INJECTED_KINDS = ("environment_context", "user_instructions")
# Editors put the open files and the selection before this line.
_REQUEST_HEADING = "## My request for Codex:"


def typed_text(row: rows.Message | rows.UserMessage | rows.AgentMail) -> str | None:
    """None if the user wrote none of it. A prompt that is only an image has empty text."""
    texts = rows.texts_in(row.content)
    if isinstance(row, rows.AgentMail):
        return "\n".join(texts).partition("Payload:")[2].strip()
    if isinstance(row, rows.UserMessage) and row.kind in _INJECTED_KINDS:
        return None
    if isinstance(row, rows.Message) and texts:
        texts = [text for text in texts if not _is_injected(text.strip())]
        if not texts:
            return None
    return "\n".join(texts).rpartition(_REQUEST_HEADING)[2].strip()


def _is_injected(text: str) -> bool:
    """Codex wraps each kind of context in a tag of its own, and keeps adding kinds."""
    tag = compiled(r"<([a-z][a-z_]{2,60})[ >]").match(text)
    return text.endswith(f"</{tag[1]}>") if tag else text.startswith(_INJECTED_STARTS)


def directory_in(text: str) -> str:
    """The oldest logs name the working directory only in a message to the model."""
    if not text.startswith("<environment_context>"):
        return ""
    found = compiled(r"(?:<cwd>|Current working directory: )([^<\r\n]+)").search(text)
    return found[1] if found else ""
