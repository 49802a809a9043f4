"""A trace as it stood at one time, for telling later which of its turns a reader has changed.

It copies every field, and so needs no word from the reader on what it did.
"""

from msgspec.structs import astuple

from postmortem_lsp.trace import Session, Turn


class Snapshot:
    def __init__(self, session: Session) -> None:
        self._damage = list(map(astuple, session.damage))
        self._turns = list(map(_state_of, session.turns))

    def turns_shared_with(self, other: "Snapshot") -> int:
        """How many come before the first change."""
        if self._damage != other._damage:
            return 0
        pairs = enumerate(zip(self._turns, other._turns, strict=False))
        shorter = min(len(self._turns), len(other._turns))
        return next((index for index, (one, two) in pairs if one != two), shorter)


def _state_of(turn: Turn) -> object:
    events = [turn, *turn.prompts, *turn.calls, *turn.replies, *turn.failed_requests]
    events += (*turn.compactions, *turn.damage, *turn.unsendable)
    for request in turn.failed_requests:
        events += filter(None, [request.retry])
    if turn.ending:
        events.append(turn.ending)
    return events, list(map(astuple, events))
