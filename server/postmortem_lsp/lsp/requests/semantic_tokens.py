"""A timeline's colours: a token for each cell of its rows, named after the cell's style."""

from lsprotocol import types

from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.pages import Page, TimelinePage
from postmortem_lsp.lsp.positions import units_in
from postmortem_lsp.lsp.protocol import Connection

_STYLES = ("heading", "tool", "quote", "ok", "dim", "error", "warning", "recovered")
_NUMBERS = {style: number for number, style in enumerate(_STYLES)}


def register(connection: Connection, documents: Documents) -> None:
    legend = types.SemanticTokensLegend(token_types=list(_STYLES), token_modifiers=[])

    @connection.on(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, legend)
    async def full(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
        return await documents.ask(params.text_document.uri, _tokens)

    @connection.on(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, legend)
    async def part(params: types.SemanticTokensRangeParams) -> types.SemanticTokens | None:
        first, end = params.range.start.line, params.range.end.line + 1
        return await documents.ask(params.text_document.uri, lambda page: _tokens(page, first, end))


def _tokens(page: Page, first: int = 0, end: int | None = None) -> types.SemanticTokens:
    data: list[int] = []
    encoding, last_line = page.editor.encoding, 0
    rows = page.rows[first:end] if isinstance(page, TimelinePage) else []
    for line, row in enumerate(rows, first):
        column = last_start = 0
        for style, text in row.cells:
            width = units_in(text, encoding)
            if style != "plain" and (length := width - len(text) + len(text.strip(" "))):
                start = column + len(text) - len(text.lstrip(" "))
                data += line - last_line, start - last_start, length, _NUMBERS[style], 0
                last_line, last_start = line, start
            column += width
    return types.SemanticTokens(data=data)
