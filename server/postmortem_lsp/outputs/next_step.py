"""The one thing to do next."""

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Language, Phrase, joined
from postmortem_lsp.outputs.headlines import headline_of
from postmortem_lsp.outputs.titles import title_of

_PROOF = Phrase(
    "Only the project's own check shows that the task succeeded.",
    "任务是否成功，只有项目自己的检查才能证明。",
)
_FIRST = Phrase("Turn {turn}, step {step}: {title}", "第 {turn} 轮第 {step} 步：{title}")
_WAIT = Phrase(
    "The turn may still be running: wait, then ask again. If it is not, add --ended.",
    "这一轮可能仍在运行：请稍后再查。若已停止，请加上 --ended。",
)
_RECOVER = Phrase(
    "To try again in a fresh session: {command} --with-context",
    "在新会话中重试：{command} --with-context",
)
_HAND_OFF = Phrase(
    "To try again, give a fresh session the prompt from: {command} --with-context",
    "如需重试，请把此命令给出的提示词交给新会话：{command} --with-context",
)


def next_step(
    report: Report,
    language: Language = "en",
    *,
    can_recover: bool = False,
    command: str = "postmortem {verb}",
) -> str:
    if not report.findings:
        headline = headline_of(report, language)
        is_clean = report.decision == "clean"
        return joined(language, headline, _PROOF.say(language)) if is_clean else headline
    lines = first_step(report, language)
    if report.is_live:
        return "\n".join([*lines, _WAIT.say(language)])
    route, verb = (_RECOVER, "recover") if can_recover else (_HAND_OFF, "handoff")
    lines.append(route.say(language, command=command.format(verb=verb)))
    return "\n".join([*lines, _PROOF.say(language)])


def first_step(report: Report, language: Language) -> list[str]:
    """The first finding, what to do about it, and how to tell that it worked."""
    first = report.findings[0]
    title = title_of(first, language)
    return [
        _FIRST.say(language, turn=report.turn.number, step=first.step, title=title),
        first.entry.advice.say(language),
        first.entry.verification.say(language),
    ]
