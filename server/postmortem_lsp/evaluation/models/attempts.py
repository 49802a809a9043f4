"""Asking each model about each case, through one pool that stops at the first HTTP 429."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from threading import Event
from typing import Literal

from postmortem_lsp.evaluation.annotations import Source
from postmortem_lsp.evaluation.models.cases import Case
from postmortem_lsp.model.client import ask
from postmortem_lsp.model.endpoint import Endpoint
from postmortem_lsp.model.failure import ModelError
from postmortem_lsp.model.review import checked_review, review_question
from postmortem_lsp.outputs.records import ModelReview, Record


class Attempt(Record, kw_only=True):
    model: str
    record_id: str
    reference_source: Source
    duration_ms: float
    status: Literal["accepted", "invalid_output", "timed_out", "failed", "skipped"]
    failure_code: str | None = None
    review: ModelReview | None = None
    primary_issue_match: bool | None = None
    evidence_step_match: bool | None = None
    actionability_match: bool | None = None


Progress = Callable[[Attempt], None]


def attempt_all(
    cases: list[Case], endpoints: list[Endpoint], workers: int, seconds: float, progress: Progress
) -> list[Attempt]:
    """Case by case, so that a limit which strikes midway costs every model the same cases."""
    # Otherwise the first model's latency would hold the import. `ask` says if it is missing.
    with suppress(ImportError):
        import_module("openai")
    breaker = Event()

    def attempt(work: tuple[Case, Endpoint]) -> Attempt:
        case, endpoint = work
        made = Attempt(
            model=endpoint.model,
            record_id=case.record.id,
            reference_source=case.reference.source,
            duration_ms=0,
            status="skipped",
        )
        if breaker.is_set():
            made.failure_code = "rate_limited"
        else:
            _make(made, case, endpoint, seconds)
        if made.failure_code == "rate_limited":
            breaker.set()
        progress(made)
        return made

    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(attempt, [(case, each) for case in cases for each in endpoints]))


def _make(attempt: Attempt, case: Case, endpoint: Endpoint, seconds: float) -> None:
    question = review_question(case.report)
    started = time.perf_counter()
    try:
        try:
            text = ask(endpoint, question, seconds)
        finally:
            attempt.duration_ms = round(1000 * (time.perf_counter() - started), 1)
        _accept(attempt, checked_review(text, case.report), case)
    except ModelError as error:
        if error.kind == "not_set_up":
            raise
        if error.kind == "invalid_output" or error.kind == "timed_out":
            attempt.status = error.kind
        else:
            code = f"http_{error.status}" if error.kind == "http_error" else error.kind
            attempt.status, attempt.failure_code = "failed", code


def _accept(attempt: Attempt, review: ModelReview, case: Case) -> None:
    reference = case.reference
    attempt.status, attempt.review = "accepted", review
    # A model can only pick among the findings, so it is not marked on what they lack.
    if any(finding.code == reference.primary_issue for finding in case.report.findings):
        attempt.primary_issue_match = review.finding_code == reference.primary_issue
        attempt.evidence_step_match = review.evidence_steps == reference.evidence_steps
    if reference.actionability:
        attempt.actionability_match = review.actionability == reference.actionability
