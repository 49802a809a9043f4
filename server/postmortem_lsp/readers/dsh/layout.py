"""Where DSH keeps its logs: `<root>/<project>/<session>/session[.vN].jsonl[.zstd]`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from postmortem_lsp.logs import files

LOG_NAME = r"session(?:\.v(\d{1,6}))?\.jsonl(\.zstd)?"
_LONGEST_PROJECT = 251


def home() -> Path:
    return Path(os.environ.get("DSH_HOME", "").strip() or "~/.dsh").expanduser()


def root() -> Path:
    return home() / "sessions"


def logs(directory: Path | None) -> Iterator[Path]:
    projects = [_project_name(directory)] if directory else files.names_in(root())
    for project in projects:
        yield from _logs_below(root() / project)


def log_in(folder: Path) -> Path | None:
    """The live log. Migration leaves older generations beside it."""
    found = [match for name in files.names_in(folder) if (match := re.fullmatch(LOG_NAME, name))]
    live = max(found, key=lambda match: (int(match[1] or 0), bool(match[2])), default=None)
    return folder / live[0] if live else None


def child_logs(log: Path, child: str | None) -> Iterator[Path]:
    # On disk a child lies beside its parent; in an export, below `subagents`.
    for folder in (log.parent / "subagents", log.parent.parent):
        if child is None:
            yield from _logs_below(folder)
        elif found := log_in(folder / child):
            yield found


@files.remembered
def _logs_below(project: Path) -> list[Path]:
    return [log for name in files.names_in(project) if (log := log_in(project / name))]


def _project_name(directory: Path) -> str:
    dashed = re.sub(r"[/\\:]+", "-", str(directory)).lstrip("-")
    escaped = re.sub(r"[^A-Za-z0-9._-]+", _escape, dashed)
    return f"--{escaped[:_LONGEST_PROJECT] or 'root'}--"


def _escape(match: re.Match[str]) -> str:
    return "~" + match[0].encode("utf-16-be", "surrogatepass").hex("~", 2).upper()
