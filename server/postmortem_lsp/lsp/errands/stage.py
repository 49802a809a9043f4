"""What an errand can do in the editor: show, ask, and work on a thread with progress."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from postmortem_lsp.language import Phrase
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.progress import Progress
from postmortem_lsp.lsp.protocol import Connection

_NOT_SHOWN = Phrase("Open this document: {uri}", "请打开此文档：{uri}")
_Result = TypeVar("_Result")


class Stage:
    def __init__(self, connection: Connection, documents: Documents) -> None:
        self.connection = connection
        self.documents = documents

    async def show(self, uri: str) -> bool:
        """Helix can show a document although it does not say so."""
        params = types.ShowDocumentParams(uri=uri, take_focus=True)
        try:
            is_shown: bool = (await self.connection.window_show_document_async(params)).success
        except JsonRpcException:
            is_shown = False
        if not is_shown:
            self.connection.tell(_NOT_SHOWN.say(self.connection.editor.language, uri=uri))
        return is_shown

    async def show_text(self, name: str, text: str) -> bool:
        file = self.documents.scratch.write(name, text.removesuffix("\n") + "\n")
        return await self.show(file.as_uri())

    async def agrees(self, message: str, yes: str, no: str, kind: types.MessageType) -> bool:
        """Editors make links of a message's text, so it must hold none of a log or a model."""
        choices = [types.MessageActionItem(title) for title in (yes, no)]
        params = types.ShowMessageRequestParams(type=kind, message=message, actions=choices)
        try:
            choice = await self.connection.window_show_message_request_async(params)
        except JsonRpcException:
            return False
        return choice is not None and choice.title == yes

    async def wait_for(
        self, title: Phrase, detail: str, work: Callable[[], _Result]
    ) -> _Result | None:
        """For work that cannot be stopped, and does no harm if left. None if it was cancelled."""
        result = asyncio.wrap_future(_begun(work)[1])
        with Progress(self.connection, title, lambda: detail, result.cancel):
            await asyncio.wait([result])
        return None if result.cancelled() else result.result()

    async def see_through(
        self,
        title: Phrase,
        describe: Callable[[], str],
        work: Callable[[], _Result],
        stop: Callable[[], None],
    ) -> _Result:
        """For work that must clean up after itself. The server does not exit before it has."""
        thread, result = _begun(work)
        self.connection.workers[thread] = stop
        result.add_done_callback(lambda _: self.connection.workers.pop(thread))
        try:
            with Progress(self.connection, title, describe, stop):
                return await asyncio.wrap_future(result)
        except asyncio.CancelledError:
            stop()
            raise


Errand = Callable[[Stage], Awaitable[None]]


def _begun(work: Callable[[], _Result]) -> tuple[Thread, Future[_Result]]:
    """An executor's thread would hold up the server's exit until a slow model had answered."""
    result: Future[_Result] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    thread = Thread(target=run, daemon=True)
    thread.start()
    return thread, result
