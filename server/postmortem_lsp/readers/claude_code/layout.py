"""Where Claude Code keeps its logs: `<root>/<project>/<session>.jsonl`.

A subagent's is `<session>/subagents/agent-<id>.jsonl`, or in version 2.0 lies beside its parent's.
"""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from postmortem_lsp.logs import files
from postmortem_lsp.readers.claude_code import names
from postmortem_lsp.signals.digests import shareable_id

LOG_NAME = r"(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|agent-[\w-]*[0-9a-f]{6})\.jsonl"
_LONGEST_PROJECT = 200
# Workflows keep their subagents in `subagents/workflows/<run>`.
_DEEPEST_CHILD = 2


def root() -> Path:
    home = os.environ.get("CLAUDE_CONFIG_DIR", "").strip() or "~/.claude"
    return Path(home).expanduser() / "projects"


def logs(directory: Path | None) -> Iterator[Path]:
    for project in _projects(directory):
        folder = root() / project
        for name in files.names_in(folder):
            if name.endswith(".jsonl"):
                yield folder / name
            elif "." not in name:
                yield from _agent_logs(folder / name / "subagents", _DEEPEST_CHILD)


def log_in(folder: Path) -> Path | None:
    """The log beside a session's folder, or the only one in a folder that it was copied to."""
    beside = f"{folder.name}.jsonl"
    if beside in files.names_in(folder.parent):
        return folder.parent / beside
    inside = [name for name in files.names_in(folder) if name.endswith(".jsonl")]
    own = [name for name in inside if not name.startswith("agent-")]
    return folder / own[0] if len(own) == 1 else None


def child_logs(log: Path, child: str | None) -> Iterator[Path]:
    by_id = _logs_around(log)
    found = chain.from_iterable(by_id.values()) if child is None else by_id.get(child, ())
    return (path for path in found if path != log)


@files.remembered
def _logs_around(log: Path) -> dict[str, list[Path]]:
    folder, session = log.parent, log.name.partition(".")[0]
    # A log that was renamed no longer says which folder is its own.
    sessions = [session] if names.SESSION_ID.fullmatch(session) else files.names_in(folder)
    homes = [folder / name for name in sessions if names.SESSION_ID.fullmatch(name)]
    places = [(home / "subagents", _DEEPEST_CHILD) for home in (*homes, folder)]
    by_id: dict[str, list[Path]] = {}
    for place, depth in (*places, (folder, 0)):
        for path in _agent_logs(place, depth):
            agent = path.name.removeprefix("agent-").removesuffix(".jsonl")
            by_id.setdefault(shareable_id(agent, names.AGENT_ID), []).append(path)
    return by_id


def _agent_logs(folder: Path, depth: int) -> Iterator[Path]:
    for name in sorted(files.names_in(folder)):
        if name.startswith("agent-") and name.endswith(".jsonl"):
            yield folder / name
        elif depth and "." not in name:
            yield from _agent_logs(folder / name, depth - 1)


def _projects(directory: Path | None) -> list[str]:
    if directory is None:
        return files.names_in(root())
    # One dash for each UTF-16 unit.
    name = re.sub(r"[^A-Za-z0-9]", lambda c: "--" if c[0] > "\uffff" else "-", str(directory))
    if len(name) <= _LONGEST_PROJECT:
        return [name]
    # A long name is cut, and ends in a hash that differs between builds.
    return [found for found in files.names_in(root()) if found.startswith(name[:_LONGEST_PROJECT])]
