"""Where Codex keeps its logs: `sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl[.zst]`."""

import os
from collections.abc import Iterator
from pathlib import Path

from postmortem_lsp.logs import files
from postmortem_lsp.readers.codex.names import SESSION_ID

LOG_NAME = r"rollout-\d{4}-[\w-]+\.jsonl(?:\.zst)?"
_STORES = ("sessions", "archived_sessions")
_DATE_DEPTH = 3


def root() -> Path:
    return Path(os.environ.get("CODEX_HOME", "").strip() or "~/.codex").expanduser() / "sessions"


def logs(directory: Path | None) -> Iterator[Path]:
    """The latest started first. Only a log itself says which directory it belongs to."""
    found = [log for store in _STORES for log in _logs_below(root().parent / store)]
    return iter(sorted(found, key=lambda log: log.name, reverse=True))


def log_in(folder: Path) -> Path | None:
    """A session has no folder of its own, so a folder stands only for its sole log."""
    names = _log_names(files.names_in(folder))
    return folder / names[0] if len(names) == 1 else None


def child_logs(log: Path, child: str | None) -> Iterator[Path]:
    """A child is filed under the day on which it started, which may not be its parent's."""
    if child is None:
        yield from (other for other in _logs_beside(log.parent) if other != log)
    elif found := _by_id(log.parent).get(child):
        yield from found
    elif store := next((each for each in log.absolute().parents if each.name in _STORES), None):
        for name in _STORES:
            yield from _by_id(store.parent / name).get(child, ())


@files.remembered
def _logs_beside(folder: Path) -> list[Path]:
    return list(_logs_below(folder, depth=0))


@files.remembered
def _by_id(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for log in _logs_below(folder) if folder.name in _STORES else _logs_beside(folder):
        for each in SESSION_ID.findall(log.name):
            found.setdefault(each, []).append(log)
    return found


def _logs_below(folder: Path, depth: int = _DATE_DEPTH) -> Iterator[Path]:
    names = files.names_in(folder)
    for name in _log_names(names):
        yield folder / name
    if depth:
        for name in filter(str.isdecimal, names):
            yield from _logs_below(folder / name, depth - 1)


def _log_names(names: list[str]) -> list[str]:
    """While a log is being compressed or resumed both forms exist, and the plain one is live."""
    rollouts = {name for name in names if name.startswith("rollout-")}
    return sorted(
        name
        for name in rollouts
        if name.endswith(".jsonl")
        or (name.endswith(".jsonl.zst") and name.removesuffix(".zst") not in rollouts)
    )
