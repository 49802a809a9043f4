"""The rows of a DSH log that matter, with only the fields that are read.

One decoder takes them all, in any key order, and skips every other field unparsed.
"""

from typing import Any

import msgspec
from msgspec import Struct, field

NEWEST_FORMAT = 4


class _Fields(Struct, rename="camel", gc=False):
    pass


class Block(_Fields):
    type: str = ""
    text: str = ""
    id: str | None = None
    name: str | None = None
    arguments: Any = None
    tool_call_id: str | None = None
    is_error: bool | None = None
    content: "list[Block] | str" = ""


class Source(Struct, rename="camel", gc=False, frozen=True):
    kind: str = ""
    plugin: str | None = None
    call_id: str | None = None
    sender_session_id: str | None = None


class Message(_Fields):
    content: list[Block] | str = ""
    source: Source = Source()
    tool_call_id: str | None = None
    is_error: bool | None = None


class Failure(_Fields):
    message: str | None = None
    code: str | None = None
    status: int | None = None


class Reason(_Fields):
    kind: str
    error: Failure | str | None = None
    failure: Failure | None = None
    reason: "Reason | str | None" = None
    # The oldest logs spell the error out here.
    message: str | None = None
    code: str | None = None


class Usage(_Fields):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


class InTurn(_Fields):
    turn: int | None = None
    step: int = 0


class MessageData(Message):
    """The oldest logs have the message's fields here, and not under `message`."""

    turn: int | None = None
    step: int = 0
    message: Message | None = None
    call_id: str | None = None
    error: Failure | None = None
    usage: Usage | None = None
    interrupted: bool = False


class CallData(InTurn):
    call_id: str | None = None
    name: str | None = None
    arguments: Any = None


class NestedData(Message):
    parent_call_id: str = ""
    sub_call_id: str = ""
    name: str | None = None
    arguments: Any = None
    error: Failure | None = None


class EndData(InTurn, kw_only=True):
    reason: Reason


class Chunk(_Fields):
    reason: Reason | str | None = None


class StreamItem(InTurn):
    chunk: Chunk | None = None


class AttemptData(InTurn):
    stream: list[StreamItem] = []


class RetryData(InTurn):
    mode: str = "normal"
    retry: int = 1
    max_retries: int | None = None
    delay_ms: float = 0
    failure: Failure = field(default_factory=Failure)


class JobCall(_Fields):
    call_id: str = ""


class JobData(_Fields):
    job_id: str = ""
    tool_call: JobCall | None = None
    status: str = ""
    cause: str | None = None
    detail: str | None = None


class Notice(_Fields):
    """The few fields of the small events."""

    id: str | None = None
    call_id: str | None = None
    child_id: str | None = None
    outcome: str | None = None
    decision: str | None = None
    point: str | None = None
    error: Any = None
    inherited: bool = False
    model: str | None = None
    context_window: int | None = None


class Row(_Fields, tag_field="type", kw_only=True):
    seq: int | None = None
    time: float | None = None


class Header(Row, tag="session"):
    version: int = 0
    id: str = ""
    created_at: float | None = None
    parent_session: str | None = None
    origin: str | None = None
    seed_length: int = 0


class TurnStart(Row, tag="turn/start"):
    data: InTurn


class StepStart(Row, tag="step/start"):
    data: InTurn


class TurnEnd(Row, tag="turn/end"):
    data: EndData


class UserMessage(Row, tag="user/message"):
    data: MessageData
    surface_op: Any = None


class AssistantMessage(Row, tag="assistant/message"):
    data: MessageData
    surface_op: Any = None


class ToolCall(Row, tag="tool/call"):
    data: CallData


class ToolResult(Row, tag="tool/result"):
    data: MessageData
    surface_op: Any = None


class NestedStart(Row, tag="tool/ptc-dispatch-start"):
    data: NestedData


class NestedEnd(Row, tag="tool/ptc-dispatch"):
    data: NestedData


class OldNestedStart(NestedStart, tag="tool/code-dispatch-start"):
    pass


class OldNestedEnd(NestedEnd, tag="tool/code-dispatch"):
    pass


class AssistantChunk(Row, tag="assistant/chunk"):
    data: StreamItem


class Attempt(Row, tag="assistant/attempt"):
    data: AttemptData


class RetryPlanned(Row, tag="llm/retry"):
    data: RetryData


class RetryStarted(Row, tag="llm/retry-started"):
    pass


class JobSettled(Row, tag="job/settled"):
    data: JobData


class NoticeRow(Row):
    data: Notice


class ApprovalAsked(NoticeRow, tag="approval/asked"):
    pass


class ApprovalDecided(NoticeRow, tag="approval/decided"):
    pass


class HookResult(NoticeRow, tag="hook/result"):
    pass


class ChildNamed(NoticeRow, tag="subagent/catalog"):
    pass


class CompactionEnd(NoticeRow, tag="compaction/end"):
    pass


class EndSeed(NoticeRow, tag="session/end-seed"):
    pass


class RequestContext(NoticeRow, tag="request/context"):
    pass


class Title(Row, tag="session/title"):
    pass


class OtherRow(Row):
    """Any type of which only the place in the sequence counts."""

    # A packed row stands for several events, from this one on.
    seq0: int | None = None


class _Envelope(_Fields):
    type: str
    seq: int | None = None
    seq0: int | None = None
    time: float | None = None


_READ: list[type[Row]] = [
    *(Header, TurnStart, StepStart, TurnEnd, UserMessage, AssistantMessage, ToolCall, ToolResult),
    *(NestedStart, NestedEnd, OldNestedStart, OldNestedEnd, AssistantChunk, Attempt, RetryPlanned),
    *(RetryStarted, JobSettled, ApprovalAsked, ApprovalDecided, HookResult, ChildNamed),
    *(CompactionEnd, EndSeed, RequestContext, Title),
]
_READ_TYPES = frozenset(row.__struct_config__.tag for row in _READ)
# Named only because they are frequent or large: a type that is not named is decoded twice.
_FREQUENT = (
    "step/end job/registered compaction/prune request/header text-chunks reasoning-chunks "
    "tool-call-chunks session-log-deepseek/delivery-accepted"
)
_SKIPPED = [msgspec.defstruct("Skipped", [], bases=(OtherRow,), tag=t) for t in _FREQUENT.split()]

_union: Any = Header
for _row in (*_READ, *_SKIPPED):
    _union |= _row
decode_usual = msgspec.json.Decoder(_union).decode
_decode_envelope = msgspec.json.Decoder(_Envelope).decode


def decode(line: bytes) -> Row:
    """Raises one of `ROW_ERRORS` for a line that is no row, or a known row that is malformed."""
    try:
        row: Row = decode_usual(line)
    except msgspec.ValidationError:
        envelope = _decode_envelope(line)
        if envelope.type in _READ_TYPES:
            raise
        return OtherRow(seq=envelope.seq, seq0=envelope.seq0, time=envelope.time)
    return row


def recognises(row: dict[str, Any]) -> bool:
    kind = row.get("type")
    if kind == "session":
        return "createdAt" in row or "delegationDepth" in row or "isSeeded" in row
    return isinstance(kind, str) and kind in _READ_TYPES and "data" in row


def text_in(content: list[Block] | str) -> str:
    if isinstance(content, str):
        return content
    texts = []
    for block in content:
        if block.type == "text":
            texts.append(block.text)
        elif block.type == "tool-result":
            texts.append(text_in(block.content))
    return "\n".join(texts)
