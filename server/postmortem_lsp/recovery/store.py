"""What is kept of each attempt: one small file, and a lock for as long as it runs.

Later releases must read these files. Add fields only with a default, and change none.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs
from filelock import FileLock, Timeout
from msgspec import Meta, Struct

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.outputs.records import Record

_UNWRITABLE = Phrase(
    "the state of recovery attempts cannot be saved: {reason}", "无法保存恢复尝试的状态：{reason}"
)
_UNREADABLE = Phrase(
    "the saved state of that attempt is damaged, or comes from a newer release",
    "该尝试保存的状态已损坏，或来自更新的版本",
)
_ONE_IS_RUNNING = Phrase(
    "an attempt on this session is still running; see `postmortem recovery {id}`",
    "此会话已有一次尝试正在运行；请查看 `postmortem recovery {id}`",
)
_ONE_IS_STARTING = Phrase(
    "another attempt on this session is starting; see `postmortem recovery` in a moment",
    "此会话已有另一次尝试正在启动；请稍后查看 `postmortem recovery`",
)
# Whoever asks whether an attempt runs takes its lock for an instant.
_PROBE_SECONDS = 0.2

# Seconds since the epoch.
_Time = Annotated[float, Meta(ge=0, le=1e10)]


class End(Record, kw_only=True):
    reason: str
    turn: int | None = None
    # Unresolved in that turn. None if the turn could not be judged.
    causes: list[str] | None = None


class Verdict(Record, kw_only=True):
    exit_code: int
    time: _Time


class Entry(Struct, kw_only=True, rename="camel"):
    format: Literal[1]
    id: str
    source_id: str
    source_turn: int
    plan: str
    causes: list[str]
    started: _Time
    # The folder in which DSH keeps its sessions.
    root: str
    end: End | None = None
    verdict: Verdict | None = None


def save(entry: Entry) -> None:
    with _writing() as folder:
        handle, draft = tempfile.mkstemp(suffix=".tmp", dir=folder)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(msgspec.json.encode(entry) + b"\n")
                file.flush()
                os.fsync(handle)
            Path(draft).replace(_file(entry.id))
        finally:
            Path(draft).unlink(missing_ok=True)


def ids() -> list[str]:
    return [file.stem for file in _folder().glob("*.json")]


def load(attempt_id: str) -> Entry:
    try:
        return msgspec.json.decode(_file(attempt_id).read_bytes(), type=Entry)
    except (OSError, msgspec.DecodeError, UnicodeError) as error:
        raise PostmortemError(_UNREADABLE) from error


def entries() -> list[Entry]:
    """The readable ones, newest first."""
    found = []
    for attempt_id in ids():
        with suppress(PostmortemError):
            found.append(load(attempt_id))
    return sorted(found, key=lambda entry: entry.started, reverse=True)


@contextmanager
def running(attempt_id: str) -> Iterator[None]:
    """The system frees the lock however the process dies, so no attempt seems to run for ever."""
    with _holding(attempt_id, blocking=True):
        yield


@contextmanager
def claiming(source_id: str) -> Iterator[None]:
    """An attempt has no entry until its runtime is up, and a second one could start meanwhile."""
    require_none_running(source_id)
    with _holding(f"source-{source_id}", blocking=False):
        yield


def is_running(attempt_id: str) -> bool:
    lock = _lock(attempt_id)
    try:
        if Path(lock.lock_file).exists():
            with lock.acquire(_PROBE_SECONDS):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False


def require_none_running(source_id: str) -> None:
    for entry in entries():
        if source_id in (entry.source_id, entry.id) and not entry.end and is_running(entry.id):
            raise PostmortemError(_ONE_IS_RUNNING, {"id": entry.id})


def _folder() -> Path:
    return platformdirs.user_state_path("postmortem-lsp", appauthor=False) / "recoveries"


def _file(attempt_id: str) -> Path:
    return _folder() / f"{attempt_id}.json"


def _lock(name: str) -> FileLock:
    return FileLock(_folder() / f"{name}.lock", mode=0o600)


@contextmanager
def _holding(name: str, *, blocking: bool) -> Iterator[None]:
    lock = _lock(name)
    with _writing():
        try:
            lock.acquire(blocking=blocking)
        except Timeout:
            raise PostmortemError(_ONE_IS_STARTING) from None
    try:
        yield
    finally:
        # Removed any later, the file could already be another's lock.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def _writing() -> Iterator[Path]:
    try:
        _folder().mkdir(0o700, parents=True, exist_ok=True)
        yield _folder()
    except OSError as error:
        reason = (error.strerror or type(error).__name__).lower()
        raise PostmortemError(_UNWRITABLE, {"reason": reason}) from error
