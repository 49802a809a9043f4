"""The row being read, and the turn that it falls in."""

from typing import Any

from msgspec import Struct

from postmortem_lsp.trace import Call, Event, Turn


class Cursor(Struct):
    turn: Turn
    line: int = 0
    seq: int | None = None
    time: float | None = None

    def place(self) -> dict[str, Any]:
        return {"line": self.line, "step": self.turn.step, "seq": self.seq, "time": self.time}

    def event(self) -> Event:
        return Event(line=self.line, step=self.turn.step, seq=self.seq, time=self.time)

    def new_call(self) -> Call:
        call = Call(line=self.line, step=self.turn.step, seq=self.seq, time=self.time)
        self.turn.calls_as_read.append(call)
        return call
