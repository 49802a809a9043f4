"""A review beside its report, as text and in the JSON record. The report itself never changes."""

from collections.abc import Iterator

from msgspec import structs

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.model.review import Review, picked_finding
from postmortem_lsp.outputs.records import ReportRecord

_HEADING = Phrase(
    "Model review of turn {turn}, in the model's own words ({confidence} confidence):",
    "模型对第 {turn} 轮的复核（以下为模型原话，置信度{confidence}）：",
)
_CONFIDENCES = {
    "low": Phrase("low", "低"),
    "medium": Phrase("medium", "中"),
    "high": Phrase("high", "高"),
}
_PICK = Phrase(
    "> Fix first: {cause}, step {step}. {text}", "> 优先处理：第 {step} 步的 {cause}。{text}"
)
_ACTION = Phrase("> Do now: {text}", "> 现在要做：{text}")
_FAILED = Phrase(
    "No model review: {why}. The report stands.", "没有模型复核：{why}。报告本身不受影响。"
)
_NOT_ASKED = Phrase(
    "No model review: there is no settled finding to review, so nothing was sent.",
    "没有模型复核：没有已确定的问题可供复核，因此未发送任何内容。",
)


def review_text(reports: list[Report], reviews: list[Review], language: Language) -> str:
    pairs = zip(reports, reviews, strict=True)
    blocks = ("\n".join(_lines(report, review, language)) for report, review in pairs)
    return "\n\n".join(filter(None, dict.fromkeys(blocks))) or _NOT_ASKED.say(language)


def with_review(record: ReportRecord, review: Review, language: Language) -> ReportRecord:
    if review.error:
        why = review.error.say(language)
        return structs.replace(record, model_state="failed", model_failure=why)
    if review.answer:
        return structs.replace(record, model_state="completed", model_review=review.answer)
    return record


def _lines(report: Report, review: Review, language: Language) -> Iterator[str]:
    if review.error:
        yield _FAILED.say(language, why=review.error.say(language))
    elif (answer := review.answer) and (finding := picked_finding(answer, report)):
        confidence = _CONFIDENCES[answer.confidence]
        yield _HEADING.say(language, turn=report.turn.number, confidence=confidence)
        yield _PICK.say(language, cause=finding.cause, step=finding.step, text=answer.summary)
        yield _ACTION.say(language, text=answer.immediate_action)
