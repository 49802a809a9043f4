"""A whole run: the preflight, the other cases, and a summary for each model."""

from datetime import UTC, datetime
from math import ceil
from typing import Literal

from postmortem_lsp.evaluation.annotations import AnnotationResult
from postmortem_lsp.evaluation.corpus import Split
from postmortem_lsp.evaluation.models.attempts import Attempt, Progress, attempt_all
from postmortem_lsp.evaluation.models.cases import Case, cases_for
from postmortem_lsp.evaluation.models.settings import RunSettings
from postmortem_lsp.evaluation.rates import rate
from postmortem_lsp.evaluation.records import Origin
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.records import Record

_REFERENCE_STATUS = Phrase(
    "labels: {labels}. Accuracy is agreement with them, and says nothing of task success",
    "标签：{labels}。准确率指与这些标签的一致程度，不代表任务成功率",
)


class Summary(Record, kw_only=True):
    """From `referencedCases` on, only accepted answers count."""

    model: str
    attempts: int
    skipped: int
    accepted: int
    valid_output_rate: float
    referenced_cases: int
    primary_issue_accuracy: float | None = None
    evidence_step_accuracy: float | None = None
    actionability_accuracy: float | None = None
    p50_latency_ms: float | None = None
    p95_latency_ms: float | None = None


class SourceRecord(Record):
    id: str
    origin: Origin


class Comparison(Record, kw_only=True):
    """How each model reviewed the same reports."""

    schema_version: Literal["1"]
    generated_at: str
    reference_status: str
    split: Split
    source_records: list[SourceRecord]
    models: list[str]
    eligible_models: list[str]
    preflight: list[Summary] | None = None
    concurrency: int
    timeout_ms: int
    summaries: list[Summary]
    records: list[Attempt]


def compare_models(
    settings: RunSettings,
    annotations: AnnotationResult | None,
    progress: Progress,
    language: Language = "en",
) -> Comparison:
    cases = cases_for(settings, annotations.references if annotations else [])
    models, seconds = [each.model for each in settings.endpoints], settings.timeout_ms / 1000
    first, others = (cases[:1], cases[1:]) if settings.preflight else ([], cases)
    preflight = attempt_all(first, settings.endpoints, 1, seconds, progress)
    turned_away = {attempt.model for attempt in preflight if attempt.status != "accepted"}
    eligible = [each for each in settings.endpoints if each.model not in turned_away]
    attempts = preflight + attempt_all(others, eligible, settings.concurrency, seconds, progress)
    return Comparison(
        schema_version="1",
        generated_at=datetime.now(UTC).isoformat(timespec="seconds"),
        reference_status=_REFERENCE_STATUS.say(language, labels=_labels(cases, annotations)),
        split=settings.split,
        source_records=[SourceRecord(case.record.id, case.record.origin) for case in cases],
        models=models,
        eligible_models=[each.model for each in eligible],
        preflight=[summary_of(model, preflight) for model in models] if preflight else None,
        concurrency=settings.concurrency,
        timeout_ms=settings.timeout_ms,
        summaries=[summary_of(model, attempts) for model in models],
        records=attempts,
    )


def summary_of(model: str, attempts: list[Attempt]) -> Summary:
    own = [attempt for attempt in attempts if attempt.model == model]
    made = [attempt for attempt in own if attempt.status != "skipped"]
    accepted = [attempt for attempt in made if attempt.status == "accepted"]
    latencies = sorted(attempt.duration_ms for attempt in accepted)
    return Summary(
        model=model,
        attempts=len(made),
        skipped=len(own) - len(made),
        accepted=len(accepted),
        valid_output_rate=len(accepted) / max(1, len(made)),
        referenced_cases=sum(attempt.primary_issue_match is not None for attempt in accepted),
        primary_issue_accuracy=rate(attempt.primary_issue_match for attempt in accepted),
        evidence_step_accuracy=rate(attempt.evidence_step_match for attempt in accepted),
        actionability_accuracy=rate(attempt.actionability_match for attempt in accepted),
        p50_latency_ms=_nearest_rank(latencies, 50),
        p95_latency_ms=_nearest_rank(latencies, 95),
    )


def _nearest_rank(ordered: list[float], percent: int) -> float | None:
    return ordered[ceil(len(ordered) * percent / 100) - 1] if ordered else None


def _labels(cases: list[Case], annotations: AnnotationResult | None) -> str:
    status = annotations.label_status if annotations else None
    reviewed = f"{status} annotations" if status else "annotations"
    kinds = {
        case.record.expected.label_status if case.reference.source == "seed" else reviewed
        for case in cases
    }
    return ", ".join(sorted(kinds))
