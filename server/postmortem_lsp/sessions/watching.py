"""Noticing the turns that end while we watch, by polling the logs' sizes and times."""

import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.logs import files
from postmortem_lsp.logs.log import Log
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions.analysis import Analysis
from postmortem_lsp.sessions.discovery import Stamp, discover, existing, stamp_of
from postmortem_lsp.sessions.locating import locate
from postmortem_lsp.settings import IDLE_MINUTES, Notify
from postmortem_lsp.trace import Ending

POLL_SECONDS = 0.5

# Only this many logs are kept in memory. Another is read anew when it next changes.
_MOST_FOLLOWED = 16
_MOST_TOLD = 10_000
# A search for changed logs waits this many times as long as the last one took.
_SEARCH_PAUSE = 30


class EndedTurn(Struct, frozen=True):
    """Use `analysis` before the next poll, which may move it on."""

    analysis: Analysis
    report: Report


class _Place(Struct):
    """How far one log has been dealt with."""

    stamp: Stamp | None = None
    # Endings up to this line are old. Until it is known, `size` bytes are; else their times tell.
    lines: int | None = None
    size: int | None = None
    # Endings up to this line were there at the last poll, and have had time to settle.
    settled: int = 0


class Watcher:
    """Watches folders, logs and session ids, or else the agents' homes. Not thread-safe.

    Call `poll` every `POLL_SECONDS` or so, or iterate to have that done. `notify` may be changed.
    A subagent's failure is told with its parent's turn, unless its own log is one of `places`.
    """

    def __init__(
        self,
        *places: str | os.PathLike[str],
        notify: Notify = "detected",
        idle_minutes: float = IDLE_MINUTES,
    ) -> None:
        self.notify = notify
        # A log that has just changed is live whatever the setting, so its torn end is no finding.
        self._idle_minutes = max(idle_minutes, 1)
        self._tops = existing(each if os.path.lexists(each) else locate(each) for each in places)
        self._started = time.time()
        self._followed: dict[str, Analysis] = {}
        self._told: deque[int] = deque(maxlen=_MOST_TOLD)
        self._next_search = 0.0
        self._places = {
            path: _Place(stamp, size=stamp.size) for path, stamp in self._search().items()
        }

    def __iter__(self) -> Iterator[EndedTurn]:
        while True:
            time.sleep(POLL_SECONDS)
            yield from self.poll()

    def poll(self) -> list[EndedTurn]:
        """The turns that have ended since the last call, as far as `notify` asks for them."""
        if time.monotonic() >= self._next_search:
            stamps = self._search()
            for path in self._places.keys() - stamps.keys():
                del self._places[path]
                self._followed.pop(path, None)
        else:
            stamps = self._stamps_of_followed()
        ended = []
        for path, stamp in stamps.items():
            place = self._places.setdefault(path, _Place())
            if stamp != place.stamp or place.settled > (place.lines or 0):
                ended += self._look_at(path, stamp, place)
        return [each for each in ended if is_wanted(each.report, self.notify)]

    def _search(self) -> dict[str, Stamp]:
        began = time.thread_time()
        stamps = {found.path: found.stamp for found in discover(self._tops) if not found.error}
        self._next_search = time.monotonic() + _SEARCH_PAUSE * (time.thread_time() - began)
        return stamps

    def _stamps_of_followed(self) -> dict[str, Stamp]:
        stamps = {}
        for path in self._followed:
            with suppress(PostmortemError):
                stamps[path] = stamp_of(files.status(Path(path)))
        return stamps

    def _look_at(self, path: str, stamp: Stamp, place: _Place) -> list[EndedTurn]:
        try:
            analysis = self._updated(path, stamp, place)
        except PostmortemError:  # no log, or not yet
            place.stamp, place.settled = stamp, 0
            return []
        self._followed[path] = analysis
        if len(self._followed) > _MOST_FOLLOWED:
            del self._followed[next(iter(self._followed))]

        if place.lines is None:
            endings = (turn.ending for turn in analysis.session.turns)
            old = (each.line for each in endings if each and _is_before(each, self._started))
            place.lines = place.settled = max(old, default=0)
        ended = []
        if not analysis.session.is_subagent or analysis.path in self._tops:
            for index, turn in enumerate(analysis.session.turns):
                if turn.ending and place.lines < turn.ending.line <= place.settled:
                    report = analysis.report_at(index)
                    if self._is_news(report):
                        ended.append(EndedTurn(analysis, report))
        place.lines = max(place.lines, place.settled)
        place.stamp, place.settled = stamp, analysis.transcript.log.line_count
        return ended

    def _is_news(self, report: Report) -> bool:
        """An agent may write a turn's end again, or move, compress or migrate its log."""
        turn, names = report.turn, (finding.name for finding in report.findings)
        told = hash((report.session.id, turn.number, turn.time, report.state, *names))
        if told in self._told:
            return False
        self._told.append(told)
        return True

    def _updated(self, path: str, stamp: Stamp, place: _Place) -> Analysis:
        """Also forgets the place in a log that was replaced."""
        is_replaced = place.stamp is None or stamp.size < place.stamp.size
        if analysis := self._followed.pop(path, None):
            session = analysis.session
            if stamp != place.stamp:
                analysis.refresh()
            is_replaced = analysis.session is not session
        else:
            analysis = Analysis(Transcript(Path(path)), idle_minutes=self._idle_minutes)
        if is_replaced:
            place.lines = None
        elif place.size is not None:
            place.lines = _lines_within(analysis.path, place.size)
        place.size = None
        return analysis


def is_wanted(report: Report, notify: Notify) -> bool:
    return notify == "all" or (notify == "detected" and report.decision == "detected")


def _is_before(ending: Ending, moment: float) -> bool:
    return ending.time is not None and ending.time < 1000 * moment


def _lines_within(path: Path, size: int) -> int:
    with files.opened(path) as file:
        return sum(1 for _ in Log(path, file.read(size)).new_lines())
