"""The outline: the turns, each with its unresolved findings."""

from lsprotocol import types

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.excerpts.outcomes import STATES
from postmortem_lsp.excerpts.timeline import TURN
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.pages import SessionPage, TimelinePage
from postmortem_lsp.lsp.protocol import Connection
from postmortem_lsp.outputs.titles import title_of

# Editors fetch the outline again at each change, so only the newest turns list their findings.
_MOST_DETAILED = 200
_MOST_FINDINGS = 20


def register(connection: Connection, documents: Documents) -> None:
    @connection.on(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | None:
        return await documents.ask_session(params.text_document.uri, _symbols)


def _symbols(page: SessionPage) -> list[types.DocumentSymbol]:
    failed = [report for report in page.reports if report.findings]
    detailed = set(failed[-_MOST_DETAILED:])
    return [
        _symbol(page, report, *lines, is_detailed=report in detailed)
        for report in page.reports
        if (lines := page.lines_of(report.turn))
    ]


def _symbol(
    page: SessionPage, report: Report, first: int, last: int, *, is_detailed: bool
) -> types.DocumentSymbol:
    language = page.editor.language
    name = f"{TURN.say(language, number=report.turn.number)}  {STATES[report.state].say(language)}"
    return types.DocumentSymbol(
        name=page.rows[first].text if isinstance(page, TimelinePage) else name,
        kind=types.SymbolKind.Namespace,
        range=types.Range(types.Position(first, 0), page.range_at(last).end),
        selection_range=page.range_at(first),
        children=[
            types.DocumentSymbol(
                name=title_of(finding, language),
                detail=finding.cause,
                kind=types.SymbolKind.Event,
                range=page.range_at(line),
                selection_range=page.range_at(line),
            )
            for finding in report.findings[: _MOST_FINDINGS if is_detailed else 0]
            if (line := page.line_of(finding.events[-1])) is not None and first <= line <= last
        ],
    )
