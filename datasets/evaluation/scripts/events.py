"""The events of one DSH turn, without any text."""

import json
from typing import Any, Self


class Turn:
    """`version` is DSH's log format: 4 moved the error flag from a block to the message."""

    def __init__(self, number: int = 1, version: int = 4) -> None:
        self.number, self.version = number, version
        self.events: list[dict[str, Any]] = []
        self.step = 0
        self.event("turn/start")

    def event(self, kind: str, /, **data: Any) -> Self:
        event = {"type": kind, "seq": len(self.events), "data": {"turn": self.number} | data}
        self.events.append(event)
        return self

    def ask(self, name: str, call_id: str | None = None, **arguments: str) -> Self:
        """A call in a new step, without its result."""
        self.step += 1
        self.call_id = f"call-{self.step}" if call_id is None else call_id
        given = {"arguments": json.dumps(arguments)} if arguments else {}
        return self.event("tool/call", step=self.step, callId=self.call_id, name=name, **given)

    def answer(self, error: str | bool = False) -> Self:
        """`error` is a code, or True for an error without one."""
        flag: dict[str, Any] = {"isError": bool(error)}
        if self.version < 4:
            flag = {"content": [{"type": "tool-result"} | flag]}
        message = {"source": {"kind": "tool", "callId": self.call_id}} | flag
        code = {"error": {"code": error}} if isinstance(error, str) else {}
        return self.event("tool/result", step=self.step, message=message, **code)

    def read(self, path: str, error: str | bool = False) -> Self:
        return self.ask("read", file_path=path).answer(error)

    def edit(self, path: str, error: str | bool = False, old: str = "a") -> Self:
        return self.ask("edit", file_path=path, old_string=old, new_string="z").answer(error)

    def retry(self, code: str, delay_ms: float = 500, *, started: bool = False) -> Self:
        self.step += 1
        planned = {"mode": "normal", "maxRetries": 5, "delayMs": delay_ms}
        self.event("llm/retry", step=self.step, retry=1, failure={"code": code}, **planned)
        return self.event("llm/retry-started", step=self.step, retry=1) if started else self

    def end(self, kind: str = "completed", **reason: Any) -> Self:
        return self.event("turn/end", reason={"kind": kind} | reason)

    def fail(self, code: str) -> Self:
        return self.end("error", error={"code": code})

    def cancel(self, by: str = "user") -> Self:
        return self.end("aborted", reason={"kind": by})

    def swap_last_two(self) -> Self:
        self.events[-2:] = reversed(self.events[-2:])
        return self

    def lose(self, index: int) -> Self:
        del self.events[index]
        return self
