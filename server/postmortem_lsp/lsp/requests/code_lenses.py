"""The actions of each failed turn, on its first line."""

from lsprotocol import types

from postmortem_lsp.lsp.actions import commands_for
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.pages import SessionPage
from postmortem_lsp.lsp.positions import span
from postmortem_lsp.lsp.protocol import Connection

# Editors fetch all lenses again at each change. Older turns keep their code actions.
_MOST_TURNS = 100


def register(connection: Connection, documents: Documents) -> None:
    @connection.on(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        return await documents.ask_session(params.text_document.uri, _lenses)


def _lenses(page: SessionPage) -> list[types.CodeLens]:
    failed = [report for report in page.reports if report.findings]
    # Neovim orders the lenses of a line by their columns alone.
    return [
        types.CodeLens(range=span(line, place, place), command=command)
        for report in failed[-_MOST_TURNS:]
        if (line := page.line_of(report.turn)) is not None
        for place, command in enumerate(commands_for(page, report))
    ]
