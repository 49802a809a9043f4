"""Calls that failed, with the repeats of one failure as one finding."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from postmortem_lsp.diagnosis.case import Case, Failure
from postmortem_lsp.diagnosis.finding import Finding, Severity

# These say nothing of the call that they happened to hit.
_OF_THE_SESSION = (
    *("runtime-killed", "call-aborted", "sandbox-unavailable", "empty-tool-call"),
    *("web-provider-failed", "needless-escalation", "approval-unavailable"),
)


def find(case: Case) -> Iterator[Finding]:
    repeats: defaultdict[Hashable, list[Failure]] = defaultdict(list)
    for failure in case.failures:
        how = failure.resolution and failure.resolution.how
        repeats[failure.cause, how, failure.source is None, _goal(failure)].append(failure)
    for failures in repeats.values():
        last = failures[-1]
        yield Finding(
            name="outcome-unknown"
            if last.cause == "runtime-killed" and not last.source
            else last.cause,
            events=tuple(dict.fromkeys(failure.call for failure in failures)),
            severity=_severity(last),
            resolution=last.resolution,
            passed_in_part=last.passed_in_part,
            source=last.source,
        )


def _goal(failure: Failure) -> Hashable:
    call = failure.attempt
    if failure.cause in _OF_THE_SESSION:
        return None
    if call.failed:
        check = call.failed[-1]
        return check.kind, check.family, check.program if check.kind == "lint" else None
    if call.command and call.command.purpose not in ("look", "change"):
        return call.command.goals[-1:]
    launch = call.origins[0] if call.ends_child and call.origins else call
    return tuple(file.name for file in call.files) or launch.tool_key


def _severity(failure: Failure) -> Severity:
    if failure.source:
        return failure.source.finding.severity
    is_unproven = failure.call.status == "overdue" or failure.passed_in_part
    return "warning" if failure.is_minor or is_unproven else "error"
