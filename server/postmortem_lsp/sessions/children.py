"""Finding the log of the subagent that a call started."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.logs import files
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions.sharing import shared_transcript
from postmortem_lsp.trace import Call, Digest, Session


class Child(NamedTuple):
    # An inline child shares its parent's transcript.
    transcript: Transcript
    session: Session


class Family:
    """The logs below one session, each read once however many of them name it."""

    def __init__(self) -> None:
        self.read: dict[Path, Transcript] = {}
        # Each log that was looked for and found, with the time of its last change as it was read.
        self.logs: dict[Path, float] = {}
        self.listings: dict[object, Any] = {}

    def refresh(self) -> None:
        self.listings.clear()
        for path in [path for path, then in self.logs.items() if files.modified(path) != then]:
            del self.logs[path]
            if transcript := self.read.pop(path, None):
                with suppress(PostmortemError):
                    self.logs[path] = files.modified(path)
                    transcript.update()
                    self.read[path] = transcript


class Children:
    """Those of one session, as they are now."""

    def __init__(self, transcript: Transcript, session: Session, family: Family) -> None:
        self._transcript = transcript
        self._session = session
        self._family = family
        # The ids that were asked for in vain. None stands for the search among all neighbours.
        self.missing: set[str | None] = set()

    def of(self, call: Call) -> Child | None:
        with files.remembering(self._family.listings):
            found = self._named(call.child) if call.child else self._prompted_by(call)
        if found is None:
            self.missing |= {call.child or None, None}
        return found

    def _named(self, child_id: str) -> Child | None:
        filed = (child for child in self._in_logs(child_id) if child.session.id == child_id)
        return self._inline.get(child_id) or next(filed, None) or self._by_id.get(child_id)

    def _prompted_by(self, call: Call) -> Child | None:
        """The oldest format names no child. Its first prompt is the call's, and it starts later."""
        launch = call.origins[0] if call.origins else call
        alike = self._by_prompt.get(launch.payload, [])
        if not alike or not alike[0].session.created:
            return next(iter(alike), None)
        first = bisect_left(alike, launch.time or -inf, key=_created)
        return alike[first] if first < len(alike) else None

    @cached_property
    def _inline(self) -> dict[str, Child]:
        sessions = reversed(self._session.inline_children)
        return {session.id: Child(self._transcript, session) for session in sessions}

    @cached_property
    def _all(self) -> list[Child]:
        inline = (Child(self._transcript, session) for session in self._session.inline_children)
        return sorted([*inline, *self._in_logs(None)], key=_created)

    @cached_property
    def _by_id(self) -> dict[str, Child]:
        return {child.session.id: child for child in reversed(self._all)}

    @cached_property
    def _by_prompt(self) -> dict[Digest | None, list[Child]]:
        found: dict[Digest | None, list[Child]] = {}
        for child in self._all:
            for turn in child.session.turns:
                for prompt in turn.prompts:
                    found.setdefault(prompt.digest, []).append(child)
        return found

    def _in_logs(self, child_id: str | None) -> Iterator[Child]:
        own = self._transcript.path
        for path in self._transcript.agent.child_logs(own, child_id):
            if path == own or (child_id is None and _started_by(path) != self._session.id):
                continue
            if transcript := self._opened(path):
                yield Child(transcript, transcript.session)

    def _opened(self, path: Path) -> Transcript | None:
        family = self._family
        if path not in family.logs:
            family.logs[path] = files.modified(path)
            with suppress(PostmortemError):
                family.read[path] = shared_transcript(path)
        return family.read.get(path)


@files.remembered
def _started_by(log: Path) -> str | None:
    with suppress(PostmortemError):
        status = files.status(log)
        return _parent_in(log, status.st_size, status.st_ctime_ns)
    return None


# Each parent among many logs asks about all of its neighbours.
@lru_cache(20_000)
def _parent_in(log: Path, *_stamp: int) -> str | None:
    session = Transcript(log, opening_only=True).session
    return session.parent if session.is_subagent else None


def _created(child: Child) -> float:
    return child.session.created or -inf
