"""The little that a turn's diagnosis needs to know of the turns before it."""

from collections.abc import Iterator

from msgspec import Struct

from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call, CheckKind, Digest, Ending, Event, Turn


class History(Struct, frozen=True):
    # The last run of each kind of check.
    checks: dict[CheckKind, Call] = {}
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
        checks = self.checks | last_checks(turn.calls)
        if last_reply:
            return History(checks, poison, failed, turn.model, last_reply.input_tokens)
        poison, failed = self.poison or poison, self.failed_ending or failed
        return History(checks, poison, failed, self.model, self.input_tokens)


def last_checks(calls: list[Call]) -> dict[CheckKind, Call]:
    found = {}
    for call in calls:
        if call.intent and call.status in ("ok", "failed", "overdue"):
            for check in call.checks:
                found[check.kind] = call
            if call.cause in CHECK_CAUSES:
                found[CHECK_CAUSES[call.cause]] = call
    return found


def _poisons(turn: Turn) -> Iterator[Event]:
    for call in turn.calls:
        if not call.nested and (call.status == "pending" or call.cause == "empty-tool-call"):
            yield call
    yield from turn.unsendable
