"""A progress bar with a cancel button, for work that turns out to take long."""

import asyncio
import uuid
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from postmortem_lsp.language import Phrase
from postmortem_lsp.lsp.protocol import Connection

_DELAY_SECONDS = 0.5
_REPORT_SECONDS = 0.2


class Progress:
    """Shows for as long as any `with` block on it is open."""

    def __init__(
        self,
        connection: Connection,
        title: Phrase,
        describe: Callable[[], str],
        cancel: Callable[[], object],
    ) -> None:
        self._connection = connection
        self._title = title
        self._describe = describe
        self._cancel = cancel
        self._users = 0
        self._task: asyncio.Task[None] | None = None

    def __enter__(self) -> None:
        self._users += 1
        window = self._connection.client_capabilities.window
        if self._users == 1 and window and window.work_done_progress:
            self._task = asyncio.create_task(self._show())

    def __exit__(self, *error: object) -> None:
        self._users -= 1
        if self._task and not self._users:
            self._task.cancel()
            self._task = None

    async def _show(self) -> None:
        await asyncio.sleep(_DELAY_SECONDS)
        bar, token = self._connection.work_done_progress, str(uuid.uuid4())
        title = self._title.say(self._connection.editor.language)
        with suppress(JsonRpcException):
            await bar.create_async(token)
            bar.tokens[token].add_done_callback(lambda _: self._cancel())
            bar.begin(token, types.WorkDoneProgressBegin(title=title, cancellable=True))
            try:
                while True:
                    bar.report(token, types.WorkDoneProgressReport(message=self._describe()))
                    await asyncio.sleep(_REPORT_SECONDS)
            finally:
                bar.end(token, types.WorkDoneProgressEnd())
