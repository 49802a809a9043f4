"""The rows of a rollout that matter, with only the fields that are read.

One decoder takes them all, in any key order, and skips every other field unparsed. A field is `Any`
where a row is still worth reading without it.
"""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from postmortem_lsp.logs.rows import as_string


class Payload(Struct, tag_field="type", gc=False):
    """Stands by itself for one that is not read."""


class Part(Struct, gc=False):
    text: str | None = None


Content = list[Part] | str | None


class Message(Payload, tag="message"):
    role: str
    content: Content
    phase: Any = None


class AgentMail(Payload, tag="agent_message"):
    content: Content = None
    author: str = ""


class Reasoning(Payload, tag="reasoning"):
    pass


class FunctionCall(Payload, tag="function_call"):
    name: str
    call_id: str | None = None
    namespace: str | None = None
    arguments: Any = None


class CustomCall(Payload, tag="custom_tool_call"):
    name: str
    call_id: str | None = None
    namespace: str | None = None
    arguments: Any = msgspec.field(default=None, name="input")


class LocalShellCall(Payload, tag="local_shell_call"):
    action: dict[str, Any]
    call_id: str | None = None
    id: str | None = None


class WebSearch(Payload, tag="web_search_call"):
    action: Any = None


class ToolSearch(Payload, tag="tool_search_call"):
    arguments: Any = None


class ImageGeneration(Payload, tag="image_generation_call"):
    pass


class OldOutput(Struct, gc=False):
    content: Content = None
    success: bool | None = None


class Output(Payload, tag="function_call_output"):
    output: list[Part] | str | OldOutput | None
    call_id: str | None = None


class CustomOutput(Output, tag="custom_tool_call_output"):
    pass


class TurnStarted(Payload, tag="task_started"):
    turn_id: Any = None
    model_context_window: Any = None


class TurnComplete(Payload, tag="task_complete"):
    turn_id: Any = None
    last_agent_message: Any = None
    error: Any = None


class TurnAborted(Payload, tag="turn_aborted"):
    turn_id: Any = None
    reason: Any = None


class RolledBack(Payload, tag="thread_rolled_back"):
    num_turns: int


class Error(Payload, tag="error"):
    message: str = ""
    codex_error_info: Any = None
    additional_details: str | None = None


class StreamError(Error, tag="stream_error"):
    pass


class UserMessage(Payload, tag="user_message"):
    content: Content = msgspec.field(name="message")
    kind: Any = None


class Usage(Struct, gc=False):
    input_tokens: int = 0
    output_tokens: int = 0


class TokenInfo(Struct, gc=False):
    total_token_usage: Usage | None = None
    last_token_usage: Usage | None = None
    model_context_window: int | None = None


class Window(Struct, gc=False):
    used_percent: float | None = None


class RateLimits(Struct, gc=False):
    primary: Window | None = None
    secondary: Window | None = None
    rate_limit_reached_type: Any = None


class TokenCount(Payload, tag="token_count"):
    info: TokenInfo | None = None
    rate_limits: RateLimits | None = None


class Renamed(Payload, tag="thread_name_updated"):
    thread_name: str | None = None


class CommandEnd(Payload):
    call_id: str = ""
    command: Any = None
    cwd: Any = None
    process_id: Any = None
    source: Any = None
    status: Any = None
    exit_code: int | None = None

    def output(self) -> str:
        raise NotImplementedError


class CommandEvent(CommandEnd, tag="exec_command_end"):
    # Up to half of a log, and mostly a copy of the call's own output, so it is decoded on demand.
    aggregated_output: msgspec.Raw = msgspec.Raw(b"null")

    def output(self) -> str:
        return as_string(self.aggregated_output)


class PatchEnd(Payload, tag="patch_apply_end"):
    call_id: str = ""
    changes: dict[str, msgspec.Raw] = {}
    status: Any = None
    success: Any = None
    stdout: str | None = None
    stderr: str | None = None


class McpEnd(Payload, tag="mcp_tool_call_end"):
    call_id: str = ""
    invocation: Any = None
    result: Any = None


class ChildActivity(Payload, tag="sub_agent_activity"):
    agent_thread_id: str = ""
    agent_path: str = ""


# Paginated history wraps the same facts in `item_completed`.
class UserItem(UserMessage, tag="UserMessage"):
    content: Content = msgspec.field(name="content")


class CommandItem(CommandEnd, tag="CommandExecution"):
    call_id: str = msgspec.field(default="", name="id")
    # For a command that a script ran, this is the only copy.
    aggregated_output: str | None = None

    def output(self) -> str:
        return self.aggregated_output or ""


class PatchItem(PatchEnd, tag="FileChange"):
    call_id: str = msgspec.field(default="", name="id")


class McpItem(Payload, tag="McpToolCall"):
    call_id: str = msgspec.field(default="", name="id")
    server: Any = None
    tool: Any = None
    arguments: Any = None
    status: Any = None
    result: Any = None
    error: Any = None


class ChildItem(ChildActivity, tag="SubAgentActivity"):
    pass


class Meta(Struct, gc=False):
    id: Any = None
    timestamp: Any = None
    cwd: Any = None
    source: Any = None
    thread_source: Any = None
    parent_thread_id: Any = None
    forked_from_id: Any = None
    history_mode: Any = None
    subagent_history_start_ordinal: Any = None


class Context(Struct, gc=False):
    cwd: Any = None
    model: Any = None
    sandbox_policy: Any = None


