"""One log as numbered lines: read once, resumed where it grew, and revisited by line number."""

import codecs
import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, NamedTuple

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs import files, frames, limits
from postmortem_lsp.logs.rows import is_whole

_OTHER_COMPRESSION = Phrase(
    "the file is compressed with {name}; decompress it first", "文件经 {name} 压缩，请先解压"
)
_OTHER_ENCODING = Phrase(
    "the file is {name} text; save it as UTF-8", "文件是 {name} 文本，请另存为 UTF-8"
)
_OTHER_LINE_ENDS = Phrase(
    "the file's lines end in CR alone; save it with LF or CRLF",
    "文件的行尾只有 CR，请另存为 LF 或 CRLF",
)
_REFUSED_STARTS = {
    b"\x1f\x8b": (_OTHER_COMPRESSION, "gzip"),
    b"\xfd7zXZ": (_OTHER_COMPRESSION, "xz"),
    b"BZh": (_OTHER_COMPRESSION, "bzip2"),
    b"7z\xbc\xaf": (_OTHER_COMPRESSION, "7-Zip"),
    b"\x04\x22\x4d\x18": (_OTHER_COMPRESSION, "lz4"),
    codecs.BOM_UTF16_LE: (_OTHER_ENCODING, "UTF-16"),
    codecs.BOM_UTF16_BE: (_OTHER_ENCODING, "UTF-16"),
}
_WITNESS_BYTES = 256

# Lines that follow one another, after the number of the first. Handing on each line by itself
# would cost a tenth of the time to read a log.
Batch = tuple[int, list[bytes]]


class _Checkpoint(NamedTuple):
    """A place in the file where a line starts and decoding can begin."""

    lines: int
    offset: int
    decoded_bytes: int


class Log:
    """Holds no open file between calls. `content` stands in for the file, as an editor's buffer."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        self.content = content
        self.is_compressed = False
        self.head = b""
        # The last frame or line is incomplete: the writer crashed, or is still writing.
        self.is_torn = False
        self.line_count = 0
        self._checkpoints = [_Checkpoint(0, 0, 0)]
        self._size = 0
        self._witness = b""

    def was_rewritten(self) -> bool:
        """Whether what has been read is no longer the start of the file."""
        with self._open() as file:
            return self._witness != _witness_of(file, self._size)

    def new_lines(self) -> Iterator[tuple[int, bytes]]:
        return numbered(self.new_batches())

    def new_batches(self) -> Iterator[Batch]:
        """The whole lines that have not been given yet, with their line ends."""
        with self._open() as file:
            self._sniff(file)
            self._size = file.seek(0, io.SEEK_END)
            self._witness = _witness_of(file, self._size)
            for first, lines in self._batches_from(file, self._checkpoints[-1], is_new=True):
                given = self.line_count + 1 - first
                if fresh := lines[given:]:
                    self.line_count += len(fresh)
                    yield first + given, fresh

    def lines_at(self, numbers: Iterable[int]) -> Iterator[tuple[int, bytes]]:
        """These lines again, in rising order, decoding only the stretches that hold them."""
        with self._open() as file:
            lines: Iterator[tuple[int, bytes]] | None = None
            reached = 0
            for wanted in sorted(set(numbers)):
                nearest = self._checkpoints[max(0, bisect_left(self._checkpoints, (wanted,)) - 1)]
                if lines is None or nearest.lines > reached:
                    lines = numbered(self._batches_from(file, nearest, is_new=False))
                for reached, line in lines:
                    if reached >= wanted:
                        yield reached, line
                        break

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        if self.content is None:
            return files.opened(self.path)
        return nullcontext(io.BytesIO(self.content))

    def _sniff(self, file: IO[bytes]) -> None:
        head = self.head = file.read(frames.HEAD_BYTES)
        for start, (phrase, name) in _REFUSED_STARTS.items():
            if head.startswith(start):
                raise PostmortemError(phrase, {"name": name})
        self.is_compressed = frames.is_zstd(head)

    def _batches_from(
        self, file: IO[bytes], start: _Checkpoint, *, is_new: bool
    ) -> Iterator[Batch]:
        number, _, decoded_bytes = start
        offset: int | None = start.offset
        decode = frames.decode if self.is_compressed else _plain_pieces
        partial = bytearray()
        for data, offset in decode(file, start.offset):
            decoded_bytes += len(data)
            limits.check_progress(decoded_bytes, number, len(partial))
            lines = io.BytesIO(data).readlines()
            rest = lines.pop() if lines and not data.endswith(b"\n") else b""
            if partial and lines:
                lines[0] = b"".join((partial, lines[0]))
                partial.clear()
            if lines:  # only the first can be longer than a piece
                limits.check_line(number + 1, lines[0])
            partial += rest
            if lines and number == 0:
                lines[0] = lines[0].removeprefix(codecs.BOM_UTF8)
            yield number + 1, lines
            number += len(lines)
            # Plain text can also be taken up at the start of a line that a piece ends in.
            if is_new and offset is not None and not (partial and self.is_compressed):
                back = len(partial)
                reached = _Checkpoint(number, offset - back, decoded_bytes - back)
                if reached != self._checkpoints[-1]:
                    self._checkpoints.append(reached)

        # Editors often save the last line without its line end.
        last = bytes(partial).removeprefix(codecs.BOM_UTF8).strip()
        limits.check_line(number + 1, last)
        is_cut = bool(last) and not is_whole(last)
        if is_cut and number == 0 and b"}\r{" in last:
            raise PostmortemError(_OTHER_LINE_ENDS)
        if is_new:
            self.is_torn = is_cut or offset is None
        if last and not is_cut:
            yield number + 1, [last]


def numbered(batches: Iterable[Batch]) -> Iterator[tuple[int, bytes]]:
    for first, lines in batches:
        yield from enumerate(lines, first)


def _plain_pieces(file: IO[bytes], offset: int) -> Iterator[frames.Piece]:
    file.seek(offset)
    while data := file.read(frames.PIECE_BYTES):
        offset += len(data)
        yield data, offset


def _witness_of(file: IO[bytes], size: int) -> bytes:
    """The first and last of the first `size` bytes. An append changes neither."""
    length = min(size, _WITNESS_BYTES)
    file.seek(0)
    first = file.read(length)
    file.seek(size - length)
    return first + file.read(length)
