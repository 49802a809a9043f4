"""The row being read, and the turn that it falls in."""

from typing import Any

from postmortem_lsp.trace import Call, Event, Timestamp, Turn


class Cursor:
    def __init__(self, turn: Turn) -> None:
        self.turn, self.line = turn, 0
        self.seq: int | None = None
        self.timestamp: Timestamp = None

    def place(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "step": self.turn.step,
            "seq": self.seq,
            "timestamp": self.timestamp,
        }

    def event(self) -> Event:
        return Event(line=self.line, step=self.turn.step, seq=self.seq, timestamp=self.timestamp)

    def new_call(self) -> Call:
        call = Call(line=self.line, step=self.turn.step, seq=self.seq, timestamp=self.timestamp)
        self.turn.calls_as_read.append(call)
        return call
