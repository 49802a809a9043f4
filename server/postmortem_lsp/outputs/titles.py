"""One sentence for a finding, from the catalogue and the finding's numbers."""

import re
from collections.abc import Iterator

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.trace import (
    MCP_TOOL,
    PLUGIN_TOOL,
    UNKNOWN_TOOL,
    Call,
    Damage,
    Event,
    FailedRequest,
    Fault,
)

_UNNAMED_TOOLS = {
    MCP_TOOL: Phrase("An MCP tool", "MCP 工具"),
    PLUGIN_TOOL: Phrase("A plugin tool", "插件工具"),
    UNKNOWN_TOOL: Phrase("An unknown tool", "未知工具"),
}
_TOOL = Phrase("The {tool} tool", "{tool} 工具")
_ANY_CALL = Phrase("A call", "某次调用")
_COMMAND = Phrase("A shell command", "Shell 命令")
_SENTENCE = Phrase("{title}.", "{title}。")
_WITH_DETAILS = Phrase("{title} ({details}).", "{title}（{details}）。")
_COMMA = Phrase(", ", "，")
_FAILED = Phrase("{count} failed", "{count} 项失败")
_EXIT = Phrase("exit {code}", "退出码 {code}")
_HIDDEN = Phrase("exit status hidden", "退出码被掩盖")
_OVERDUE = Phrase("left running", "仍在后台运行")
_IN_BACKGROUND = Phrase("in the background", "后台任务")
_TIMES = Phrase("{count} times", "共 {count} 次")
_CALLS = Phrase("{count} calls", "共 {count} 次调用")
_REQUESTS = Phrase("{count} requests", "共 {count} 次请求")
_RETRY = Phrase("retry {attempt} of {limit}", "第 {attempt} 次重试，上限 {limit} 次")
_ENDLESS_RETRY = Phrase("retry {attempt}, no limit", "第 {attempt} 次重试，无上限")
_IN_PART = Phrase("only part of it passed later", "之后只有一部分通过")
_IN_CHILD = Phrase("in a subagent", "发生在子智能体中")
_AT_LINE = Phrase("line {line}", "第 {line} 行")
_AT_LINES = Phrase("lines {line}-{last}", "第 {line}-{last} 行")
_MORE_PLACES = Phrase("and {count} more", "另有 {count} 处")
_SINCE_LINE = Phrase("since line {line}", "始于第 {line} 行")
_RESOLUTIONS = {
    "fixed": Phrase("Recovered at step {step}.", "已在第 {step} 步恢复。"),
    "worked-around": Phrase("Worked around at step {step}.", "已在第 {step} 步绕过。"),
    "harmless": Phrase(
        "Harmless: nothing later failed for want of it.", "无碍：之后没有因此而失败的步骤。"
    ),
}


def title_of(finding: Finding, language: Language) -> str:
    origin = finding.origin
    title = _clause(finding.entry, subject_of(origin.events[-1], language), language)
    details = list(_details(origin, language))
    if finding.source:
        details.append(_IN_CHILD.say(language))
    if not details:
        return _SENTENCE.say(language, title=title)
    return _WITH_DETAILS.say(language, title=title, details=_COMMA.say(language).join(details))


def general_title(cause: Cause, language: Language) -> str:
    """With no particular call in mind, and no full stop."""
    return _clause(cause, _ANY_CALL.say(language), language)


def resolution_of(finding: Finding, language: Language) -> str:
    """How a recovered finding ended; nothing for an unresolved one."""
    if finding.resolution is None:
        return ""
    by = finding.resolution.by
    return _RESOLUTIONS[finding.resolution.how].say(language, step=by.step if by else 0)


def subject_of(event: Event, language: Language) -> str:
    if not isinstance(event, Call):
        return ""
    if event.cause == "invalid-args" and event.tool not in _UNNAMED_TOOLS:
        return _TOOL.say(language, tool=event.tool)
    if event.command:
        checked = event.failed[-1].program if event.failed else None
        return checked or event.command.program or _COMMAND.say(language)
    if event.action == "shell":
        return _COMMAND.say(language)
    return _UNNAMED_TOOLS.get(event.tool, _TOOL).say(language, tool=event.tool)


def _clause(cause: Cause, subject: str, language: Language) -> str:
    clause = cause.title.say(language, subject=subject)
    # The catalogue leaves a space for a subject in Latin letters.
    return re.sub(r"(?<=[一-鿿，]) (?=[一-鿿])", "", clause) if language == "zh" else clause


def _details(finding: Finding, language: Language) -> Iterator[str]:
    first, last, count = finding.events[0], finding.events[-1], len(finding.events)
    if finding.code == "retry_loop":
        yield _CALLS.say(language, count=count)
    elif isinstance(first, Damage):
        lines = _AT_LINES if first.last_line > first.line else _AT_LINE
        yield lines.say(language, line=first.line, last=first.last_line)
        if count > 1:
            yield _MORE_PLACES.say(language, count=count - 1)
    elif isinstance(last, Call):
        yield from _of_call(last, language)
        if count > 1:
            yield _TIMES.say(language, count=count)
        if finding.passed_in_part:
            yield _IN_PART.say(language)
    elif isinstance(last, Fault):
        yield from _of_fault(finding, last, language)


def _of_call(call: Call, language: Language) -> Iterator[str]:
    if call.failure_count:
        yield _FAILED.say(language, count=call.failure_count)
    if call.hidden:
        yield _HIDDEN.say(language)
    elif call.exit_code:
        yield _EXIT.say(language, code=call.exit_code)
    if call.status == "overdue":
        yield _OVERDUE.say(language)
    elif call.origins and call.action == "poll":
        yield _IN_BACKGROUND.say(language)


def _of_fault(finding: Finding, fault: Fault, language: Language) -> Iterator[str]:
    if fault.http_status:
        yield f"HTTP {fault.http_status}"
    requests = [event for event in finding.events if isinstance(event, FailedRequest)]
    if finding.name == "retry-pending" and (retry := requests[-1].retry):
        phrase = _ENDLESS_RETRY if retry.mode == "always" or not retry.limit else _RETRY
        yield phrase.say(language, attempt=retry.attempt, limit=retry.limit)
    elif len(requests) > 1:
        yield _REQUESTS.say(language, count=len(requests))
    elif not requests and len(finding.events) > 1:
        yield _TIMES.say(language, count=len(finding.events))
    if finding.name == "poisoned-history" and finding.related:
        yield _SINCE_LINE.say(language, line=finding.related[0].line)
