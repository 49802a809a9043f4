"""The open documents, and the followers of their logs."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote
from weakref import WeakValueDictionary

from lsprotocol import types

from postmortem_lsp.lsp.addresses import SCHEME, TEXT, Address, address_of, uri_of
from postmortem_lsp.lsp.buffer import Buffer
from postmortem_lsp.lsp.editor import Editor
from postmortem_lsp.lsp.endings import Endings, Told
from postmortem_lsp.lsp.follower import Document, Follower
from postmortem_lsp.lsp.pages import Page, SessionPage
from postmortem_lsp.lsp.protocol import Connection
from postmortem_lsp.lsp.scratch import Scratch
from postmortem_lsp.lsp.source import Source

_Answer = TypeVar("_Answer")


class Documents:
    def __init__(self, connection: Connection) -> None:
        self.scratch = Scratch()
        self._connection = connection
        self._open: dict[str, tuple[Follower, Document]] = {}
        # By the path of a log on disk, or the URI of a buffer.
        self._followers: dict[Path | str, Follower] = {}
        self._told: WeakValueDictionary[Path, Told] = WeakValueDictionary()
        # What each temporary file stands in for.
        self._stand_ins: dict[Address, Address] = {}

    def open(self, uri: str, text: str) -> None:
        if uri in self._open:
            self._drop(uri)
        # Text from elsewhere, such as an unsaved buffer, has no file and so no neighbours.
        named = address_of(uri) or Address(Path(os.devnull, "unsaved", quote(uri)), TEXT)
        log, view = self._stand_ins.get(named, named)
        if view == TEXT:
            buffer = Buffer(text, self._connection.editor.encoding)
            follower = self._follower(uri, log, buffer)
        else:
            follower = self._follower(log, log)
        document = Document(uri, view, named.log if named in self._stand_ins else None, hash(text))
        follower.add(document)
        self._open[uri] = follower, document

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if found := self._find(params.text_document.uri):
            found[0].edit(found[1], params)

    def close(self, uri: str) -> None:
        if found := self._find(uri):
            self._drop(found[1].uri)
            params = types.PublishDiagnosticsParams(uri=found[1].uri, diagnostics=[])
            self._connection.text_document_publish_diagnostics(params)
        if (named := address_of(uri)) and named.view == TEXT:
            self._stand_ins.pop(named, None)
            self.scratch.remove(named.log)

    def close_all(self) -> None:
        self._open.clear()
        for follower in list(self._followers.values()):
            follower.stop()
        self.scratch.clear()

    def use(self, editor: Editor) -> None:
        self._connection.editor = editor
        for follower in self._followers.values():
            follower.source.editor = editor
            follower.wake()

    def log_of(self, uri: str) -> Path | None:
        found = self._find(uri)
        return found[0].source.path if found else None

    def follower_of(self, serial: int) -> Follower | None:
        return next((f for f in self._followers.values() if f.source.serial == serial), None)

    async def ask(self, uri: str, question: Callable[[Page], _Answer]) -> _Answer | None:
        """Nothing for a document that is not open."""
        if not (found := self._find(uri)):
            return None
        follower, document = found
        return await follower.ask(lambda source: question(source.page(document.view)))

    async def ask_session(
        self, uri: str, question: Callable[[SessionPage], _Answer]
    ) -> _Answer | None:
        return await self.ask(
            uri, lambda page: question(page) if isinstance(page, SessionPage) else None
        )

    async def ask_about(self, address: Address, question: Callable[[Page], _Answer]) -> _Answer:
        """Reads the log from disk, whether or not it is open."""
        follower = self._follower(address.log, address.log)
        return await follower.ask(lambda source: question(source.page(address.view)))

    async def uri_for(self, address: Address, beside: str = "") -> str:
        """One that this client can open, given that it has opened `beside`."""
        if self._connection.editor.abilities.timelines or beside.startswith(f"{SCHEME}:"):
            return uri_of(*address)
        file = next((own.log for own, other in self._stand_ins.items() if other == address), None)
        if file is None:
            text = await self.ask_about(address, lambda page: page.text)
            file = self.scratch.write(address.log.name + address.view.suffix, text)
            self._stand_ins[Address(file, TEXT)] = address
        return file.as_uri()

    def _follower(self, key: Path | str, log: Path, buffer: Buffer | None = None) -> Follower:
        if key not in self._followers:
            self._followers[key] = Follower(
                self._connection,
                Source(log, self._connection.editor, buffer),
                Endings(self._told.setdefault(log, Told())),
                forget=lambda: self._followers.pop(key),
            )
        return self._followers[key]

    def _find(self, uri: str) -> tuple[Follower, Document] | None:
        if uri not in self._open and (address := address_of(uri)):
            uri = next((other for other in self._open if address_of(other) == address), uri)
        return self._open.get(uri)

    def _drop(self, uri: str) -> None:
        follower, document = self._open.pop(uri)
        follower.remove(document)
