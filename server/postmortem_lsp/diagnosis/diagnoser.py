"""From a trace to a report on each of its turns."""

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

    def __init__(
        self, session: Session, *, is_live: bool, torn_line: int | None, children: ChildReports
    ) -> None:
        self.turns = list(session.turns) or [Turn(line=0, number=0)]
        self._session = session
        self._is_live = is_live
        self._torn_line = torn_line
        self._children = children
        self._histories = [History()]
        self._reports: dict[int, Report] = {}

    def report(self, index: int) -> Report:
        if index not in self._reports:
            self._reports[index] = self._diagnose(index)
        return self._reports[index]

    def _diagnose(self, index: int) -> Report:
        turn, is_last = self.turns[index], index == len(self.turns) - 1
        while (known := len(self._histories)) <= index:
            self._histories.append(self._histories[-1].after(self.turns[known - 1]))
        case = Case(
            turn=turn,
            history=self._histories[index],
            is_live=self._is_live and is_last and turn.ending is None,
            failures=failures_in(turn, self._children),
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
        found += turn.damage
        # A half-written last record is ordinary while the agent writes.
        if is_last and self._torn_line and not self._is_live:
            found.append(Damage(line=self._torn_line, step=turn.step, cause="torn-log"))
        return found
