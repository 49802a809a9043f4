"""What lies behind a step or a turn, in Markdown. Log text appears only as code."""

import json
from collections.abc import Iterator
from urllib.parse import quote

from lsprotocol import types

from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.evidence import OUTPUT_LINES, evidence_of
from postmortem_lsp.excerpts.inert import markdown_block, markdown_code
from postmortem_lsp.excerpts.outcomes import STATES, duration, outcome_of
from postmortem_lsp.excerpts.timeline import kind_of
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.lsp.actions import commands_for
from postmortem_lsp.lsp.diagnostics import message_of
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.pages import SessionPage
from postmortem_lsp.lsp.protocol import Connection
from postmortem_lsp.outputs.headlines import headline_of
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions.views import scene_of
from postmortem_lsp.trace import Call, Event, Reply

_MOST_FINDINGS = 5
_MOST_LINKS = 3
# What VS Code shows of an output, below the advice, without scrolling.
_COMPACT_LINES = 4
_STEP = Phrase("Step {step}", "第 {step} 步")
_LINE = Phrase("log line {line}", "日志第 {line} 行")
_EXIT = Phrase("exit {code}", "退出码 {code}")
_TOKENS = Phrase("{read:,} tokens in, {written:,} out", "输入 {read:,} token，输出 {written:,}")
_NEXT = Phrase("**Next:** {advice} {verification}", "**下一步：** {advice}{verification}")
_EVIDENCE = Phrase("Evidence: {facts}", "证据：{facts}")
_IN_CHILD = Phrase("In the subagent's log: {facts}", "子智能体的日志：{facts}")
_LIVE = Phrase("Turn {number} may still be running.", "第 {number} 轮可能仍在运行。")
_COUNTS = Phrase("Calls: {calls}, recovered: {recovered}", "调用 {calls} 次，已恢复 {recovered} 处")
_MORE = Phrase("… and {count} more", "……另有 {count} 个")


def register(connection: Connection, documents: Documents) -> None:
    @connection.on(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        uri, position = params.text_document.uri, params.position
        return await documents.ask_session(uri, lambda page: _hover(page, position))


def _hover(page: SessionPage, position: types.Position) -> types.Hover | None:
    spot = page.at(position.line)
    if spot is None or spot.event is None:
        return None
    report, event = spot.report, spot.event
    findings = page.findings_on(event)
    if event is report.turn and not findings:
        parts = [*_turn(page, report), *_advice(page, report, report.findings)]
        for prompt in report.turn.prompts[:1]:
            parts += _excerpts(page, page.analysis.transcript, prompt)
    else:
        language = page.editor.language
        verdict, advice = _verdict(findings, language), _advice(page, report, findings)
        facts = _facts(event, language, is_live=report.is_live)
        if findings and page.editor.abilities.compact_hovers and _is_marked(page, event, position):
            # The editor has put the diagnostic on top, so the verdict can wait.
            parts = [*advice, *_evidence(page, event, findings, _COMPACT_LINES), facts, *verdict]
        else:
            # The advice comes before the output, which may need scrolling.
            parts = [*verdict, *advice, facts, *_evidence(page, event, findings, OUTPUT_LINES)]
    value = "\n\n".join(filter(None, parts))
    return types.Hover(contents=types.MarkupContent(kind=types.MarkupKind.Markdown, value=value))


def _is_marked(page: SessionPage, event: Event, position: types.Position) -> bool:
    marked = page.range_at(position.line)
    return page.line_of(event) == position.line and marked.start <= position <= marked.end


def _verdict(findings: list[Finding], language: Language) -> Iterator[str]:
    for finding in findings[:_MOST_FINDINGS]:
        yield _title(finding, language, emphasis="**")
    if findings:
        yield findings[0].entry.meaning.say(language)


def _advice(page: SessionPage, report: Report, findings: list[Finding]) -> Iterator[str]:
    if entry := next((finding.entry for finding in findings if not finding.resolution), None):
        yield _NEXT.say(page.editor.language, advice=entry.advice, verification=entry.verification)
        if page.editor.abilities.command_links:
            yield " · ".join(map(_link, commands_for(page, report)[:_MOST_LINKS]))


def _turn(page: SessionPage, report: Report) -> Iterator[str]:
    turn, language = report.turn, page.editor.language
    live = _LIVE.say(language, number=turn.number)
    yield f"**{live if report.is_live else headline_of(report, language)}**"
    items = [
        f"{_STEP.say(language, step=finding.step)}: {_title(finding, language)}"
        for finding in report.findings[:_MOST_FINDINGS]
    ]
    if (hidden := len(report.findings) - _MOST_FINDINGS) > 0:
        items.append(_MORE.say(language, count=hidden))
    yield "\n".join(f"- {item}" for item in items)
    counts = _COUNTS.say(language, calls=len(turn.calls), recovered=len(report.recovered))
    yield _joined(STATES[report.state].say(language), duration(turn.time, turn.last_time), counts)


def _evidence(
    page: SessionPage, event: Event, findings: list[Finding], lines: int
) -> Iterator[str]:
    language, transcript = page.editor.language, page.analysis.transcript
    yield from _excerpts(page, transcript, event, lines)
    for finding in findings[:1]:
        scene, shown = scene_of(page.analysis, finding)
        if finding.source and shown is not finding.events[-1]:
            yield _IN_CHILD.say(language, facts=_facts(shown, language))
            yield from _excerpts(page, scene, shown, lines)
        elif finding.related and not isinstance(event, Call):
            yield _EVIDENCE.say(language, facts=_facts(finding.related[-1], language))
            yield from _excerpts(page, transcript, finding.related[-1], lines)


def _title(finding: Finding, language: Language, emphasis: str = "") -> str:
    return f"{emphasis}{message_of(finding, language)}{emphasis} {markdown_code(finding.cause)}"


def _facts(event: Event, language: Language, *, is_live: bool = False) -> str:
    facts = [
        _STEP.say(language, step=event.step) if event.step else "",
        event.tool if isinstance(event, Call) else kind_of(event, language),
        outcome_of(event, language, is_live=is_live),
    ]
    if isinstance(event, Call):
        facts.append(_EXIT.say(language, code=event.exit_code) if event.exit_code else "")
        facts.append(duration(event.time, event.result.time) if event.result else "")
    elif isinstance(event, Reply) and event.input_tokens:
        facts.append(_TOKENS.say(language, read=event.input_tokens, written=event.output_tokens))
    return _joined(*facts, _LINE.say(language, line=event.line))


def _excerpts(
    page: SessionPage, transcript: Transcript, event: Event, lines: int = OUTPUT_LINES
) -> Iterator[str]:
    if not page.editor.settings.excerpts:
        return
    try:
        evidence = evidence_of(transcript, event, lines)
    except PostmortemError:  # a subagent's log has just gone
        return
    is_command = isinstance(event, Call) and event.command is not None
    if evidence.subject:
        yield markdown_block(evidence.subject, "sh" if is_command else "text")
    if evidence.body:
        yield markdown_block(evidence.body)


def _joined(*facts: str) -> str:
    return " · ".join(dict.fromkeys(filter(None, facts)))


def _link(command: types.Command) -> str:
    return f"[{command.title}](command:{command.command}?{quote(json.dumps(command.arguments))})"
