"""Finding the log of the subagent that a call started."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.logs import files
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.trace import Call, Session


class Child(NamedTuple):
    # An inline child shares its parent's transcript.
    transcript: Transcript
    session: Session


class Children:
    def __init__(self, transcript: Transcript, session: Session) -> None:
        self._transcript = transcript
        self._session = session
        self._read: dict[Path, Transcript] = {}
        self._all: list[Child] | None = None
        # Each log that was looked for and found, with the time of its last change as it was read.
        self.logs: dict[Path, float] = {}
        # The ids that were asked for in vain. None stands for the search among all neighbours.
        self.missing: set[str | None] = set()

    def refresh(self) -> None:
        self._all = None
        self.missing.clear()
        for path in [path for path, then in self.logs.items() if files.modified(path) != then]:
            del self.logs[path]
            if transcript := self._read.pop(path, None):
                with suppress(PostmortemError):
                    self.logs[path] = files.modified(path)
                    transcript.update()
                    self._read[path] = transcript

    def of(self, call: Call) -> Child | None:
        if call.child:
            for child in self._candidates(call.child):
                if child.session.id == call.child:
                    return child
        launch = call.origins[0] if call.origins else call
        # The oldest format names no child. Its first prompt is the call's, and it starts after it.
        alike = [
            child
            for child in self.all()
            if child.session.id == call.child
            or (not call.child and _answers(child.session, launch))
        ]
        if not alike:
            self.missing |= {call.child or None, None}
        return min(alike, key=lambda child: child.session.created or 0, default=None)

    def all(self) -> list[Child]:
        if self._all is None:
            self._all = list(self._candidates(None))
        return self._all

    def _candidates(self, child_id: str | None) -> Iterator[Child]:
        for session in self._session.inline_children:
            yield Child(self._transcript, session)
        for path in self._transcript.agent.child_logs(self._transcript.path, child_id):
            if path != self._transcript.path and (transcript := self._opened(path, child_id)):
                yield Child(transcript, transcript.session)

    def _opened(self, path: Path, child_id: str | None) -> Transcript | None:
        if path not in self._read:
            with suppress(PostmortemError):
                if child_id is None and _started_by(path) != self._session.id:
                    return None
                self.logs[path] = files.modified(path)
                self._read[path] = Transcript(path)
        return self._read.get(path)


@files.remembered
def _started_by(log: Path) -> str | None:
    status = files.status(log)
    return _parent_in(log, status.st_size, status.st_ctime_ns)


# Each parent among many logs asks about all of its neighbours.
@lru_cache(20_000)
def _parent_in(log: Path, *_stamp: int) -> str | None:
    session = Transcript(log, opening_only=True).session
    return session.parent if session.is_subagent else None


def _answers(child: Session, launch: Call) -> bool:
    if child.created and launch.time and child.created < launch.time:
        return False
    prompts = (prompt.digest for turn in child.turns for prompt in turn.prompts)
    return launch.payload is not None and launch.payload in prompts
