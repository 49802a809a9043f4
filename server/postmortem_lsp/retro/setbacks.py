"""Each finding of a session, with whatever made it good, even in a later turn."""

from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.diagnosis.recovery.later import Later
from postmortem_lsp.diagnosis.recovery.remedies import remedy
from postmortem_lsp.retro.statements import Place, Spot
from postmortem_lsp.trace import Call, Turn


class Setback(Struct, frozen=True, eq=False):
    turn: Turn
    finding: Finding
    fix: Spot | None

    @property
    def last(self) -> Spot:
        return Spot(self.turn, self.finding.events[-1])

    @property
    def place(self) -> Place:
        return self.last.place

    @property
    def is_harmless(self) -> bool:
        return self.finding.resolution is not None and self.finding.resolution.how == "harmless"

    @property
    def is_open(self) -> bool:
        return self.finding.resolution is None and self.fix is None


def setbacks_in(reports: list[Report]) -> list[Setback]:
    """By turn. Within one, the recovered come first, and the one to fix first comes last."""
    later, turns = Later(), dict[Call, Turn]()
    next_reply: Spot | None = None
    found = []
    left = sum(bool(report.findings) for report in reports)
    for report in reversed(reports):
        turn = report.turn
        for finding in report.findings:
            call = _later_fix(finding, later)
            went_on = next_reply if finding.code in ("turn_failed", "model_retry") else None
            found.append(Setback(turn, finding, Spot(turns[call], call) if call else went_on))
        for finding in reversed(report.recovered):
            by = finding.resolution.by if finding.resolution else None
            found.append(Setback(turn, finding, Spot(turn, by) if by else None))
        left -= bool(report.findings)
        for call in reversed(turn.calls) if left else ():
            later.add(call, call)
            turns[call] = turn
        if turn.replies and not any(each.code == "turn_failed" for each in report.findings):
            next_reply = Spot(turn, turn.replies[0])
    return found[::-1]


def _later_fix(finding: Finding, later: Later) -> Call | None:
    """Only the same goal counts: a later turn is often about something else."""
    origin = finding.origin
    failed = (origin.related if origin.name == "unsupported-claim" else origin.events)[-1]
    if not isinstance(failed, Call) or not failed.cause:
        return None
    is_inline = failed.command is not None and failed.command.purpose == "inline"
    if failed.only_looks or is_inline or not (failed.command or failed.files):
        return later.first(("same", failed.key)) if failed.key is not None else None
    resolution = remedy(failed, failed.cause, later, is_mending=False)
    by = resolution.by if resolution and resolution.how == "fixed" else None
    return by if isinstance(by, Call) else None
