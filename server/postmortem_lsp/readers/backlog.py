"""Judging a command is most of the work of reading, and most turns are never asked about.

So a command waits in its turn's backlog, with its output, for as long as there is room for that.
"""

from collections.abc import Callable

from msgspec import Struct

from postmortem_lsp.signals.runs import judge_run
from postmortem_lsp.trace import Call, Command, Turn

# A reader's own second look at a call that has been judged. An errand that exits 0 gets none.
Review = Callable[[Call, str], None]

# Room comes with each command, so memory grows with the number of calls and not with their text.
_ROOM_PER_COMMAND = 3000
_FIRST_ROOM = 100_000
# An output that is longer takes longer to decode than to judge, and would use up the room of many.
_LONGEST_OUTPUT = 30_000


class _Run(Struct, gc=False):
    output: str
    exit_code: int | None
    cause: str | None
    review: Review | None

    def __call__(self, call: Call) -> None:
        judge_run(call, self.output, self.exit_code, self.cause)
        if self.review:
            self.review(call, self.output)

    def __repr__(self) -> str:
        return f"Run(exit_code={self.exit_code}, cause={self.cause!r})"


class Backlog:
    def __init__(self) -> None:
        self._room = _FIRST_ROOM

    def judge(
        self,
        turn: Turn,
        call: Call,
        output: str,
        exit_code: int | None,
        cause: str | None = None,
        review: Review | None = None,
    ) -> None:
        """As `judge_run`, for a call that the reader is done with. Until then it is "ok"."""
        self._room += _ROOM_PER_COMMAND
        call.status, call.exit_code = "ok", exit_code
        size = len(output)
        if (line := call.intent) and not isinstance(line, Command):
            if line.is_errand and exit_code == 0 and not cause:
                return
            size += line.size
        run = _Run(output, exit_code, cause, review)
        if size > self._room or size > _LONGEST_OUTPUT:
            run(call)
        else:
            self._room -= size
            turn.backlog[call] = run
