"""The last run of each kind of check, in one turn or in all so far."""

from functools import cached_property

from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call, CheckKind, Turn


def last_checks(calls: list[Call]) -> dict[CheckKind, Call]:
    found = {}
    for call in calls:
        if call.intent and call.status in ("ok", "failed", "overdue"):
            for check in call.checks:
                found[check.kind] = call
            if call.cause in CHECK_CAUSES:
                found[CHECK_CAUSES[call.cause]] = call
    return found


class EarlierChecks:
    """Those up to the end of `turn`. It judges earlier turns only as far back as it must."""

    def __init__(self, turn: Turn, before: "EarlierChecks | None") -> None:
        self._turn, self._before = turn, before
        self.has_backlog: bool = bool(turn.backlog or (before and before.has_backlog))

    def last(self, kind: CheckKind) -> Call | None:
        without = []
        checks: EarlierChecks | None = self
        while checks and kind not in checks._known:
            without.append(checks)
            checks = checks._before
        found = checks._known[kind] if checks else None
        for each in without:
            each._known[kind] = found
        return found

    @cached_property
    def _known(self) -> dict[CheckKind, Call | None]:
        return dict(last_checks(self._turn.calls))
