"""The names and contents in a zip. Nothing is ever unpacked to disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs import frames, limits

_BAD_ZIP = Phrase("the zip is damaged or encrypted", "zip 已损坏或已加密")
_OTHER_METHOD = Phrase(
    "the zip is compressed with another method than Deflate; unpack it first",
    "zip 使用了 Deflate 以外的压缩方式，请先解开",
)
# Only these can be unpacked a bounded piece at a time.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DEEPEST_PATH = 32

_Tree = dict[str, "_Tree"]


class Zip:
    def __init__(self, path: Path, size: int) -> None:
        with _plain_errors():
            self._zipped = zipfile.ZipFile(_Reopening(path, size))
        limits.check(len(self._zipped.filelist), limits.ZIP_MEMBERS, limits.TOO_MANY_MEMBERS)
        paths = ((_parts_of(each.filename), each) for each in self._zipped.filelist)
        # By the parts of its path, each file that would be unpacked inside the zip's folder.
        self.members = {
            parts: member
            for parts, member in paths
            if 0 < len(parts) <= _DEEPEST_PATH and ".." not in parts and not member.is_dir()
        }
        self._tree: _Tree = {}
        for parts in self.members:
            folder = self._tree
            for part in parts:
                folder = folder.setdefault(part, {})

    def names_in(self, parts: tuple[str, ...]) -> list[str]:
        folder = self._tree
        for part in parts:
            folder = folder.get(part, {})
        return sorted(folder)

    @contextmanager
    def opened(self, parts: tuple[str, ...]) -> Iterator[IO[bytes]]:
        member = self.members[parts]
        if member.compress_type not in _METHODS:
            raise PostmortemError(_OTHER_METHOD)
        with _plain_errors(), self._zipped.open(member) as file:
            is_zstd = frames.is_zstd(file.read(frames.HEAD_BYTES))
            limits.check_zipped(member.file_size, is_zstd=is_zstd)
            file.seek(0)
            # Finding frames takes many steps back, and each would unpack the file from its start.
            yield io.BytesIO(file.read(member.file_size)) if is_zstd else file


def zip_at(path: Path) -> Zip:
    """Its list of files is read once for as long as it does not change."""
    status = path.stat()
    return _zip(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(2)
def _zip(path: Path, size: int, *_times: int) -> Zip:
    return Zip(path, size)


def _parts_of(name: str) -> tuple[str, ...]:
    """Windows PowerShell writes backslashes."""
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))


class _Reopening(io.RawIOBase):
    """A file that is open only during a read, so that a remembered zip can be moved or deleted."""

    def __init__(self, path: Path, size: int) -> None:
        self._path, self._size, self._position = path, size, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError  # as a real file does
        self._position = position
        return position

    def read(self, size: int = -1) -> bytes:
        with self._path.open("rb") as file:
            file.seek(min(self._position, self._size))
            data = file.read(min(size, self._size))
        self._position += len(data)
        return data


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise PostmortemError(_BAD_ZIP) from error
