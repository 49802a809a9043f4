"""The recovery prompt. Its reader has not seen the log, so it names no step."""

from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.titles import title_of

MOST_FINDINGS = 4

_OPENING = Phrase(
    "This is a new attempt at a task. The last attempt left these problems, the likely root first:",
    "这是对同一任务的新一次尝试。上一次尝试留下了以下问题，最可能的根源排在最前：",
)
_MORE = Phrase("Lesser problems left out: {count}.", "另有 {count} 个次要问题未列出。")
_NOT_THE_AGENTS = {
    "user": Phrase(
        "This one is the user's to fix: if it comes back, stop and tell them.",
        "此问题需要用户处理：若再次出现，请停下并告知用户。",
    ),
    "provider": Phrase(
        "This one lay with the model provider, not with the work: carry on where it stopped.",
        "此问题出在模型服务商，与工作本身无关：请从中断处继续。",
    ),
}
_RULES = Phrase(
    """Rules:
- Check the current state first: part of the work may be done already.
- Keep to this evidence and to what you see for yourself. Do not guess at other causes.
- Do not repeat a failed call unchanged, and do not bypass a refusal.
- Keep keys, tokens and passwords out of commands and replies.
- Give a short plan, then take one step at a time. Report success only after a check shows it.""",
    """规则：
- 先检查当前状态：部分工作可能已经完成。
- 只依据以上证据和你亲自看到的情况，不要臆测其他原因。
- 不要原样重复失败的调用，也不要绕过拒绝。
- 不要在命令和回复中写出密钥、令牌或密码。
- 先给出简短的计划，再逐步执行。检查通过之后才能报告成功。""",
)
STILL_RUNNING = Phrase(
    "the turn may still be running; if it is not, add --ended",
    "这一轮可能仍在运行；若已停止，请加上 --ended",
)
_NOTHING_FAILED = Phrase(
    "the turn has no unresolved failure to work on; --last-failed looks for one that has",
    "这一轮没有未解决的问题；可用 --last-failed 查找有问题的轮次",
)


def repairable(reports: list[Report]) -> list[Report]:
    """Those with a failure to work on. Raises if there is none."""
    if found := [report for report in reports if report.can_be_repaired]:
        return found
    raise PostmortemError(STILL_RUNNING if reports[-1].is_live else _NOTHING_FAILED)


def repair_prompt(report: Report, language: Language = "en") -> str:
    by_title: dict[str, Finding] = {}
    for finding in report.findings:
        if len(by_title) < MOST_FINDINGS:
            by_title.setdefault(title_of(finding, language), finding)
    parts, advised = [_OPENING.say(language)], set()
    for number, (title, finding) in enumerate(by_title.items(), 1):
        entry = finding.entry
        notes = [_NOT_THE_AGENTS.get(entry.fixer), entry.advice, entry.verification]
        said = [] if entry.name in advised else [note.say(language) for note in notes if note]
        advised.add(entry.name)
        parts.append("\n   ".join([f"{number}. {title}", *said]))
    if len(by_title) == MOST_FINDINGS < len(report.findings):
        parts.append(_MORE.say(language, count=len(report.findings) - MOST_FINDINGS))
    return "\n\n".join([*parts, _RULES.say(language)])
