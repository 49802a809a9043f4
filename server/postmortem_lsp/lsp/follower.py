"""Keeping the documents of one log in step with it, while the event loop stays free."""

import asyncio
import gc
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lsprotocol import types
from msgspec import Struct

from postmortem_lsp.language import Phrase
from postmortem_lsp.lsp import scratch
from postmortem_lsp.lsp.addresses import TEXT, View
from postmortem_lsp.lsp.diagnostics import diagnostics_of
from postmortem_lsp.lsp.endings import TURN_ENDED, Endings, announcement
from postmortem_lsp.lsp.progress import Progress
from postmortem_lsp.lsp.protocol import Connection
from postmortem_lsp.lsp.source import Source
from postmortem_lsp.sessions.watching import is_wanted

_POLL_SECONDS = 0.1
# For a client that fetches a text and never opens it.
_UNOPENED_SECONDS = 20
# A buffer that is reloaded can gain many turns at once.
_MOST_ANNOUNCEMENTS = 3
_READING = Phrase("Reading the session log", "正在读取会话日志")
_LINES = Phrase("{count:,} lines", "{count:,} 行")
_Answer = TypeVar("_Answer")


class Document(Struct, eq=False):
    # In the client's own spelling.
    uri: str
    view: View
    # The temporary file that stands in for a document of our scheme.
    file: Path | None = None
    # What the client has been given so far.
    text_hash: int = 0
    version: int = 0
    serial: int = 0
    diagnostics: list[types.Diagnostic] | None = None


class _Change(NamedTuple):
    document: Document
    has_new_text: bool
    serial: int
    diagnostics: list[types.Diagnostic]


class Follower:
    """All work on the source runs on one thread of its own, in the order it was asked for."""

    def __init__(
        self, connection: Connection, source: Source, endings: Endings, forget: Callable[[], object]
    ) -> None:
        self.source = source
        self._documents: list[Document] = []
        self._connection = connection
        self._endings = endings
        self._forget = forget
        self._thread = ThreadPoolExecutor(1)
        self._progress = Progress(connection, _READING, self._describe, self._cancel)
        self._woken = asyncio.Event()
        self._requests = 0
        self._asked_at = time.monotonic()
        self._task = asyncio.create_task(self._follow())

    async def ask(self, work: Callable[[Source], _Answer]) -> _Answer:
        self._requests += 1
        try:
            return await self._run(lambda: work(self.source))
        except asyncio.CancelledError:
            if self._requests == 1 and not self._documents:
                self.stop()
            raise
        finally:
            self._requests -= 1
            self._asked_at = time.monotonic()

    def add(self, document: Document) -> None:
        self._documents.append(document)
        self.wake()

    def remove(self, document: Document) -> None:
        """A request that is under way may be for the view that takes this one's place."""
        self._documents.remove(document)
        if not self._documents and (document.view == TEXT or not self._requests):
            self.stop()

    def edit(self, document: Document, params: types.DidChangeTextDocumentParams) -> None:
        if document.view == TEXT:
            self._thread.submit(self.source.edit, params.content_changes)
            self.wake()
        elif document.diagnostics:
            # They came before the new text, and the editor may have moved them with its edit.
            self._publish(document.uri, document.diagnostics)

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        if not self._task.cancelling():
            self._cancel()
            self._forget()
            self._task.cancel()
            self._thread.submit(self._release)
            self._thread.shutdown(wait=False)

    async def _run(self, work: Callable[[], _Answer]) -> _Answer:
        with self._progress:
            return await asyncio.wrap_future(self._thread.submit(work))

    async def _follow(self) -> None:
        try:
            while self._is_needed():
                self._woken.clear()
                try:
                    self._send(*await self._run(self._look))
                except Exception as error:
                    self._connection.complain(error)
                timer = asyncio.get_running_loop().call_later(_POLL_SECONDS, self.wake)
                await self._woken.wait()
                timer.cancel()
            self.stop()
        finally:
            self._cancel()

    def _is_needed(self) -> bool:
        unused_for = time.monotonic() - self._asked_at
        return bool(self._documents or self._requests) or unused_for < _UNOPENED_SECONDS

    def _look(self) -> tuple[list[_Change], list[dict[str, Any]]]:
        source, documents = self.source, list(self._documents)
        if not documents:
            return [], []
        source.update()
        changes = [self._change(each) for each in documents if each.version != source.version]
        ended = self._endings.new_in(source.analysis, source.version) if source.analysis else []
        wanted = [report for report in ended if is_wanted(report, source.editor.settings.notify)]
        shown = min(documents, key=lambda document: document.view.kind == "result")
        return changes, [
            announcement(report, source.page(shown.view), shown.uri)
            for report in wanted[-_MOST_ANNOUNCEMENTS:]
        ]

    def _change(self, document: Document) -> _Change:
        document.version = self.source.version
        page = self.source.page(document.view)
        has_new_text = document.view != TEXT and hash(page.text) != document.text_hash
        document.text_hash = hash(page.text)
        if has_new_text and document.file:
            scratch.rewrite(document.file, page.text)
        return _Change(
            document, has_new_text, self.source.serial, diagnostics_of(page, document.uri)
        )

    def _send(self, changes: list[_Change], announcements: list[dict[str, Any]]) -> None:
        connection, abilities = self._connection, self._connection.editor.abilities
        for change in changes:
            if change.document in self._documents:
                self._apply(*change)
        for each in announcements:
            if abilities.turn_ended_notification:
                connection.protocol.notify(TURN_ENDED, each)
            else:
                kind = types.MessageType.Warning if each["failed"] else types.MessageType.Info
                connection.tell(each["message"], kind)

    def _apply(
        self, document: Document, has_new_text: bool, serial: int, found: list[types.Diagnostic]
    ) -> None:
        connection, workspace = self._connection, self._connection.client_capabilities.workspace
        lenses, before = workspace and workspace.code_lens, document.diagnostics
        is_changed = before is not None and (document.serial, before) != (serial, found)
        document.serial, document.diagnostics = serial, found
        if has_new_text and connection.editor.abilities.timelines and not document.file:
            refresh = types.TextDocumentContentRefreshParams(uri=document.uri)
            connection.workspace_text_document_content_refresh(refresh)
        elif is_changed and lenses and lenses.refresh_support:
            # With no new text, the client has no reason of its own to fetch lenses again.
            connection.workspace_code_lens_refresh(None)
        if found != before:
            self._publish(document.uri, found)

    def _publish(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        params = types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics)
        self._connection.text_document_publish_diagnostics(params)

    def _describe(self) -> str:
        return _LINES.say(self.source.editor.language, count=self.source.lines_read)

    def _cancel(self) -> None:
        self.source.is_cancelled = True

    def _release(self) -> None:
        self.source.close()
        # An analysis refers to itself, and an idle server would never get round to collecting it.
        gc.collect()
