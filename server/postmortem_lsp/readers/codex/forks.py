"""Where the history that a fork copied from its parent ends. Codex marks no such place."""

from postmortem_lsp.readers.codex import names, rows
from postmortem_lsp.trace import Timestamp, milliseconds

# Copied rows are stamped with the time of copying, so they come in one burst.
_COPYING_MS = 1000


class Inheritance:
    """Asked about each row after the header of a fork, until it finds the fork's own."""

    def __init__(self, header: rows.Meta, timestamp: Timestamp, *, has_copy: bool) -> None:
        self._forked = _time_in(header.id)
        self._first_ordinal = header.subagent_history_start_ordinal
        self._time = milliseconds(timestamp)
        self._has_copy = has_copy
        self._in_copied_turn = False

    def ends_at(self, row: rows.Row, timestamp: Timestamp) -> bool:
        payload = row.payload
        if isinstance(payload, rows.Meta):
            self._has_copy = True
        elif isinstance(payload, rows.TurnComplete | rows.TurnAborted):
            self._in_copied_turn = False
        elif isinstance(payload, rows.TurnStarted):
            self._in_copied_turn = True
            started = _time_in(payload.turn_id)
            if started is not None and self._forked is not None:
                return started >= self._forked
            return self._is_past_copy(row, timestamp)
        elif isinstance(payload, rows.Message | rows.UserMessage) and not self._in_copied_turn:
            return self._has_copy and self._is_past_copy(row, timestamp)
        return False

    def _is_past_copy(self, row: rows.Row, timestamp: Timestamp) -> bool:
        if isinstance(self._first_ordinal, int) and isinstance(row.ordinal, int):
            return row.ordinal >= self._first_ordinal
        time = milliseconds(timestamp)
        if not self._has_copy or time is None or self._time is None:
            return True
        return time - self._time > _COPYING_MS


def _time_in(identifier: object) -> int | None:
    """A version 7 UUID starts with the millisecond in which it was made."""
    if isinstance(identifier, str) and names.SESSION_ID.fullmatch(identifier):
        return int(identifier[:13].replace("-", ""), 16) if identifier[14] == "7" else None
    return None
