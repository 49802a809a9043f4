"""The text of a log that is open in the editor.

pygls's own documents also break lines at U+2028 and form feeds, which logs do hold.
"""

from array import array

from lsprotocol import types

from postmortem_lsp.lsp.positions import bytes_before


class Buffer:
    def __init__(self, text: str, encoding: str) -> None:
        self.content = text.encode(errors="replace")
        self._encoding = encoding
        # Where each line starts, as far as anyone has asked.
        self._starts = array("Q", [0])

    def apply(self, change: types.TextDocumentContentChangeEvent) -> None:
        text = change.text.encode(errors="replace")
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self._offset(change.range.start), self._offset(change.range.end)
            old = memoryview(self.content)
            self.content = b"".join((old[:start], text, old[end:]))
            del self._starts[change.range.start.line + 1 :]
        else:
            self.content = text
            del self._starts[1:]

    def line(self, number: int) -> bytes:
        """Without its line end. `number` counts from 0."""
        return self.content[self._start(number) : self._start(number + 1)].rstrip(b"\r\n")

    def _start(self, number: int) -> int:
        while len(self._starts) <= number:
            if not (start := self.content.find(b"\n", self._starts[-1]) + 1):
                return len(self.content)
            self._starts.append(start)
        return self._starts[number]

    def _offset(self, position: types.Position) -> int:
        line = self.line(position.line)
        return self._start(position.line) + bytes_before(line, position.character, self._encoding)
