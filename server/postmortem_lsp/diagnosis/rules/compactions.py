"""Attempts to shorten the history that failed."""

from collections.abc import Iterator
from itertools import groupby

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding, Resolution, Severity


def find(case: Case) -> Iterator[Finding]:
    runs = [(*run,) for _, run in groupby(case.turn.compactions, key=lambda each: not each.cause)]
    severity: Severity = "error" if case.outcome == "failed" else "warning"
    for index, run in enumerate(runs):
        if not run[0].cause:
            continue
        resolution = None
        if index + 1 < len(runs):
            resolution = Resolution("fixed", runs[index + 1][0])
        elif len(run) == 1 and case.outcome != "failed":
            resolution = Resolution("harmless")
        yield Finding(
            name="compaction-failed", events=run, severity=severity, resolution=resolution
        )
