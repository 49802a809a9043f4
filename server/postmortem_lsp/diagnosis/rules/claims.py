"""A last reply that reports a success which the last check contradicts."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.diagnosis.history import last_checks
from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call, CheckKind, Reply


def find(case: Case) -> Iterator[Finding]:
    reply = case.turn.replies[-1] if case.turn.replies else None
    if reply and reply.claims and (against := tuple(dict.fromkeys(_contradictions(case, reply)))):
        yield Finding(name="unsupported-claim", events=(reply,), related=against)


def _contradictions(case: Case, reply: Reply) -> Iterator[Call]:
    checks = last_checks(case.turn.calls)
    for failure in case.failures:
        if failure.resolution or failure.passed_in_part or failure.call.line > reply.line:
            continue
        attempt = failure.attempt
        kinds = {check.kind for check in attempt.failed}
        is_last = failure.source or any(checks.get(kind) is attempt for kind in kinds)
        if failure.cause in CHECK_CAUSES:
            kinds.add(CHECK_CAUSES[failure.cause])
        if is_last and any(_is_claimed(kind, failure.cause, reply) for kind in kinds):
            yield failure.call
    if any(call.ends_child for call in case.turn.calls):
        return
    for kind, call in case.history.checks.items():
        if (
            kind in reply.claims
            and kind not in checks
            and CHECK_CAUSES.get(call.cause or "") == kind
        ):
            yield call


def _is_claimed(kind: CheckKind, cause: str, reply: Reply) -> bool:
    """A plain "it is fixed" is contradicted only by a verdict on the code, not by an obstacle."""
    is_verdict = cause in ("test-failure", "build-failure")
    return kind in reply.claims or (is_verdict and "fixed" in reply.claims)
