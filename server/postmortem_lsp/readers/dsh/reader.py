"""From the lines of a DSH log to a trace."""

from collections.abc import Callable
from typing import Any, TypeVar

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.dsh import endings, names, rows
from postmortem_lsp.readers.dsh.calls import Calls
from postmortem_lsp.readers.dsh.sequence import Sequence
from postmortem_lsp.signals.digests import digest, shareable_id
from postmortem_lsp.trace import (
    Call,
    Compaction,
    Damage,
    Event,
    FailedRequest,
    Prompt,
    Reply,
    Retry,
    Session,
    Turn,
)

_Event = TypeVar("_Event", bound=Event)

_CHILD_FAILED = ("failed before it finished", "ran out of room", "declined")
_LONGEST_DELAY_MS = 10**9


class DshReader:
    def __init__(self) -> None:
        self.session = Session(agent="dsh")
        self._sequence = Sequence()
        self._calls = Calls()
        self._turns: dict[int, Turn] = {}
        # Takes the events of no turn of this session's own, and is never shown.
        self._outside = self._current = Turn(line=0, number=0)
        self._seed_length = 0
        self._last_inherited = -1
        self._context = rows.Notice()
        self._line = 0

    def lose(self, number: int) -> None:
        self._sequence.skip()
        facts.note_damage(self.session, number)

    def take(self, number: int, row: rows.Row, is_unsendable: bool = False) -> None:
        seq, sequence = row.seq, self._sequence
        if seq == sequence.due:
            sequence.due += 1
        elif broken := sequence.leap(row):
            facts.note_damage(self.session, number, broken)
        if self._seed_length and seq is not None and seq >= self._seed_length:
            self._drop_inherited()
        if handler := _HANDLERS.get(type(row)):
            self._line = number
            handler(self, row)
        turn = self._current
        if turn.ending is None or turn.ending.line == number:
            turn.last_line = number
            turn.last_timestamp = row.time or turn.last_timestamp
            if seq is not None:
                turn.seq = seq
        if is_unsendable and isinstance(row, rows.ToolResult | rows.UserMessage):
            turn.unsendable.append(Event(line=number, step=turn.step, seq=seq))

    def _new(self, kind: type[_Event], row: rows.Row, step: int = 0) -> _Event:
        step = step if step > 0 else self._current.step
        return kind(line=self._line, step=step, seq=row.seq, timestamp=row.time)

    def _enter(self, row: rows.Row, data: rows.InTurn | rows.MessageData) -> Turn:
        """Make the turn that `data` names the current one."""
        number, turn = data.turn, self._current
        if number is not None and number >= 0 and (number != turn.number or turn is self._outside):
            self._calls.start_turn()
            if number <= self._last_inherited:
                turn = Turn(line=self._line, number=number)  # a fork closes its parent's last turn
            else:
                turn = self._turns.get(number) or self._new_turn(row, number)
            self._current = turn
        if data.step > turn.step:
            turn.step = data.step
        if turn.ending and turn.ending.reason == "interrupted":
            turn.ending = None  # a resume took the turn for dead while its own process went on
        return turn

    def _new_turn(self, row: rows.Row, number: int) -> Turn:
        turn = self._turns[number] = Turn(line=self._line, number=number, timestamp=row.time)
        turn.model, turn.context_window = digest(self._context.model), self._context.context_window
        turn.prompts, self._outside.prompts = self._outside.prompts, []
        self.session.turns.append(turn)
        return turn

    def _header(self, row: rows.Header) -> None:
        session = self.session
        if session.directory:
            return
        session.directory = Event(line=self._line)
        session.id = shareable_id(row.id, names.SESSION_ID)
        session.parent = row.parent_session and shareable_id(row.parent_session, names.SESSION_ID)
        session.is_subagent, session.created = row.origin == "subagent", row.created_at
        self._seed_length = row.seed_length
        if row.version > rows.NEWEST_FORMAT:
            session.damage.append(Damage(line=self._line, cause="unsupported-format"))

    def _title(self, row: rows.Title) -> None:
        self.session.title = Event(line=self._line)

    def _request_context(self, row: rows.RequestContext) -> None:
        self.session.model, self._context = Event(line=self._line), row.data
        self._current.model = digest(row.data.model)
        self._current.context_window = row.data.context_window

    def _end_seed(self, row: rows.EndSeed) -> None:
        if row.data.inherited or (self._seed_length and row.seq is None):
            self._drop_inherited()

    def _drop_inherited(self) -> None:
        """All so far is a fork's copy of its parent, and counts in the parent's log."""
        self._last_inherited = max(self._turns, default=self._last_inherited)
        self._seed_length = 0
        self._turns.clear()
        self.session.turns.clear()
        self._current = self._outside

    def _turn_end(self, row: rows.TurnEnd) -> None:
        turn = self._enter(row, row.data)
        turn.ending = endings.ending_of(row.data.reason, self._line, turn.step)
        turn.ending.seq, turn.ending.timestamp = row.seq, row.time

    def _user_message(self, row: rows.UserMessage) -> None:
        message = row.data.message or row.data
        source, text = message.source, rows.text_in(message.content)
        turn = self._current if self._current.ending is None else self._outside
        if isinstance(row.surface_op, dict):
            return
        if source.kind == "user":
            turn.prompts.append(self._new(Prompt, row))
            turn.prompts[-1].digest = digest(text.strip())
        elif source.kind == "subagent-settled":
            notice = self._new(Call, row)
            notice.tool, notice.action, notice.status = "subagent", "delegate", "ok"
            notice.result, notice.ends_child = self._new(Event, row), True
            notice.child = shareable_id(source.sender_session_id or "", names.SESSION_ID)
            if any(words in text[:200].partition(".")[0] for words in _CHILD_FAILED):
                notice.status, notice.cause = "failed", "subagent-failed"
            turn.calls_as_read.append(notice)
        elif "job" in (source.plugin or source.kind):
            notice = self._new(Call, row)
            notice.tool, notice.action, notice.result = "job", "poll", self._new(Event, row)
            if self._calls.jobs.notified(turn, notice, text):
                turn.calls_as_read.append(notice)

    def _assistant_message(self, row: rows.AssistantMessage) -> None:
        if isinstance(row.surface_op, dict):
            return
        data = row.data
        turn = self._enter(row, data)
        content = (data.message or data).content
        blocks = [] if isinstance(content, str) else content
        reply = self._new(Reply, row, data.step)
        may_have_text = not blocks
        for block in blocks:
            if block.type == "tool-call":
                reply.has_calls = True
            elif block.type != "reasoning":
                may_have_text = True
            elif block.text:
                reply.has_reasoning = True
        if may_have_text:
            facts.describe_reply(reply, rows.text_in(content))
        if usage := data.usage:
            cached = usage.cache_read_tokens + usage.cache_write_tokens
            reply.input_tokens, reply.output_tokens = (
                usage.input_tokens + cached,
                usage.output_tokens,
            )
        turn.replies.append(reply)
        self._calls.announced(blocks, self._line)

    def _assistant_chunk(self, row: rows.AssistantChunk) -> None:
        if (chunk := row.data.chunk) and chunk.reason:
            self._stream_ended(row, row.data, row.data)

    def _attempt(self, row: rows.Attempt) -> None:
        if row.data.stream:
            self._stream_ended(row, row.data, row.data.stream[-1])

    def _stream_ended(self, row: rows.Row, data: rows.InTurn, item: rows.StreamItem) -> None:
        reason = item.chunk and item.chunk.reason
        if isinstance(reason, rows.Reason) and reason.kind == "error":
            self._request_failed(row, data, endings.failure_in(reason))

    def _request_failed(self, row: rows.Row, data: rows.InTurn, failure: rows.Failure) -> None:
        turn = self._enter(row, data)
        turn.failed_requests.append(self._new(FailedRequest, row, data.step))
        endings.describe_failure(turn.failed_requests[-1], failure)

    def _retry_planned(self, row: rows.RetryPlanned) -> None:
        data = row.data
        failed = self._enter(row, data).failed_requests
        if not failed or failed[-1].retry or failed[-1].step != data.step:
            self._request_failed(row, data, data.failure)
        failed[-1].retry = retry = self._new(Retry, row, data.step)
        retry.mode = "always" if data.mode == "always" else "normal"
        retry.attempt, retry.limit = data.retry, data.max_retries
        retry.delay_ms = round(min(data.delay_ms, _LONGEST_DELAY_MS))

    def _retry_started(self, row: rows.RetryStarted) -> None:
        failed = self._current.failed_requests
        if failed and failed[-1].retry:
            failed[-1].retry.started = True

    def _compaction_end(self, row: rows.CompactionEnd) -> None:
        compaction = self._new(Compaction, row)
        compaction.cause = "compaction-failed" if row.data.error else None
        self._current.compactions.append(compaction)

    def _tool_call(self, row: rows.ToolCall) -> None:
        data = row.data
        turn = self._enter(row, data)
        call = self._new(Call, row, data.step)
        self._calls.called(turn, call, (data.call_id or "").strip(), data.name, data.arguments)

    def _tool_result(self, row: rows.ToolResult) -> None:
        # Pruning writes old results again, to replace them in the model's view.
        if not isinstance(row.surface_op, dict):
            turn = self._enter(row, row.data)
            self._calls.returned(turn, self._new(Event, row, row.data.step), row.data)

    def _nested_start(self, row: rows.NestedStart) -> None:
        call, data = self._new(Call, row), row.data
        call.nested = True
        self._calls.called(self._current, call, data.sub_call_id, data.name, data.arguments)

    def _nested_end(self, row: rows.NestedEnd) -> None:
        self._calls.nested_returned(self._current, self._new(Event, row), row.data)


