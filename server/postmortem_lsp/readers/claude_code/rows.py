"""A row of a Claude Code log, with only the fields that are read.

All types share one struct: `type` follows the message, so a tagged union would scan each row twice.
"""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

MESSAGE_TYPES = ("user", "assistant")
_CHAINED_TYPES = (*MESSAGE_TYPES, "system", "attachment", "progress")
# Rows that can fill the start of a log, each with a field that marks it as Claude Code's.
_PREAMBLE = {
    "summary": "leafUuid",
    "file-history-snapshot": "messageId",
    "queue-operation": "sessionId",
    "permission-mode": "permissionMode",
}


class Part(Struct, gc=False):
    type: str = ""
    text: str = ""


class Block(Part):
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    is_error: bool | None = None
    # A server tool's result has an object here.
    content: list[Part] | str | dict[str, Raw] | None = None


class Usage(Struct, gc=False):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None


class Message(Struct, gc=False):
    content: list[Block] | str
    id: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    usage: Usage | None = None


class _Fields(Struct, rename="camel", gc=False):
    pass


class Details(_Fields):
    """A tool's result as data. Subagents' logs leave it out."""

    agent_id: str | None = None
    background_task_id: str | None = None
    return_code_interpretation: str | None = None


class Origin(_Fields):
    kind: str = ""


class Fork(_Fields):
    session_id: str = ""


class Attachment(_Fields):
    type: str = ""
    prompt: list[Block] | str = ""
    origin: Origin | None = None
    is_meta: bool | None = None
    hook_event: str = ""
    call_id: str = msgspec.field(default="", name="toolUseID")
    decision: str = ""
    message: str = ""


class Row(_Fields):
    type: str
    subtype: str = ""
    uuid: str = ""
    parent_uuid: str | None = None
    session_id: str = ""
    agent_id: str = ""
    is_sidechain: bool = False
    forked_from: Fork | None = None
    timestamp: Annotated[datetime, Meta(tz=True)] | None = None
    version: str = ""
    cwd: str = ""

    message: Message | None = None
    is_meta: bool = False
    is_compact_summary: bool = False
    origin: Origin | None = None
    tool_use_result: Details | str | list[Raw] | None = None
    attachment: Attachment | None = None
    content: str = ""
    leaf_uuid: str = ""

    is_api_error_message: bool = False
    api_error_status: int | None = None
    error: Any = None
    cause: Any = None
    retry_attempt: int = 1
    max_retries: int | None = None
    retry_in_ms: float = 0


decode_usual = msgspec.json.Decoder(Row).decode
_decode_fields = msgspec.json.Decoder(dict[str, Raw]).decode


def decode(line: bytes) -> Row:
    """Leaves out each field of an unexpected type. Raises one of `ROW_ERRORS` if it is no row."""
    try:
        return decode_usual(line)
    except msgspec.ValidationError:
        fields = {key: value for key, value in _decode_fields(line).items() if _fits(key, value)}
        return decode_usual(msgspec.json.encode(fields))


def _fits(key: str, value: Raw) -> bool:
    try:
        decode_usual(msgspec.json.encode({"type": "", key: value}))
    except msgspec.ValidationError:
        return False
    return True


def recognises(row: dict[str, Any]) -> bool:
    kind = row.get("type")
    if kind in _CHAINED_TYPES:
        # Forks of Gemini CLI chain their rows in the same way, but know no sidechains.
        return "uuid" in row and "sessionId" in row and "isSidechain" in row
    return isinstance(kind, str) and kind in _PREAMBLE and _PREAMBLE[kind] in row


def text_in(content: list[Block] | list[Part] | str | dict[str, Raw] | None) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join([part.text for part in content if part.type == "text"])
    return ""
