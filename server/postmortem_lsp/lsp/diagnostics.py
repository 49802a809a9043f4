"""Findings as diagnostics. Their text is shareable."""

from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.lsp.pages import NoticePage, Page, SessionPage
from postmortem_lsp.lsp.positions import span, units_in
from postmortem_lsp.outputs.titles import resolution_of, title_of
from postmortem_lsp.trace import Call, Event

# VS Code underlines no more in one document.
MOST_DIAGNOSTICS = 500

_SOURCE = "postmortem"
_MOST_RELATED = 6
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_RESULT = Phrase("The result", "调用结果")
_STARTED = Phrase("Started at step {step}", "始于第 {step} 步")
_EVIDENCE = Phrase("Evidence at step {step}", "第 {step} 步的证据")
_IN_PART = Phrase("Part of it passed at step {step}", "其中一部分在第 {step} 步通过")
_RECOVERED = Phrase("Recovered at step {step}", "在第 {step} 步恢复")
_FIRST = Phrase("First at step {step}", "首次出现在第 {step} 步")
_LAST = Phrase("Last at step {step}", "最后一次在第 {step} 步")


def diagnostics_of(page: Page, uri: str) -> list[types.Diagnostic]:
    if isinstance(page, NoticePage):
        return [_notice(page)]
    if not isinstance(page, SessionPage):
        return []
    placed = ((finding, event, page.line_of(event)) for finding, event in _by_priority(page))
    chosen = islice(((f, e, line) for f, e, line in placed if line is not None), MOST_DIAGNOSTICS)
    return [_diagnostic(page, uri, *each) for each in sorted(chosen, key=lambda each: each[2])]


def message_of(finding: Finding, language: Language) -> str:
    return f"{title_of(finding, language)} {resolution_of(finding, language)}".rstrip()


def _by_priority(page: SessionPage) -> Iterator[tuple[Finding, Event]]:
    """Unresolved before recovered, and newest first. Repeats crowd out no other finding."""
    newest_first = page.reports[::-1]
    unresolved = [finding for report in newest_first for finding in report.findings]
    recovered = [finding for report in newest_first for finding in report.recovered[::-1]]
    for findings in (unresolved, recovered):
        yield from ((finding, finding.events[-1]) for finding in findings)
        yield from ((each, event) for each in findings for event in each.events[-2::-1])


def _diagnostic(
    page: SessionPage, uri: str, finding: Finding, event: Event, line: int
) -> types.Diagnostic:
    language = page.editor.language
    related: dict[int | None, types.DiagnosticRelatedInformation] = {}
    for other, phrase in _related(finding, event):
        if (there := page.line_of(other)) not in (None, line, *related):
            related[there] = types.DiagnosticRelatedInformation(
                location=types.Location(uri=uri, range=page.range_at(there or 0)),
                message=phrase.say(language, step=other.step),
            )
    information = types.DiagnosticSeverity.Information
    return types.Diagnostic(
        range=page.range_at(line),
        message=message_of(finding, language),
        severity=information if finding.resolution else _SEVERITIES[finding.severity],
        code=finding.cause,
        source=_SOURCE,
        related_information=list(related.values())[:_MOST_RELATED] or None,
    )


def _related(finding: Finding, event: Event) -> Iterator[tuple[Event, Phrase]]:
    if isinstance(event, Call):
        if event.result:
            yield event.result, _RESULT
        yield from ((origin, _STARTED) for origin in event.origins[:1])
    if finding.resolution and finding.resolution.by:
        yield finding.resolution.by, _RECOVERED
    if finding.passed_in_part:
        yield finding.passed_in_part, _IN_PART
    yield finding.events[0], _FIRST
    yield finding.events[-1], _LAST
    yield from ((other, _EVIDENCE) for other in finding.related[-_MOST_RELATED:])


def _notice(page: NoticePage) -> types.Diagnostic:
    severities = types.DiagnosticSeverity
    return types.Diagnostic(
        range=span(0, 0, 1 if page.is_compressed else units_in(page.message, page.editor.encoding)),
        message=page.message,
        severity=severities.Information if page.is_compressed else severities.Error,
        code="compressed-log" if page.is_compressed else "unreadable-log",
        source=_SOURCE,
    )
