"""Many sessions, each summed up by its last turn."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec import structs

from postmortem_lsp.logs import files
from postmortem_lsp.sessions.cache import Cache
from postmortem_lsp.sessions.discovery import Found, agent_naming, discover, existing
from postmortem_lsp.sessions.families import arranged
from postmortem_lsp.sessions.locating import project_folders
from postmortem_lsp.sessions.summarising import Reading, key_of, read_all, unreadable
from postmortem_lsp.sessions.summary import Summary
from postmortem_lsp.sessions.workers import read_in_parallel
from postmortem_lsp.settings import IDLE_MINUTES

# Told how many files have been read, and how many need reading. It may raise to stop the scan.
ScanProgress = Callable[[int, int], object]


def scan(
    *places: str | os.PathLike[str],
    project: str | os.PathLike[str] | None = None,
    since: float | None = None,
    causes: Iterable[str] = (),
    failed_only: bool = False,
    excerpts: bool = True,
    idle_minutes: float = IDLE_MINUTES,
    cache: bool = True,
    executor: Executor | None = None,
    progress: ScanProgress | None = None,
) -> list[Summary]:
    """Sum up the sessions in these folders, zips and files, or else in the agents' homes.

    They come newest first, with each subagent after its parent. `project` keeps those that ran in
    that directory's repository, and `since` those active since then, in seconds since the epoch.
    A log that cannot be read has a summary with an `error`. Only a place that does not exist
    raises `PostmortemError`.
    """
    tops = existing(places)
    logs = discover(tops)
    readings = {found: unreadable(found, found.error) for found in logs if found.error}
    store = Cache(tops, logs, idle_minutes) if cache else None
    with files.remembering():
        for found in logs:
            if store and not found.error and (reading := store.get(found, excerpts=excerpts)):
                readings[found] = reading
        unread = [found for found in logs if found not in readings]
        read = partial(read_all, idle_minutes=idle_minutes, excerpts=excerpts)
        try:
            with closing(read_in_parallel(unread, read, executor)) as results:
                for done, (found, reading) in enumerate(results, 1):
                    readings[found] = reading
                    if store:
                        store.put(found, reading)
                    if progress:
                        progress(done, len(unread))
        finally:
            if store:
                store.save()

    rows = _sessions([(found, readings[found]) for found in logs], project)
    if not excerpts:
        rows = [structs.replace(row, title="", project="") for row in rows]
    wanted = set(causes)
    return arranged(
        row
        for row in rows
        if (since is None or row.time >= since)
        and (not wanted or row.cause in wanted or row.variant in wanted)
        and (not failed_only or row.needs_attention)
    )


def _sessions(
    readings: list[tuple[Found, Reading]], project: str | os.PathLike[str] | None
) -> list[Summary]:
    """One for each session. Of its copies in one folder, the one that goes furthest counts."""
    root = None if project is None else key_of(str(project_folders(Path(project).resolve())[-1]))
    latest: dict[object, Summary] = {}
    for found, reading in readings:
        if reading.summary is None or (root and root not in reading.folders):
            continue
        row = structs.replace(reading.summary, path=Path(found.path))
        is_known = row.agent and row.session_id != "unknown"
        folder = found.path.rpartition(os.sep)[0]
        key = (folder, row.session_id, reading.created) if is_known else found.path
        latest[key] = max(latest[key], row, key=_reach) if key in latest else row
    return list(latest.values())


def _reach(row: Summary) -> tuple[int, float, bool]:
    return row.turn, row.time, agent_naming(row.path.name) is not None
