"""Files and folders, where a zip counts as a folder: `export.zip/session.jsonl` is a path."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase

if TYPE_CHECKING:
    from postmortem_lsp.logs.zips import Zip

_MISSING = Phrase("the log does not exist", "日志不存在")
_UNREADABLE = Phrase("the log cannot be read: {reason}", "无法读取日志：{reason}")
_NOT_REGULAR = Phrase(
    "the log is not a regular file; save it to one first", "日志不是普通文件，请先保存为文件"
)
_NO_DIRECTORY = Phrase("the current directory no longer exists", "当前目录已不存在")

_Question = TypeVarTuple("_Question")
_Answer = TypeVar("_Answer")
_memory: ContextVar[dict[object, Any] | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(memory: dict[object, Any] | None = None) -> Iterator[None]:
    """For work on many logs that share their neighbours. A wider stretch keeps its own memory."""
    token = _memory.set(next(each for each in (_memory.get(), memory, {}) if each is not None))
    try:
        yield
    finally:
        _memory.reset(token)


def remembered(ask: Callable[[*_Question], _Answer]) -> Callable[[*_Question], _Answer]:
    """Inside `remembering`, asks each question only once."""

    def answer(*question: *_Question) -> _Answer:
        memory: dict[object, _Answer] | None = _memory.get()
        if memory is None:
            return ask(*question)
        try:
            return memory[ask, question]
        except KeyError:
            return memory.setdefault((ask, question), ask(*question))

    return answer


def absolute(name: str | os.PathLike[str]) -> Path:
    try:
        return Path(name).absolute()
    except FileNotFoundError as error:
        raise PostmortemError(_NO_DIRECTORY) from error


def status(path: Path) -> os.stat_result:
    """The status of the file, or of the zip that holds it."""
    with suppress(OSError):
        return path.stat()
    with _plain_errors():
        return _on_disk(path).stat()


def modified(path: Path) -> float:
    """When the file last changed, in seconds since the epoch; 0 if it is gone."""
    try:
        return status(path).st_mtime
    except PostmortemError:
        return 0


def is_folder(path: Path) -> bool:
    with _plain_errors():
        if not path.is_file():
            return path.is_dir()
        with path.open("rb") as file:
            return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def names_in(folder: Path) -> list[str]:
    """The names in a folder; none if it cannot be listed."""
    with suppress(OSError):
        return os.listdir(folder)  # noqa: PTH208 (a Path for each entry triples the cost)
    with suppress(OSError):
        archive = _on_disk(folder)
        if archive.is_file() and is_folder(archive):
            return _zip(archive).names_in(folder.relative_to(archive).parts)
    return []


def members(archive: Path) -> list[tuple[str, ...]]:
    """The parts of each file's path in a zip."""
    return list(_zip(archive).members)


def plain_error(error: OSError) -> PostmortemError:
    if isinstance(error, FileNotFoundError):
        return PostmortemError(_MISSING)
    reason = (error.strerror or type(error).__name__).lower()
    return PostmortemError(_UNREADABLE, {"reason": reason})


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    with _plain_errors():
        if path.is_file():
            with path.open("rb") as file:
                yield file
            return
        holder = _on_disk(path)
        if not stat.S_ISREG(holder.stat().st_mode):
            raise PostmortemError(_NOT_REGULAR)
        parts = path.relative_to(holder).parts
        if not is_folder(holder) or parts not in (zipped := _zip(holder)).members:
            raise PostmortemError(_MISSING)
        with zipped.opened(parts) as member:
            yield member


def _on_disk(path: Path) -> Path:
    nearest = next((each for each in chain([path], path.parents) if each.exists()), path)
    return nearest if nearest.is_file() else path


def _zip(path: Path) -> "Zip":
    from postmortem_lsp.logs.zips import zip_at

    return zip_at(path)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise plain_error(error) from error
