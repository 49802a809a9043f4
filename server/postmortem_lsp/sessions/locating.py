"""From what a user names (a file, a folder, a zip, an id, or nothing) to a log."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs import files
from postmortem_lsp.readers import agents
from postmortem_lsp.readers.transcript import Transcript

_NOT_FOUND = Phrase(
    "the log does not exist: no file, folder or session id has that name",
    "日志不存在：没有这个名称的文件、文件夹或会话 ID",
)
_AMBIGUOUS = Phrase(
    "{count} sessions have an id like that; give more of it",
    "有 {count} 个会话的 ID 与之相符，请给出更完整的 ID",
)
_NO_LOG_INSIDE = Phrase(
    "the folder or zip is not that of one session; `postmortem scan` takes a folder of many",
    "该文件夹或 zip 不是单个会话；多个会话请用 `postmortem scan`",
)
_NONE_HERE = Phrase(
    "no session ran in this directory; name a log, or try `postmortem scan` or `postmortem demo`",
    "此目录下没有运行过会话；请指定日志，或试试 `postmortem scan`、`postmortem demo`",
)
_SHORT_ID = Phrase(
    "the log does not exist; a session id needs at least its first eight characters",
    "日志不存在；会话 ID 至少要给出前 8 个字符",
)
_SESSION_ID = r"[\w-]{8,100}"
_START_OF_ID = r"[0-9a-f]{3,7}"
_DEEPEST_WRAPPER = 4


def transcript_of(name: str | os.PathLike[str] | None) -> Transcript:
    if name is None:
        return newest_in(files.absolute("."))
    try:
        return Transcript(locate(name))
    except PostmortemError:
        # Only this very folder: a damaged session's folder must not stand for the project above.
        is_folder = os.path.isdir(name)  # noqa: PTH112 (never raises)
        if is_folder and (newest := _newest_of(files.absolute(name).resolve())):
            return newest
        raise


def locate(name: str | os.PathLike[str]) -> Path:
    try:
        files.status(path := files.absolute(name))
    except PostmortemError:
        if re.fullmatch(_SESSION_ID, os.fspath(name)):
            return _with_id(os.fspath(name))
        if re.fullmatch(_START_OF_ID, os.fspath(name)):
            raise PostmortemError(_SHORT_ID) from None
        raise
    return _inside(path) if files.is_folder(path) else path


def newest_in(directory: Path) -> Transcript:
    """The newest top-level session with a turn, of a directory or else of its project."""
    for folder in project_folders(directory):
        if newest := _newest_of(folder):
            return newest
    raise PostmortemError(_NONE_HERE)


def _newest_of(folder: Path) -> Transcript | None:
    for log in sorted(_logs_of(folder), key=files.modified, reverse=True):
        with suppress(PostmortemError):
            opening = Transcript(log, opening_only=True)
            if opening.session.is_subagent or not ran_in(opening, folder):
                continue
            if (transcript := Transcript(log)).session.turns:
                return transcript
    return None


def project_folders(directory: Path) -> list[Path]:
    """A directory, and those above it up to the root of its Git repository."""
    folders = [directory, *directory.parents]
    root = next((folder for folder in folders if os.path.lexists(folder / ".git")), directory)
    return folders[: folders.index(root) + 1]


def ran_in(transcript: Transcript, folder: Path) -> bool:
    return Path(transcript.directory()) == folder


def _logs_of(directory: Path | None) -> Iterator[Path]:
    return (log for agent in agents() for log in agent.logs(directory))


def _with_id(session_id: str) -> Path:
    logs = list(_logs_of(None))
    # A folder with the id can also hold the logs of the session's subagents.
    found = [log for log in logs if session_id in log.name] or [
        log
        for log in logs
        if log.parent.name.removeprefix("session-").startswith(session_id)
        or log.parent.name.startswith(session_id)
    ]
    if len(found) > 1:
        raise PostmortemError(_AMBIGUOUS, {"count": len(found)})
    if not found:
        raise PostmortemError(_NOT_FOUND)
    return found[0]


def _inside(folder: Path) -> Path:
    """Archivers like to wrap what they are given in a folder."""
    for _ in range(_DEEPEST_WRAPPER):
        if log := next(filter(None, (agent.log_in(folder) for agent in agents())), None):
            return log
        names = [name for name in files.names_in(folder) if not name.startswith((".", "__MACOSX"))]
        logs = [name for name in names if ".jsonl" in name]
        if len(logs) == 1:
            return folder / logs[0]
        if len(names) != 1:
            break
        folder /= names[0]
    raise PostmortemError(_NO_LOG_INSIDE)
