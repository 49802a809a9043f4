"""Calls that a turn ended without answering."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding


def find(case: Case) -> Iterator[Finding]:
    unanswered = tuple(call for call in case.turn.calls if call.status == "pending")
    if unanswered and case.outcome in ("completed", "failed"):
        yield Finding(name="missing-result", events=unanswered, severity="warning")
