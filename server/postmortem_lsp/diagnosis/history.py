"""The little that a turn's diagnosis needs to know of the turns before it."""

from collections.abc import Iterator

from msgspec import Struct

from postmortem_lsp.diagnosis.last_checks import EarlierChecks
from postmortem_lsp.trace import Digest, Ending, Event, Turn


class History(Struct, frozen=True):
    checks: EarlierChecks | None = None
    # Since the model last answered: the first event that a provider can choke on, and the first
    # turn that failed.
    poison: Event | None = None
    failed_ending: Ending | None = None
    # As of the model's last answer.
    model: Digest | None = None
    input_tokens: int = 0

    def after(self, turn: Turn) -> "History":
        last_reply = turn.replies[-1] if turn.replies else None
        since = last_reply.line if last_reply else 0
        poison = next((event for event in _poisons(turn) if event.line >= since), None)
        failed = turn.ending if turn.ending and turn.ending.outcome == "failed" else None
        checks = EarlierChecks(turn, self.checks)
        if last_reply:
            return History(checks, poison, failed, turn.model, last_reply.input_tokens)
        poison, failed = self.poison or poison, self.failed_ending or failed
        return History(checks, poison, failed, self.model, self.input_tokens)


def _poisons(turn: Turn) -> Iterator[Event]:
    for call in turn.calls_as_read:
        if not call.nested and (call.status == "pending" or call.cause == "empty-tool-call"):
            yield call
    yield from turn.unsendable
