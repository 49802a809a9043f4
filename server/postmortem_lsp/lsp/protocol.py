"""Where pygls needs adjusting, and the ways in which the server speaks to its client."""

import inspect
import logging
from collections.abc import Callable, Generator
from functools import wraps
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from cattrs import Converter
from lsprotocol import converters, types
from pygls.exceptions import FeatureRequestError, JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCRequestMessage, LanguageServerProtocol, lsp_method

from postmortem_lsp import __version__
from postmortem_lsp.lsp.addresses import SCHEME, path_of
from postmortem_lsp.lsp.editor import Editor
from postmortem_lsp.lsp.faults import explained

ACTION_COMMAND = "postmortem.action"
TIMELINE_COMMAND = "postmortem.timeline"

# pygls's handlers keep a copy of each text, and for good a future for each message.
_HANDLED_BY_US = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
)
_Handler = TypeVar("_Handler", bound=Callable[..., Any])


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        offered = result.capabilities
        offered.workspace = offered.workspace or types.WorkspaceOptions()
        offered.workspace.text_document_content = types.TextDocumentContentOptions([SCHEME])
        offered.execute_command_provider = types.ExecuteCommandOptions(
            commands=[ACTION_COMMAND, TIMELINE_COMMAND]
        )
        return result


def _converter() -> Converter:
    """Leaves the parameters of our own requests as they came, and lets them be absent."""
    converter = converters.get_converter()
    converter.register_structure_hook(
        JsonRPCRequestMessage, lambda message, kind: kind(**{"params": None} | message)
    )
    return converter


class Connection(LanguageServer):
    def __init__(self) -> None:
        super().__init__(
            "postmortem-lsp", __version__, protocol_cls=_Protocol, converter_factory=_converter
        )
        self.editor = Editor()
        # The threads that must end before the server does, and how to stop each.
        self.workers: dict[Thread, Callable[[], None]] = {}
        for method in _HANDLED_BY_US:
            del self.protocol.fm.builtin_features[method]
        # pygls logs whole messages, and those quote the session.
        logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)

    @property
    def folders(self) -> list[Path]:
        """Those of the open workspace."""
        uris = list(self.workspace.folders) or [self.workspace.root_uri or ""]
        return [path for uri in uris if (path := path_of(uri, Path))]

    def on(self, method: str, options: object = None) -> Callable[[_Handler], _Handler]:
        """Registers a handler. A request's is a coroutine, and fails with a one-line message."""

        def register(handler: _Handler) -> _Handler:
            @wraps(handler)
            async def answer(params: Any) -> Any:
                try:
                    return await handler(params)
                except Exception as error:
                    message = explained(error).say(self.editor.language)
                    raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed) from None

            is_request = inspect.iscoroutinefunction(handler)
            self.feature(method, options)(answer if is_request else handler)
            return handler

        return register

    def stop_workers(self) -> None:
        """Blocks until they have cleaned up, for which none of them needs the event loop."""
        workers = self.workers.copy()
        for stop in workers.values():
            stop()
        for thread in workers:
            thread.join()

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(type=kind, message=message))

    def complain(self, error: Exception) -> None:
        message = explained(error).say(self.editor.language)
        self.tell(f"postmortem: {message}", types.MessageType.Error)

    def report_server_error(self, error: Exception, source: object) -> None:
        if source is not FeatureRequestError:
            explained(error)
