"""What diagnosis gives. It points into the trace, and so has no place for log text."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.diagnosis.causes.cause import Cause, FindingCode
from postmortem_lsp.trace import Call, Event, Session, Turn

Severity = Literal["error", "warning"]
Decision = Literal["detected", "clean", "cancelled", "inconclusive"]


class Resolution(Struct, frozen=True):
    how: Literal["fixed", "worked-around", "harmless"]
    by: Event | None = None


class Finding(Struct, kw_only=True, eq=False):
    # The name of its entry in the catalogue.
    name: str
    # The steps at fault, in order. The last has the latest facts.
    events: tuple[Event, ...]
    # Other steps that are evidence for it, perhaps of earlier turns.
    related: tuple[Event, ...] = ()
    severity: Severity = "error"
    resolution: Resolution | None = None
    # A later check of the same kind that passed, but of too little to clear this one.
    passed_in_part: Call | None = None
    # The subagent's own finding, if this one only passes it on.
    source: "ChildFinding | None" = None

    @property
    def entry(self) -> Cause:
        return CAUSES[self.name]

    @property
    def cause(self) -> str:
        return self.entry.refines or self.name

    @property
    def code(self) -> FindingCode:
        if self.source:
            return "tool_error"
        return self.entry.codes[0 if isinstance(self.events[0], Call) else -1]

    @property
    def step(self) -> int:
        return max(1, self.events[0].step)

    @property
    def origin(self) -> "Finding":
        """The finding in the log where it happened."""
        return self.source.finding.origin if self.source else self

    def places(self) -> Iterator[tuple[int, int | None]]:
        for event in (*self.events, *self.related):
            yield from event.places()
            if isinstance(event, Call):
                for origin in event.origins:
                    yield from origin.places()


class ChildFinding(Struct, frozen=True):
    session: Session
    finding: Finding


class Report(Struct, kw_only=True, eq=False):
    session: Session
    # A session without turns has one report, on an empty turn 0.
    turn: Turn
    # What was still wrong at the end, with the one to fix first in front.
    findings: list[Finding]
    recovered: list[Finding]
    # The turn has no ending, and may still be running.
    is_live: bool
    is_torn: bool

    @property
    def decision(self) -> Decision:
        if self.findings:
            return "detected"
        if self.turn.ending is None:
            return "inconclusive"
        return "cancelled" if self.turn.ending.outcome == "cancelled" else "clean"

    @property
    def source_seq(self) -> int:
        return max(0, self.turn.seq or 0)

    @property
    def state(self) -> Literal["completed", "cancelled", "failed", "open", "unfinished"]:
        if self.turn.ending:
            return self.turn.ending.outcome
        return "open" if self.is_live else "unfinished"

    @property
    def can_be_repaired(self) -> bool:
        return bool(self.findings) and not self.is_live