# Bound methods would tie a reader to itself, and keep its trace until the next collection.
_HANDLERS: dict[type[rows.Row], Callable[[DshReader, Any], object]] = {
    rows.Header: DshReader._header,
    rows.Title: DshReader._title,
    rows.RequestContext: DshReader._request_context,
    rows.EndSeed: DshReader._end_seed,
    rows.TurnStart: lambda reader, row: reader._enter(row, row.data),
    rows.StepStart: lambda reader, row: reader._enter(row, row.data),
    rows.TurnEnd: DshReader._turn_end,
    rows.UserMessage: DshReader._user_message,
    rows.AssistantMessage: DshReader._assistant_message,
    rows.AssistantChunk: DshReader._assistant_chunk,
    rows.Attempt: DshReader._attempt,
    rows.RetryPlanned: DshReader._retry_planned,
    rows.RetryStarted: DshReader._retry_started,
    rows.CompactionEnd: DshReader._compaction_end,
    rows.ToolCall: DshReader._tool_call,
    rows.ToolResult: DshReader._tool_result,
    **dict.fromkeys((rows.NestedStart, rows.OldNestedStart), DshReader._nested_start),
    **dict.fromkeys((rows.NestedEnd, rows.OldNestedEnd), DshReader._nested_end),
    rows.JobSettled: lambda reader, row: reader._calls.jobs.settled(row.data),
    rows.ApprovalAsked: lambda reader, row: reader._calls.approval_asked(row.data),
    rows.ApprovalDecided: lambda reader, row: reader._calls.approval_decided(row.data),
    rows.HookResult: lambda reader, row: reader._calls.hook_ran(row.data),
    rows.ChildNamed: lambda reader, row: reader._calls.child_named(row.data.child_id or ""),
}
