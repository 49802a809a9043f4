"""A running session's steps, each told once, as rows of its timeline."""

import time
from collections.abc import Iterator
from pathlib import Path

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.timeline import Row
from postmortem_lsp.language import Language
from postmortem_lsp.sessions import analyse
from postmortem_lsp.sessions.views import Timeline
from postmortem_lsp.trace import Call, Turn

# A call that takes longer is told twice: as it runs, and with its outcome.
_SLOW_SECONDS = 2


class Steps:
    def __init__(self, log: Path, language: Language, *, excerpts: bool, width: int) -> None:
        self._analysis = analyse(log, ended=False)
        self._timeline = Timeline(self._analysis, language, excerpts=excerpts, width=width)
        self._rows: list[Row] = []
        self._told: set[object] = set()

    def new(self) -> Iterator[Row]:
        analysis = self._analysis
        lines = analysis.transcript.log.line_count
        try:
            analysis.refresh()
            if analysis.transcript.log.line_count != lines:
                self._rows = self._timeline.rows(analysis.reports)
        except PostmortemError:  # the attempt goes on, even if it can no longer be watched
            return
        for row in self._rows:
            event = row.event
            if event is None or isinstance(event, Turn):
                continue
            is_pending = isinstance(event, Call) and event.status == "pending"
            is_young = time.time() - (event.time or 0) / 1000 < _SLOW_SECONDS
            key = (type(event), event.line, event.part, is_pending)
            if key not in self._told and not (is_pending and is_young):
                self._told.add(key)
                yield row
