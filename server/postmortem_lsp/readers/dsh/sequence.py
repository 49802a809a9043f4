"""DSH numbers its events from 0 without gaps. A break shows lost rows or a second writer."""

from math import inf

from postmortem_lsp.readers.dsh.rows import Header, OtherRow, Row


class Sequence:
    """The reader counts `due` up by itself for a row that has that number, as nearly all do."""

    def __init__(self) -> None:
        # None is due before a header. Events without one are a selection, whose gaps mean nothing.
        self.due: float = inf
        # What was due after the last rows of an unknown count: packed ones, or unreadable ones.
        self._in_doubt: float | None = None

    def skip(self) -> None:
        self._in_doubt = 0 if self.due == inf else self.due

    def leap(self, row: Row) -> str | None:
        """The cause of the break at a row that was not due, if there is one."""
        seq, due = row.seq, self.due
        if is_packed := seq is None and isinstance(row, OtherRow):
            seq = row.seq0
        if seq is None:
            if not isinstance(row, Header):
                self.skip()
            elif due == inf:
                self.due = 0
            return None
        if due == inf:
            return None
        was_exact = due != self._in_doubt
        self.due = seq + 1
        self._in_doubt = self.due if is_packed else None
        if seq < due:
            return "overlapping-writers"
        return "lost-events" if seq > due and was_exact else None
