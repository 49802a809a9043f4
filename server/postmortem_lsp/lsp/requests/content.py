"""The text of the documents in our scheme."""

from lsprotocol import types

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.lsp.addresses import TEXT, address_of
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.protocol import Connection

_BAD_URI = Phrase(
    "a timeline's URI has the form postmortem:///PATH.timeline",
    "时间线的 URI 应为 postmortem:///PATH.timeline",
)


def register(connection: Connection, documents: Documents) -> None:
    @connection.on(types.WORKSPACE_TEXT_DOCUMENT_CONTENT)
    async def content(params: types.TextDocumentContentParams) -> types.TextDocumentContentResult:
        address = address_of(params.uri)
        if address is None or address.view == TEXT:
            raise PostmortemError(_BAD_URI)
        if not connection.editor.abilities.timelines:
            documents.use(connection.editor.with_timelines())
        text = await documents.ask_about(address, lambda page: page.text)
        return types.TextDocumentContentResult(text=text)
