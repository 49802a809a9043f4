"""Documents being opened, changed and closed."""

from lsprotocol import types

from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.protocol import Connection


# No coroutines here: pygls never frees the task of a notification.
def register(connection: Connection, documents: Documents) -> None:
    @connection.on(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        documents.open(params.text_document.uri, params.text_document.text)

    @connection.on(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        documents.change(params)

    @connection.on(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        documents.close(params.text_document.uri)
