"""The files that may be session logs: in the agents' homes, or anywhere below given folders."""

import errno
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs import files
from postmortem_lsp.readers import agents
from postmortem_lsp.readers.agent import Agent

_NO_SUCH_PLACE = Phrase("the folder or file does not exist", "文件夹或文件不存在")
_NEVER_ENTERED = (".git", "node_modules")


class Stamp(NamedTuple):
    """Differs whenever the file does."""

    size: int
    modified: float
    status_changed: int
    inode: int


class Found(NamedTuple):
    path: str
    stamp: Stamp = Stamp(0, 0, 0, 0)
    # Why it cannot be read, if that is known already.
    error: PostmortemError | None = None


def stamp_of(status: os.stat_result) -> Stamp:
    return Stamp(status.st_size, status.st_mtime, status.st_ctime_ns, status.st_ino)


def existing(places: Iterable[str | os.PathLike[str]]) -> list[Path]:
    paths = [Path(os.path.normpath(files.absolute(place))) for place in places]  # links stay
    if not all(map(os.path.lexists, paths)):
        raise PostmortemError(_NO_SUCH_PLACE)
    return paths


def discover(places: Iterable[Path]) -> list[Found]:
    """Each file once, however many ways lead to it. With no places, the user's own logs."""
    walk = _Walk()
    tops = [str(place) for place in places]
    for path in tops or (str(log) for agent in agents() for log in agent.logs(None)):
        walk.start_at(path)
    return walk.found


def agent_naming(name: str) -> Agent | None:
    """The agent that gives its logs such a name."""
    return next((agent for agent, matches in _log_names() if matches.fullmatch(name)), None)


def may_be_log(name: str) -> bool:
    return ".jsonl" in name or name.endswith((".zst", ".zstd"))


@cache
def _log_names() -> list[tuple[Agent, re.Pattern[str]]]:
    return [(agent, re.compile(agent.log_name)) for agent in agents()]


# Paths are strings here: a Path for each entry would double the time of a repeated scan.
class _Walk:
    def __init__(self) -> None:
        self.found: list[Found] = []
        self._seen: set[object] = set()
        self._links: list[str] = []

    def start_at(self, top: str) -> None:
        """Links come last, so that a file is known by the path beside which its subagents lie."""
        waiting = [top]
        while waiting or self._links:
            path = (waiting or self._links).pop()
            try:
                waiting += self._visit(path)
            except OSError as error:
                self._note(path, error)
            except PostmortemError as error:
                if path.endswith(".zip"):
                    self.found.append(Found(path, error=error))

    def _visit(self, path: str) -> list[str]:
        status = os.stat(path)  # noqa: PTH116
        identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
        if identity in self._seen:
            return []
        self._seen.add(identity)
        if stat.S_ISDIR(status.st_mode):
            return self._entries(path)
        if agent_naming(path.rpartition(os.sep)[2]):
            self.found.append(Found(path, stamp_of(status)))
        elif stat.S_ISREG(status.st_mode):
            self.found += (Found(log, stamp_of(status)) for log in _contents(path))
        return []

    def _entries(self, folder: str) -> list[str]:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing if entry.name not in _NEVER_ENTERED}
        paths = []
        for name in sorted(_live(folder, list(entries)), reverse=True):
            entry = entries[name]
            if not entry.is_symlink():
                paths.append(entry.path)
            elif Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(entry.path)):
                self._note(entry.path, OSError(errno.ELOOP, "a link leads back to its own folder"))
            else:
                self._links.append(entry.path)
        return paths

    def _note(self, path: str, error: OSError) -> None:
        is_gone = isinstance(error, FileNotFoundError)
        if path not in self._seen and (not is_gone or may_be_log(Path(path).name)):
            self._seen.add(path)
            self.found.append(Found(path, error=files.plain_error(error)))


def _contents(path: str) -> Iterator[str]:
    """The file itself, or if it is a zip the logs inside it."""
    try:
        is_zip = files.is_folder(Path(path))
    except PostmortemError:
        is_zip = False  # reading it will say why not
    if not is_zip:
        yield path
        return
    folders = defaultdict(list)
    for *parents, name in files.members(Path(path)):
        if may_be_log(name) and "__MACOSX" not in parents:
            folders[str(Path(path, *parents))].append(name)
    for folder, names in folders.items():
        yield from (str(Path(folder, name)) for name in _live(folder, names))


def _live(folder: str, names: list[str]) -> list[str]:
    """Without the older generations of a log, whose names differ only after the first dot."""
    if len(names) < 2:
        return names
    generations = defaultdict(list)
    for name in names:
        if ".jsonl" in name and (agent := agent_naming(name)):
            generations[agent, name.partition(".")[0]].append(name)
    older = set()
    for (agent, _), alike in generations.items():
        if len(alike) > 1:
            live = agent.log_in(Path(folder))
            older |= set(alike) - {
                live.name if live and live.name in alike else min(alike, key=len)
            }
    return [name for name in names if name not in older]
