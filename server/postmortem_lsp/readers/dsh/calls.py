"""Pairing DSH's calls with their results, approvals, hooks and subagents."""

from collections import defaultdict, deque
from typing import Any

from msgspec import Struct

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.dsh import markers, names, rows, tools
from postmortem_lsp.readers.dsh.jobs import DshJobs
from postmortem_lsp.signals.digests import shareable_id
from postmortem_lsp.trace import Call, Event, Turn

_REFUSALS = {
    "rejected": "approval-rejected",
    "unavailable": "approval-unavailable",
    "cancelled": "call-aborted",
}


class _Open(Struct, gc=False):
    """A call that awaits its result."""

    call: Call
    id: str
    arguments: dict[str, Any]
    refusal: str | None = None
    last_nested: Call | None = None


class _Result(Struct, gc=False):
    event: Event
    text: str
    is_error: bool
    code: str | None


class Calls:
    def __init__(self) -> None:
        self.jobs = DshJobs()
        # By id. Calls whose id was lost all wait under the same key, and pair up in order.
        self._open: defaultdict[str, deque[_Open]] = defaultdict(deque)
        self._answered: dict[str, _Open] = {}
        self._early: defaultdict[str, deque[tuple[Call, _Result]]] = defaultdict(deque)
        # The model's last message has the name and arguments, should a call's row lack them.
        self._blocks: list[rows.Block] = []
        self._blocks_line = 0
        self._parts: dict[str, int] | None = None
        self._asked: dict[str | None, _Open] = {}
        self._latest: _Open | None = None
        self._hook_refused = False

    def start_turn(self) -> None:
        for waiting in (self._open, self._answered, self._early, self._asked):
            waiting.clear()
        self.announced([], 0)
        self._latest, self._hook_refused = None, False

    def announced(self, blocks: list[rows.Block], line: int) -> None:
        self._blocks, self._blocks_line, self._parts = blocks, line, None

    def called(self, turn: Turn, call: Call, call_id: str, name: str | None, raw: object) -> None:
        key = _key(call_id, call.step)
        opened = self._describe(call, call_id, name, raw)
        self.jobs.shell_called(call)
        if early := self._early.get(key):
            stand_in, result = early.popleft()
            index = next(
                i
                for i in reversed(range(len(turn.calls_as_read)))
                if turn.calls_as_read[i] is stand_in
            )
            turn.calls_as_read[index] = call
            self._judge(turn, opened, result)
            return
        turn.calls_as_read.append(call)
        self._open[key].append(opened)
        if not call.nested:
            self._latest = opened

    def returned(self, turn: Turn, event: Event, data: rows.MessageData) -> None:
        message = data.message or data
        content = message.content
        inner = content[0] if content and not isinstance(content, str) else rows.Block()
        named = message.source.call_id or message.tool_call_id or inner.tool_call_id or data.call_id
        call_id = (named or "").strip()
        is_error = bool(message.is_error or inner.is_error or data.is_error)
        result = _Result(event, rows.text_in(content), is_error, _code_of(data.error))
        key = _key(call_id, event.step)
        opened = self._take(key)
        if opened is None:
            call = Call(line=event.line, step=event.step, seq=event.seq, timestamp=event.timestamp)
            opened = self._describe(call, call_id, None, None)
            turn.calls_as_read.append(call)
            if self._part_of(call_id) is None:
                self._early[key].append((call, result))
        self._judge(turn, opened, result)

    def nested_returned(self, turn: Turn, event: Event, data: rows.NestedData) -> None:
        key = _key(data.sub_call_id, event.step)
        if not self._open.get(key):
            call = Call(line=event.line, step=event.step, seq=event.seq, nested=True)
            self.called(turn, call, data.sub_call_id, data.name, data.arguments)
        if opened := self._take(key):
            text, code = rows.text_in(data.content), _code_of(data.error)
            self._judge(turn, opened, _Result(event, text, bool(data.is_error), code))
            if outer := self._open.get(data.parent_call_id):
                outer[0].last_nested = opened.call if data.is_error else None

    def approval_asked(self, data: rows.Notice) -> None:
        waiting = self._open.get(data.call_id or "")
        if opened := waiting[0] if waiting else self._latest:
            self._asked[data.id] = opened

    def approval_decided(self, data: rows.Notice) -> None:
        if opened := self._asked.pop(data.id, None):
            opened.refusal = _REFUSALS.get(data.outcome or "")

    def hook_ran(self, data: rows.Notice) -> None:
        if data.decision in ("block", "deny") and "Tool" in (data.point or ""):
            self._hook_refused = True

    def child_named(self, child: str) -> None:
        waiting = (opened.call for queue in self._open.values() for opened in queue)
        unnamed = [call for call in waiting if call.action == "delegate" and not call.child]
        # The event names no call. Among several, the child's prompt tells later which it was.
        if len(unnamed) == 1:
            unnamed[0].child = shareable_id(child, names.SESSION_ID)

    def _describe(self, call: Call, call_id: str, name: str | None, raw: object) -> _Open:
        name = (name or "").strip()
        if (not name or raw is None) and (part := self._part_of(call_id)) is not None:
            block = self._blocks[part]
            if not name and raw is None:
                call.line, call.part = self._blocks_line, part
            name, raw = name or (block.name or "").strip(), raw or block.arguments
        call.id = shareable_id(call_id, names.CALL_ID) if call_id else ""
        return _Open(call, call_id, tools.describe(call, name, raw))

    def _part_of(self, call_id: str) -> int | None:
        """Which block of the model's last message asks for this call."""
        if self._parts is None:
            blocks = enumerate(self._blocks)
            self._parts = {b.id: part for part, b in blocks if b.type == "tool-call" and b.id}
        return self._parts.get(call_id)

    def _take(self, key: str) -> _Open | None:
        waiting = self._open.get(key)
        if not waiting:
            # A second writer can give a real result after a resume has made one up.
            return self._answered.pop(key, None)
        opened = waiting.popleft()
        if not waiting:
            del self._open[key]
        return opened

    def _judge(self, turn: Turn, opened: _Open, result: _Result) -> None:
        call = opened.call
        call.result = result.event
        facts.describe_output(call, result.text)
        if not result.is_error:
            call.cause, call.error_code, call.failed = None, None, ()
            self._judge_success(turn, opened, result.text)
        elif opened.last_nested and result.code in ("CODE_RUN_FAILED", None):
            call.status, opened.last_nested.origins = "relayed", (call,)
        else:
            refusal = opened.refusal
            if self._hook_refused and not refusal and not result.code:
                refusal, self._hook_refused = "hook-denied", False
            tools.judge_error(call, result.text, result.code, refusal)
            call.ends_child = call.cause == "subagent-failed"
            if call.cause == "runtime-killed":
                self._answered[opened.id] = opened

    def _judge_success(self, turn: Turn, opened: _Open, text: str) -> None:
        call = opened.call
        call.status = "ok"
        if call.action == "shell":
            self.jobs.shell_returned(turn, call, opened.id, text)
        elif call.tool == "job_output":
            self.jobs.polled(turn, call, facts.string_at(opened.arguments, "job_id"), text)
        elif call.tool == "job_kill":
            self.jobs.killed(facts.string_at(opened.arguments, "job_id"))
        elif call.action == "delegate":
            if job := markers.trailer_of(text).job:
                self.jobs.launched(job, turn, call)
            elif text.startswith("started subagent "):
                call.status = "background"
                child = text.removeprefix("started subagent ").partition("\n")[0].strip()
                call.child = shareable_id(child, names.SESSION_ID)
            else:
                call.ends_child = True


def _code_of(error: rows.Failure | None) -> str | None:
    return error.code if error else None


def _key(call_id: str, step: int) -> str:
    return call_id or f"\0{step}"
