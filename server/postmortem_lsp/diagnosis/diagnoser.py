"""From a trace to a report on each of its turns."""

from msgspec import structs

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.diagnosis.history import History
from postmortem_lsp.diagnosis.ranking import ranked
from postmortem_lsp.diagnosis.recovery.sweep import ChildReports, failures_in
from postmortem_lsp.diagnosis.rules import (
    claims,
    compactions,
    damage,
    failed_calls,
    failed_endings,
    missing_results,
    no_progress,
    oscillation,
    permission_loops,
    provider_retries,
    quiet_endings,
    unchanged_retries,
)
from postmortem_lsp.diagnosis.snapshot import Snapshot
from postmortem_lsp.trace import Damage, Session, Turn

_RULES = (
    *(failed_calls, missing_results, unchanged_retries, oscillation, no_progress),
    *(permission_loops, claims, quiet_endings, failed_endings, provider_retries),
    *(compactions, damage),
)


class Diagnoser:
    """Diagnoses a session as it stands now, each turn once and only when asked.

    `is_live` says whether its agent may still be writing; `torn_line` is the line that the log
    ends in the middle of.
    """

    def __init__(self, session: Session, *, is_live: bool, torn_line: int | None) -> None:
        self.turns = list(session.turns) or [Turn(line=0, number=0)]
        self._session = session
        self._is_live = is_live
        self._torn_line = torn_line
        self._histories = [History()]
        self._with_children: set[int] = set()
        self._reports: dict[int, Report] = {}
        self._snapshot: Snapshot | None = None

    def snapshot(self) -> Snapshot:
        """Call this before the session changes, if another diagnoser is to take over."""
        self._snapshot = self._snapshot or Snapshot(self._session)
        return self._snapshot

    def take_over(self, earlier: "Diagnoser") -> None:
        """Keep its reports up to the first turn that changed, on which all later ones may rest."""
        shared = self.snapshot().turns_shared_with(earlier.snapshot())
        self._histories = earlier._histories[: shared + 1]
        self._reports = {
            index: report for index, report in earlier._reports.items() if index < shared
        }
        for index in (len(earlier.turns) - 1, len(self.turns) - 1):
            if index < shared and (earlier._is_unsettled(index) or self._is_unsettled(index)):
                self._reports.pop(index, None)
        # A subagent's log can change or appear while its parent's stays the same.
        for index in earlier._with_children:
            self._reports.pop(index, None)

    def report(self, index: int, children: ChildReports) -> Report:
        if index not in self._reports:
            self._reports[index] = self._diagnose(index, children)
        return self._reports[index]

    def _is_unsettled(self, index: int) -> bool:
        """Whether its report also rests on the clock, or on a line that is half written."""
        is_last = index == len(self.turns) - 1
        return is_last and (self.turns[index].ending is None or self._torn_line is not None)

    def _diagnose(self, index: int, children: ChildReports) -> Report:
        turn, is_last = self.turns[index], index == len(self.turns) - 1
        while (known := len(self._histories)) <= index:
            self._histories.append(self._histories[-1].after(self.turns[known - 1]))
        if any(call.ends_child for call in turn.calls):
            self._with_children.add(index)
        case = Case(
            turn=turn,
            history=self._histories[index],
            is_live=self._is_live and is_last and turn.ending is None,
            failures=failures_in(turn, children),
            damage=self._damage(index, is_last),
        )
        found = [finding for rule in _RULES for finding in rule.find(case)]
        recovered = [finding for finding in found if finding.resolution]
        return Report(
            session=self._session,
            turn=turn,
            findings=ranked([finding for finding in found if not finding.resolution], turn),
            recovered=sorted(recovered, key=lambda finding: finding.events[0].line),
            is_live=case.is_live,
            is_torn=is_last and self._torn_line is not None,
        )

    def _damage(self, index: int, is_last: bool) -> list[Damage]:
        turn = self.turns[index]
        found = [d for d in self._session.damage if index == 0 or d.cause == "unsupported-format"]
        # What was lost after the last row of the turn before may have been this one's start.
        if index and (before := self.turns[index - 1]).damage:
            lost = (each for each in before.damage if each.last_line > before.last_line)
            found += (structs.replace(each, step=0) for each in lost)
        found += turn.damage
        # A half-written last record is ordinary while the agent writes.
        if is_last and self._torn_line and not self._is_live:
            found.append(Damage(line=self._torn_line, step=turn.step, cause="torn-log"))
        return found
