"""DSH numbers its events from 0 without gaps. A break shows lost rows or a second writer."""

from postmortem_lsp.readers.dsh.rows import Header, OtherRow, Row


class Sequence:
    def __init__(self) -> None:
        self._next = 0
        # False where rows of an unknown count came last: packed ones, or unreadable ones.
        self._is_exact = True
        # Events without a header are someone's selection, whose gaps mean nothing.
        self._is_whole_log = False

    def skip(self) -> None:
        self._is_exact = False

    def advance(self, row: Row) -> str | None:
        """The cause of the break at this row, if there is one."""
        seq, is_packed = row.seq, False
        if seq == self._next and self._is_exact and self._is_whole_log:
            self._next += 1
            return None
        if seq is None and isinstance(row, OtherRow):
            seq, is_packed = row.seq0, True
        if seq is None:
            self._is_whole_log |= isinstance(row, Header)
            self._is_exact &= isinstance(row, Header)
            return None
        if not self._is_whole_log:
            return None
        expected, was_exact = self._next, self._is_exact
        self._next, self._is_exact = seq + 1, not is_packed
        if seq < expected:
            return "overlapping-writers"
        return "lost-events" if seq > expected and was_exact else None
