"""The text report."""

from collections.abc import Callable, Iterator
from typing import Literal

from postmortem_lsp.columns import display_width, pad
from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.language import Language, Phrase, joined
from postmortem_lsp.outputs.headlines import headline_of
from postmortem_lsp.outputs.titles import title_of

Style = Literal["heading", "error", "warning", "ok", "dim"]
Paint = Callable[[str, Style], str]

_MOST_FINDINGS = 5
_SEVERITIES = {"error": Phrase("error", "错误"), "warning": Phrase("warning", "警告")}
_STEP = Phrase("step {step}", "第 {step} 步")
_MORE = Phrase("… and {count} more: {command}", "……另有 {count} 个：{command}")
_NEXT = Phrase("Next: ", "下一步：")
_RECOVERED = (
    Phrase("1 failure was recovered.", "有 1 处失败已恢复。"),
    Phrase("{count} failures were recovered.", "有 {count} 处失败已恢复。"),
)
_OTHERS_RECOVERED = (
    Phrase("1 other failure was recovered.", "另有 1 处失败已恢复。"),
    Phrase("{count} other failures were recovered.", "另有 {count} 处失败已恢复。"),
)
_TORN = Phrase(
    "The log's last record is incomplete: it was cut off, or is still being written.",
    "日志的最后一条记录不完整：可能被截断，也可能仍在写入。",
)
_UNTOLD_DAMAGE = Phrase(
    "Part of the log could not be read (line {line}).",
    "日志有一部分无法读取（第 {line} 行）。",
)
_SEE_STEPS = Phrase("See the steps: {command}", "查看各步骤：{command}")
_GET_PROMPT = Phrase("Get a recovery prompt: {command}", "获取恢复提示词：{command}")


def unpainted(text: str, style: Style) -> str:
    return text


def report_text(
    reports: list[Report],
    language: Language = "en",
    paint: Paint = unpainted,
    command: str = "postmortem {verb}",
) -> str:
    """`command` is how the reader would run another command on the same turns."""
    lines: list[str] = []
    was_long = False
    for report in reports:
        block = list(_turn(report, language, paint, command))
        if lines and (was_long or len(block) > 1):
            lines.append("")
        lines += block
        was_long = len(block) > 1
    hints = [_UNTOLD_DAMAGE.say(language, line=line) for line in _untold_damage(reports)[:1]]
    if any(report.findings or report.recovered for report in reports):
        hints.append(_SEE_STEPS.say(language, command=command.format(verb="show")))
    if any(report.can_be_repaired for report in reports):
        hints.append(_GET_PROMPT.say(language, command=command.format(verb="repair")))
    if hints and len(reports) > 1:
        lines.append("")
    return "\n".join([*lines, *(paint(hint, "dim") for hint in hints)])


def _untold_damage(reports: list[Report]) -> list[int]:
    """The lines at which the log is damaged, if no row of these reports names them."""
    if not reports:
        return []
    findings = (finding for report in reports for finding in report.findings[:_MOST_FINDINGS])
    told = {e.line for each in findings if each.code == "compat_mismatch" for e in each.events}
    session = reports[0].session
    damage = (*session.damage, *(each for turn in session.turns for each in turn.damage))
    return [each.line for each in damage if each.line not in told]


def _turn(report: Report, language: Language, paint: Paint, command: str) -> Iterator[str]:
    findings, count = report.findings, len(report.recovered)
    headline = headline_of(report, language)
    phrases = _OTHERS_RECOVERED if findings else _RECOVERED
    recovered = paint(phrases[count > 1].say(language, count=count), "dim") if count else ""
    if not findings:
        headline = paint(headline, "ok") if report.decision == "clean" else headline
        yield joined(language, headline, recovered).rstrip()
    else:
        yield paint(headline, "heading")
        yield from _table(findings[:_MOST_FINDINGS], language, paint)
        if (hidden := len(findings) - _MOST_FINDINGS) > 0:
            export = command.format(verb="export")
            yield paint(_MORE.say(language, count=hidden, command=export), "dim")
        entry = findings[0].entry
        advice = joined(language, entry.advice.say(language), entry.verification.say(language))
        yield paint(_NEXT.say(language), "heading") + advice
        if recovered:
            yield recovered
    if report.is_torn and not any(finding.name == "torn-log" for finding in findings):
        yield paint(_TORN.say(language), "dim")


def _table(findings: list[Finding], language: Language, paint: Paint) -> Iterator[str]:
    rows = [
        (
            _SEVERITIES[finding.severity].say(language),
            _STEP.say(language, step=finding.step),
            title_of(finding, language),
        )
        for finding in findings
    ]
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    for finding, row in zip(findings, rows, strict=True):
        severity, step, title = map(pad, row, widths)
        yield f"{paint(severity, finding.severity)}  {step}  {title}  {paint(finding.cause, 'dim')}"