class Compacted(Struct, gc=False):
    message: Any = None


class Row(Struct, tag_field="type", gc=False):
    payload: Any = None
    timestamp: Any = None
    ordinal: Any = None


class _EventRow(Row):
    def __post_init__(self) -> None:
        if type(self.payload) is _ItemCompleted:
            self.payload = self.payload.item


class _Unread(Struct, tag_field="type", gc=False):
    payload: ClassVar[None] = None


def _union(types: Iterable[type]) -> Any:
    return reduce(or_, types)


def _skipped(tags: str, base: type[Struct] = Payload) -> list[type]:
    """Types named only because they are frequent or large: one not named is decoded twice."""
    return [msgspec.defstruct("Skipped", [], bases=(base,), tag=tag) for tag in tags.split()]


def _tags(types: Iterable[type[Struct]]) -> frozenset[object]:
    return frozenset(each.__struct_config__.tag for each in types)


def _wrapper(tag: str, payload: Any) -> type[Struct]:
    base = _EventRow if tag == "event_msg" else Row
    return msgspec.defstruct("Wrapper", [("payload", payload)], bases=(base,), tag=tag)


_ITEMS = (UserItem, CommandItem, PatchItem, McpItem, ChildItem)
_Item: Any = _union([*_ITEMS, *_skipped("AgentMessage Reasoning")])


class _ItemCompleted(Payload, tag="item_completed"):
    item: _Item


_RESPONSES = (
    *(Message, AgentMail, Reasoning, FunctionCall, CustomCall, LocalShellCall, WebSearch),
    *(ToolSearch, ImageGeneration, Output, CustomOutput),
)
# Token counts are left out: a row of them that cannot be read loses no event.
_EVENTS = (
    *(TurnStarted, TurnComplete, TurnAborted, RolledBack, Error, StreamError, UserMessage),
    *(Renamed, CommandEvent, PatchEnd, McpEnd, ChildActivity, _ItemCompleted),
)
_ALIASES = (
    msgspec.defstruct("Alias", [], bases=(TurnStarted,), tag="turn_started"),
    msgspec.defstruct("Alias", [], bases=(TurnComplete,), tag="turn_complete"),
)
_PAYLOADS = {
    "session_meta": Meta,
    "turn_context": Context,
    "compacted": Compacted,
    "response_item": _union([*_RESPONSES, *_skipped("ghost_snapshot")]),
    "event_msg": _union(
        [*_EVENTS, *_ALIASES, TokenCount, *_skipped("agent_message agent_reasoning")]
    ),
}
_READ_TAGS = {
    "response_item": _tags(_RESPONSES),
    "event_msg": _tags([*_EVENTS, *_ALIASES]),
    "item_completed": _tags(_ITEMS),
}
_UNREAD = Row()

decode_usual = msgspec.json.Decoder(
    _union(
        [
            *(_wrapper(tag, payload) for tag, payload in _PAYLOADS.items()),
            *_skipped("token_usage_record world_state", _Unread),
        ]
    )
).decode


def decode(line: bytes) -> Row:
    """Raises one of `ROW_ERRORS` for a line that is no row, or a known row that is malformed."""
    try:
        row: Row = decode_usual(line)
    except msgspec.ValidationError:
        return _decode_other(msgspec.json.decode(line, type=dict))
    return row


def _decode_other(row: dict[str, Any]) -> Row:
    """An unknown row, a malformed one, or one of the oldest logs, which have no wrapper."""
    kind = row.get("type")
    if kind is None and "record_type" in row:
        return _UNREAD
    if _is_bare_header(row):
        return Row(msgspec.convert(row, Meta), row["timestamp"])
    if not isinstance(kind, str) or (kind in _PAYLOADS and _is_read(kind, row.get("payload"))):
        raise msgspec.ValidationError("malformed row")
    if kind in _READ_TAGS["response_item"]:
        return Row(msgspec.convert(row, _PAYLOADS["response_item"]))
    return Row(None, row.get("timestamp"), row.get("ordinal"))


def _is_read(outer: str, inner: object) -> bool:
    """Whether this is, or for all one can tell may be, something that the reader needs."""
    if outer not in _READ_TAGS or not isinstance(inner, dict):
        return True
    kind = inner.get("type")
    if kind == "item_completed":
        return outer == "event_msg" and _is_read(kind, inner.get("item"))
    return not isinstance(kind, str) or kind in _READ_TAGS[outer]


def _is_bare_header(row: dict[str, Any]) -> bool:
    keys = row.keys()
    return {"id", "timestamp"} <= keys <= {"id", "timestamp", "instructions", "git"}


def recognises(row: dict[str, Any]) -> bool:
    kind, payload = row.get("type"), row.get("payload")
    if not isinstance(kind, str):
        return row.get("record_type") == "state" or (_is_bare_header(row) and "instructions" in row)
    if not isinstance(payload, dict):
        return False
    if kind == "session_meta":
        return "id" in payload
    return kind in ("response_item", "event_msg") and isinstance(payload.get("type"), str)


def texts_in(content: Content | OldOutput) -> list[str]:
    if isinstance(content, OldOutput):
        content = content.content
    if isinstance(content, str):
        return [content]
    return [part.text for part in content or () if part.text is not None]


def text_in(content: Content | OldOutput) -> str:
    return content if isinstance(content, str) else "\n".join(texts_in(content))
