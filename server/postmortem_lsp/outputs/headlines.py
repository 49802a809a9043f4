"""How a turn went, in one sentence."""

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Language, Phrase

_NO_TURNS = Phrase("This session has no turns.", "此会话没有任何轮次。")
_UNREADABLE = Phrase("This log could not be read in full.", "这份日志未能完整读取。")
_UNREADABLE_TURN = Phrase("Turn {n} could not be read in full.", "第 {n} 轮未能完整读取。")
_WITH_WARNINGS = Phrase(
    "Turn {n} completed, with something to check.", "第 {n} 轮已结束，但有需要检查的地方。"
)
_FAILED = Phrase("Turn {n} failed.", "第 {n} 轮失败。")
_UNFINISHED = Phrase("Turn {n} never finished.", "第 {n} 轮没有结束就中断了。")
_OPEN = Phrase(
    "Turn {n} is open and may still be running. If it is not, add --ended.",
    "第 {n} 轮尚未结束，可能仍在运行。若已停止，请加上 --ended。",
)
# Without findings, and with some.
_BY_STATE = {
    "completed": (
        Phrase(
            "Turn {n} completed with no unresolved failure.", "第 {n} 轮已结束，没有未解决的问题。"
        ),
        Phrase(
            "Turn {n} completed, but the work is not done.", "第 {n} 轮已结束，但工作并未完成。"
        ),
    ),
    "cancelled": (
        Phrase("Turn {n} was cancelled.", "第 {n} 轮已取消。"),
        Phrase(
            "Turn {n} was cancelled, with problems left.", "第 {n} 轮已取消，留有未解决的问题。"
        ),
    ),
    "failed": (_FAILED, _FAILED),
    "unfinished": (_UNFINISHED, _UNFINISHED),
    "open": (_OPEN, _OPEN),
}


def headline_of(report: Report, language: Language) -> str:
    findings = report.findings
    phrase = _BY_STATE[report.state][bool(findings)]
    if not report.session.turns:
        phrase = _UNREADABLE if findings else _NO_TURNS
    elif findings and all(finding.code == "compat_mismatch" for finding in findings):
        phrase = _UNREADABLE_TURN
    elif report.state == "completed" and {finding.severity for finding in findings} == {"warning"}:
        phrase = _WITH_WARNINGS
    return phrase.say(language, n=report.turn.number)
