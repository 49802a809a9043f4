"""Asking for rights over and over after being refused."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding

_REFUSED_REQUESTS = ("approval-rejected", "approval-unavailable", "needless-escalation")
_LEAST_REQUESTS = 3


def find(case: Case) -> Iterator[Finding]:
    refused = [
        failure.call
        for failure in case.failures
        if failure.cause in _REFUSED_REQUESTS and not (failure.resolution or failure.source)
    ]
    if len({call.step for call in refused}) >= _LEAST_REQUESTS:
        yield Finding(name="permission-loop", events=tuple(refused))
