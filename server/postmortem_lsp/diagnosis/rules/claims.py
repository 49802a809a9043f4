"""A last reply that reports a success which the last check contradicts."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.diagnosis.last_checks import last_checks
from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call, Reply


def find(case: Case) -> Iterator[Finding]:
    reply = case.turn.replies[-1] if case.turn.replies else None
    if reply and reply.wording and (failed := list(_failed_checks(case, reply))):
        claims = reply.wording.claims()
        if against := {call: None for call, refuted in failed if refuted & claims}:
            yield Finding(name="unsupported-claim", events=(reply,), related=tuple(against))


def _failed_checks(case: Case, reply: Reply) -> Iterator[tuple[Call, set[str]]]:
    """Each failed check that is the last of its kind, with the claims that it refutes."""
    checks = last_checks(case.turn.calls)
    for failure in case.failures:
        if failure.resolution or failure.passed_in_part or failure.call.line > reply.line:
            continue
        attempt = failure.attempt
        kinds = {check.kind for check in attempt.failed}
        if kinds and (failure.source or any(checks.get(kind) is attempt for kind in kinds)):
            refuted: set[str] = {*kinds, CHECK_CAUSES.get(failure.cause, "")}
            # A plain "it is fixed" is refuted only by a verdict on the code, not by an obstacle.
            if failure.cause in ("test-failure", "build-failure"):
                refuted.add("fixed")
            yield failure.call, refuted
    earlier = case.history.checks
    if earlier is None or any(call.ends_child for call in case.turn.calls):
        return
    unchecked = [kind for kind in CHECK_CAUSES.values() if kind not in checks]
    if unchecked and earlier.has_backlog and reply.wording:
        # Reading one reply is quicker than judging the turns before it.
        claims = reply.wording.claims()
        unchecked = [kind for kind in unchecked if kind in claims]
    lasts = [(call, kind) for kind in unchecked if (call := earlier.last(kind))]
    for call, kind in sorted(lasts, key=lambda last: last[0].line):
        if CHECK_CAUSES.get(call.cause or "") == kind:
            yield call, {kind}
