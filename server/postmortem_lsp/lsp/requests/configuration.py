"""What the client declares at the start, and its settings then and later."""

from collections.abc import Mapping
from typing import Any

from lsprotocol import types

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.editor import Editor
from postmortem_lsp.lsp.protocol import Connection


def register(connection: Connection, documents: Documents) -> None:
    initial: dict[str, Any] = {}

    def configure(editor: Editor, options: Mapping[str, Any]) -> None:
        editor, errors = editor.configured(options)
        if editor != connection.editor:
            documents.use(editor)
        for error in errors:
            connection.complain(error)

    @connection.on(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        initial.update(_section(params.initialization_options))
        encoding = types.PositionEncodingKind(connection.workspace.position_encoding)
        editor = Editor(locale=params.locale, encoding=encoding.value)
        try:
            editor = editor.declaring(initial)
        except PostmortemError as error:
            connection.complain(error)
        workspace = params.capabilities.workspace
        if workspace and workspace.text_document_content is not None:
            editor = editor.with_timelines()
        configure(editor, initial)

    @connection.on(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def changed(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict):
            configure(connection.editor, initial | _section(params.settings))

    @connection.on(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        documents.close_all()
        connection.stop_workers()


def _section(settings: object) -> dict[str, Any]:
    """Some clients send our settings bare, and others under our name."""
    if not isinstance(settings, dict):
        return {}
    return settings | _section(settings.get("postmortem"))
