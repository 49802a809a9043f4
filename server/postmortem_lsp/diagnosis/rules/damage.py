"""Places where the log could not be understood, so that it is never called clean."""

from collections import defaultdict
from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding, Severity
from postmortem_lsp.trace import Damage


def find(case: Case) -> Iterator[Finding]:
    by_cause: defaultdict[str, list[Damage]] = defaultdict(list)
    for damage in case.damage:
        by_cause[damage.cause or "damaged-log"].append(damage)
    for name, places in by_cause.items():
        severity: Severity = "warning" if name == "torn-log" else "error"
        yield Finding(name=name, events=(*places,), severity=severity)
