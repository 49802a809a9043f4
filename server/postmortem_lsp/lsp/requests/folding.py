"""A fold for each turn."""

from lsprotocol import types

from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.pages import SessionPage
from postmortem_lsp.lsp.protocol import Connection


def register(connection: Connection, documents: Documents) -> None:
    @connection.on(types.TEXT_DOCUMENT_FOLDING_RANGE)
    async def folds(params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
        return await documents.ask_session(params.text_document.uri, _folds)


def _folds(page: SessionPage) -> list[types.FoldingRange]:
    spans = filter(None, (page.lines_of(report.turn) for report in page.reports))
    return [
        types.FoldingRange(start_line=first, end_line=last, kind=types.FoldingRangeKind.Region)
        for first, last in spans
        if first < last
    ]
