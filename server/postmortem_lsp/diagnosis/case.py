"""All that a rule may look at."""

from msgspec import Struct

from postmortem_lsp.diagnosis.causes.families import NOT_ALLOWED
from postmortem_lsp.diagnosis.finding import ChildFinding, Resolution
from postmortem_lsp.diagnosis.history import History
from postmortem_lsp.trace import Call, Damage, Turn


class Failure(Struct, eq=False):
    """One failed call, or one failure of a subagent at the call that learns of it."""

    call: Call
    cause: str
    source: ChildFinding | None = None
    resolution: Resolution | None = None
    # A check of its kind passed later, but of too little to clear it.
    passed_in_part: Call | None = None

    @property
    def attempt(self) -> Call:
        """The call that went wrong, in whichever log."""
        event = self.source.finding.origin.events[-1] if self.source else None
        return event if isinstance(event, Call) else self.call

    @property
    def is_minor(self) -> bool:
        """A look or some bookkeeping that went wrong by itself, and not for being forbidden."""
        call = self.attempt
        is_bookkeeping = call.action in ("note", "poll") and not (call.command or call.ends_child)
        return (call.only_looks or is_bookkeeping) and self.cause not in NOT_ALLOWED


class Case(Struct, kw_only=True):
    turn: Turn
    history: History
    # The turn has no ending, and may still be running.
    is_live: bool
    failures: list[Failure]
    damage: list[Damage]

    @property
    def outcome(self) -> str | None:
        return self.turn.ending.outcome if self.turn.ending else None
