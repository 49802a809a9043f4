"""One session with its reports, joined to its subagents and judged live or over."""

import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from postmortem_lsp.diagnosis.diagnoser import Diagnoser
from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.logs import files
from postmortem_lsp.readers.transcript import Progress, Transcript
from postmortem_lsp.sessions.children import Children, Family
from postmortem_lsp.sessions.locating import transcript_of
from postmortem_lsp.settings import IDLE_MINUTES
from postmortem_lsp.trace import Call, Session

# Also ends the search when logs name each other as children.
_DEEPEST_CHILD = 8
_UNDER_WAY = ("pending", "background")


class Analysis:
    """Reports are made when first asked for, and stand until `refresh`. Not thread-safe.

    `ended` says whether the agent has stopped. None judges by how long the log has been idle.
    """

    def __init__(
        self,
        transcript: Transcript,
        *,
        ended: bool | None = None,
        idle_minutes: float = IDLE_MINUTES,
        session: Session | None = None,
        parent: "Analysis | None" = None,
    ) -> None:
        self.transcript = transcript
        self.ended = ended
        self.idle_minutes = idle_minutes
        self._depth: int = parent._depth + 1 if parent else 0
        self.session = session or transcript.session
        self._family: Family = parent._family if parent else Family()
        # Shared by the whole family, or logs that name each other would be judged once a path.
        # Only `_below` keeps them alive, so a scan frees each family as soon as it is done.
        self._analysed: WeakValueDictionary[tuple[Session, int], Analysis] = (
            parent._analysed if parent else WeakValueDictionary()
        )
        self._below: set[Analysis] = set()
        self._diagnose()

    @property
    def path(self) -> Path:
        return self.transcript.path

    @property
    def turn_numbers(self) -> list[int]:
        return [turn.number for turn in self.session.turns]

    @property
    def last_report(self) -> Report:
        return self.report_at(len(self._diagnoser.turns) - 1)

    @property
    def reports(self) -> list[Report]:
        """One for each turn. A session without turns has one report that says so."""
        return [self.report_at(index) for index in range(len(self._diagnoser.turns))]

    def report_at(self, index: int) -> Report:
        """The report on `session.turns[index]`."""
        return self._diagnoser.report(index, self._child_report)

    def refresh(self, content: bytes | None = None, progress: Progress | None = None) -> None:
        """Read what the log and its subagents' logs have gained, and judge liveness anew.

        A turn that nothing has touched keeps its `Report`, the very same object.
        """
        earlier, session = self._diagnoser, self.session
        earlier.snapshot()
        self.transcript.update(content, progress)
        if self.transcript.session is not self.session:
            self.session = self.transcript.session
            self._family = Family()
        self._family.refresh()
        self._analysed, self._below = WeakValueDictionary(), set()
        self._diagnose()
        if self.session is session:
            self._diagnoser.take_over(earlier)

    def child_of(self, call: Call) -> "Analysis | None":
        """The subagent that a call started or heard from, if its log is at hand."""
        child = self._children.of(call) if self._depth < _DEEPEST_CHILD else None
        if child is None:
            return None
        key = child.session, self._depth + 1
        analysis = self._analysed[key] = self._analysed.get(key) or Analysis(
            child.transcript,
            ended=self.ended,
            idle_minutes=self.idle_minutes,
            session=child.session,
            parent=self,
        )
        self._below.add(analysis)
        return analysis

    def child_logs(self) -> dict[Path, float]:
        """The subagents' logs that the reports so far rest on, with when each had last changed."""
        return dict(self._family.logs)

    def missing_children(self) -> dict[Path, set[str | None]]:
        """By its parent's log, the subagents that the reports so far had to do without."""
        missing: dict[Path, set[str | None]] = {}
        for each in (self, *self._analysed.values()):
            if each._children.missing:
                missing.setdefault(each.path, set()).update(each._children.missing)
        return missing

    def _diagnose(self) -> None:
        self._children = Children(self.transcript, self.session, self._family)
        log = self.transcript.log
        self.is_live = self._was_active_lately() if self.ended is None else not self.ended
        is_torn = log.is_torn and self.session is self.transcript.session
        torn_line = log.line_count + 1 if is_torn else None
        self._diagnoser = Diagnoser(self.session, is_live=self.is_live, torn_line=torn_line)

    def _was_active_lately(self) -> bool:
        since = time.time() - 60 * self.idle_minutes
        if files.modified(self.path) > since:
            return True
        # A parent writes nothing while it waits for a subagent.
        turn = self.session.turns[-1] if self.session.turns else None
        calls = turn.calls if turn and turn.ending is None else []
        waiting = (c for c in calls if c.action == "delegate" and c.status in _UNDER_WAY)
        return any(child.is_live for child in map(self.child_of, waiting) if child)

    def _child_report(self, call: Call) -> Report | None:
        """On the last turn that the child had begun when the call learnt of its end."""
        child = self.child_of(call)
        if child is None or not child.session.turns:
            return None
        learnt = call.result.time if call.result else None
        begun = [
            index
            for index, turn in enumerate(child.session.turns)
            if not (learnt and turn.time) or turn.time <= learnt
        ]
        return child.report_at(begun[-1] if begun else 0)


def analyse(
    log: str | os.PathLike[str] | None = None,
    *,
    ended: bool | None = None,
    idle_minutes: float = IDLE_MINUTES,
) -> Analysis:
    """Analyse a file, a session folder, an exported zip or the session with that id.

    With no `log`, it is the newest session of the current directory; with a project's folder,
    the newest that ran there.
    Raises `PostmortemError` if there is no such log, or it cannot be read at all.
    """
    return Analysis(transcript_of(log), ended=ended, idle_minutes=idle_minutes)


def analyse_events(events: Iterable[Mapping[str, Any]], *, ended: bool = False) -> Analysis:
    """Analyse rows that are already in memory. They need no header."""
    content = msgspec.json.Encoder().encode_lines(list(events))
    return Analysis(Transcript(Path(os.devnull), content), ended=ended)
