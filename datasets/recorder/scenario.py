"""The vocabulary in which scenarios are written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .model import HttpError, Json, Reply

HOME = "/home/dev"
"""Stands for the temporary home folder, both in scripts and in the scrubbed logs."""
JOB = "<job>"
"""Stands for the id of the newest background job, which is known only at run time."""


@dataclass(frozen=True)
class Call:
    """A tool call, and what must really happen for the labels to hold."""

    tool: str
    arguments: Json
    shows: str = ""
    """Text that the result must contain."""
    fails: bool = False
    """Whether the result must be an error or carry a failure marker. Otherwise it must not."""
    say: str = ""


Step = Call | tuple[Call, ...] | Reply | HttpError | str
"""One model request: a call, parallel calls, a special answer or the closing reply."""


@dataclass(frozen=True)
class Turn:
    prompt: str | None
    """None for a turn that the runtime opens by itself, on a notice."""
    steps: Sequence[Step]
    causes: Sequence[str] = ()
    recovered: Sequence[str] = ()
    shut_down: bool = False
    """Whether the runtime is closed while the turn's first command runs."""

    @property
    def decision(self) -> str:
        if self.shut_down:
            return "cancelled"
        return "detected" if self.causes else "clean"


@dataclass(frozen=True)
class Project:
    """A git repository with one commit, at HOME/name."""

    name: str
    files: dict[str, str]

    def with_files(self, files: dict[str, str]) -> "Project":
        return Project(self.name, self.files | files)


@dataclass(frozen=True)
class Scenario:
    name: str
    description: str
    project: Project
    turns: Sequence[Turn]
    subagent: Sequence[Step] = ()
    secrets: Sequence[str] = ()
    latency: float = 0
    """Seconds that the model takes over each answer."""

    def labels(self, log: str) -> Json:
        """The content of labels.json, given the top-level log's path from that file."""
        turns = [
            {"turn": n, "decision": t.decision, "causes": [*t.causes], "recovered": [*t.recovered]}
            for n, t in enumerate(self.turns, start=1)
        ]
        labels = {"description": self.description, "labels": "scripted", "log": log, "turns": turns}
        return labels | ({"secrets": [*self.secrets]} if self.secrets else {})


def bash(command: str, description: str, extra: Json | None = None, **expected: Any) -> Call:
    arguments = {"description": description, "command": command, **(extra or {})}
    return Call("bash", arguments, **expected)


def read(path: str, **expected: Any) -> Call:
    return Call("read", {"file_path": path}, **expected)


def write(path: str, content: str, **expected: Any) -> Call:
    return Call("write", {"file_path": path, "content": content}, **expected)


def edit(path: str, old: str, new: str, **expected: Any) -> Call:
    return Call("edit", {"file_path": path, "old_string": old, "new_string": new}, **expected)


def glob(pattern: str, **expected: Any) -> Call:
    return Call("glob", {"pattern": pattern}, **expected)


def grep(pattern: str, **expected: Any) -> Call:
    return Call("grep", {"pattern": pattern}, **expected)
