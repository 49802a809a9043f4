"""A model's choice among a report's findings. The request is shareable; the answer only picks."""

from typing import Any, get_args

import msgspec
from msgspec import Struct, structs

from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.model.client import ask
from postmortem_lsp.model.endpoint import endpoint_from
from postmortem_lsp.model.failure import NOT_THE_FORM, ModelError
from postmortem_lsp.model.prose import plain_prose
from postmortem_lsp.model.request import LANGUAGE_NAMES, Question, object_schema
from postmortem_lsp.outputs.export import finding_record
from postmortem_lsp.outputs.records import Actionability, ModelReview
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.settings import ModelSettings

MOST_FINDINGS = 4
MAX_TOKENS = 240
_MOST_CHARACTERS = 600
_INSTRUCTIONS = """\
You review the findings of a rule-based diagnosis of one turn of a coding agent. Pick the one \
finding to fix first. Use only what the findings say. Answer with one bare JSON object, with \
exactly these keys:
"findingCode": that finding's code
"evidenceSteps": a list that holds that finding's step
"summary": one short sentence on what went wrong
"immediateAction": one short sentence on what to do now
"confidence": "low", "medium" or "high"
"actionability": "actionable", "partly_actionable", "not_actionable" or "insufficient_evidence"
Write the two sentences in {language}."""
_INVENTED = Phrase(
    "the model's answer names a finding that the report does not have",
    "模型的回答指向了报告中不存在的问题",
)


class Review(Struct, frozen=True):
    """How a review went: an answer, or why there is none."""

    answer: ModelReview | None = None
    error: ModelError | None = None


def is_reviewable(report: Report) -> bool:
    """A pending retry may yet clear the turn."""
    return bool(report.findings) and all(each.code != "model_retry" for each in report.findings)


def review_question(report: Report, language: Language = "en") -> Question:
    findings = report.findings[:MOST_FINDINGS]
    material = {
        "turn": report.turn.number,
        "state": report.state,
        "findings": [_described(finding, language) for finding in findings],
    }
    return Question(
        instructions=_INSTRUCTIONS.format(language=LANGUAGE_NAMES[language]),
        material=msgspec.json.encode(material).decode(),
        schema={"anyOf": [_schema(finding) for finding in findings]},
        max_tokens=MAX_TOKENS,
    )


def checked_review(text: str, report: Report) -> ModelReview:
    """The answer, with its texts masked and printable. Raises `ModelError`: `invalid_output`."""
    try:
        answer = msgspec.json.decode(text, type=ModelReview)
    except (msgspec.DecodeError, RecursionError):
        raise ModelError("invalid_output", NOT_THE_FORM) from None
    summary, action = (
        plain_prose(each, _MOST_CHARACTERS) for each in (answer.summary, answer.immediate_action)
    )
    if not summary or not action:
        raise ModelError("invalid_output", NOT_THE_FORM)
    if picked_finding(answer, report) is None:
        raise ModelError("invalid_output", _INVENTED)
    steps = sorted(set(answer.evidence_steps))
    return structs.replace(answer, summary=summary, immediate_action=action, evidence_steps=steps)


def picked_finding(answer: ModelReview, report: Report) -> Finding | None:
    """Among those that were sent, the one that has both the code and all the steps."""
    for finding in report.findings[:MOST_FINDINGS]:
        steps = {max(1, event.step) for event in finding.events}
        if finding.code == answer.finding_code and steps.issuperset(answer.evidence_steps):
            return finding
    return None


def reviews_of(
    reports: list[Report], transcript: Transcript, settings: ModelSettings, language: Language
) -> list[Review]:
    """Asks the user's endpoint once for each report that has something to review.

    An endpoint that has failed is not asked again in the same call. Nothing is cached.
    """
    reviews = []
    broken: ModelError | None = None
    for report in reports:
        if broken or not is_reviewable(report):
            reviews.append(Review(error=broken if is_reviewable(report) else None))
            continue
        try:
            endpoint = endpoint_from(settings, transcript)
            text = ask(endpoint, review_question(report, language), settings.review_seconds)
            reviews.append(Review(checked_review(text, report)))
        except ModelError as error:
            reviews.append(Review(error=error))
            broken = None if error.kind == "invalid_output" else error
    return reviews


def _described(finding: Finding, language: Language) -> dict[str, object]:
    record = finding_record(finding, language)
    fields = ("code", "step", "cause", "severity", "title", "evidence", "recommendation")
    return {name: getattr(record, name) for name in fields}


def _schema(finding: Finding) -> dict[str, Any]:
    sentence = {"type": "string", "minLength": 1, "maxLength": 240}
    return object_schema(
        findingCode={"const": finding.code},
        evidenceSteps={"const": [finding.step]},
        summary=sentence,
        immediateAction=sentence,
        confidence={"enum": ["low", "medium", "high"]},
        actionability={"enum": list(get_args(Actionability))},
    )
