"""A document as the client sees it, and what of the session each of its lines shows."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from lsprotocol import types

from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.excerpts.timeline import Row
from postmortem_lsp.lsp.buffer import Buffer
from postmortem_lsp.lsp.editor import Editor
from postmortem_lsp.lsp.positions import span, units_in
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.trace import Call, Event, Turn

# Editors draw only the start of a very long line.
_MARKED_BYTES = 120


class Spot(NamedTuple):
    report: Report
    # The turn itself on its first line, and None where a line shows no step.
    event: Event | None


class Page:
    """Mere text. Like its analysis, a page is used only on its source's thread."""

    def __init__(self, editor: Editor, text: str = "") -> None:
        self.editor = editor
        self.text = text


class NoticePage(Page):
    """Says why there is nothing to see."""

    def __init__(self, editor: Editor, message: str, *, is_compressed: bool = False) -> None:
        super().__init__(editor, f"{message}\n")
        self.message = message
        # The document is a compressed log that the editor has opened as text.
        self.is_compressed = is_compressed


class ResultPage(Page):
    def __init__(self, editor: Editor, text: str, analysis: Analysis, call: Call) -> None:
        super().__init__(editor, text)
        self.analysis = analysis
        self.call = call


class SessionPage(Page):
    """`serial` names this reading of the log in the ids of actions. Lines count from 0."""

    def __init__(self, editor: Editor, analysis: Analysis, serial: int) -> None:
        super().__init__(editor)
        self.analysis = analysis
        self.serial = serial
        self.reports = analysis.reports

    def line_of(self, event: Event) -> int | None:
        raise NotImplementedError

    def lines_of(self, turn: Turn) -> tuple[int, int] | None:
        """Its first and last."""
        raise NotImplementedError

    def at(self, line: int) -> Spot | None:
        raise NotImplementedError

    def range_at(self, line: int) -> types.Range:
        """The part of the line to underline."""
        raise NotImplementedError

    def findings_on(self, event: Event | None) -> list[Finding]:
        return self._findings.get(event, []) if event else []

    @cached_property
    def _findings(self) -> dict[Event, list[Finding]]:
        found = defaultdict(list)
        for report in self.reports:
            for finding in (*report.findings, *report.recovered):
                for event in finding.events:
                    found[event].append(finding)
        return found


class TimelinePage(SessionPage):
    def __init__(self, editor: Editor, analysis: Analysis, serial: int, rows: list[Row]) -> None:
        super().__init__(editor, analysis, serial)
        self.rows = rows
        self.text = "\n".join([row.text for row in rows]) + "\n"
        self._lines = {row.event: line for line, row in enumerate(rows)}
        self._last_lines = {row.turn: line for line, row in enumerate(rows)}
        self._reports = {report.turn: report for report in self.reports}

    def line_of(self, event: Event) -> int | None:
        return self._lines.get(event)

    def lines_of(self, turn: Turn) -> tuple[int, int] | None:
        return (self._lines[turn], self._last_lines[turn]) if turn in self._lines else None

    def at(self, line: int) -> Spot | None:
        row = self.rows[line] if line < len(self.rows) else None
        return Spot(self._reports[row.turn], row.event) if row and row.turn else None

    def range_at(self, line: int) -> types.Range:
        row, start = self.rows[line], 0
        marked = row.text
        if row.event is not row.turn:
            step, tool, subject = (text for _, text in row.cells[:3])
            start, marked = len(step), (step + tool + subject).rstrip()
        return span(line, start, units_in(marked, self.editor.encoding))


class TextPage(SessionPage):
    """A plain log, on its own lines."""

    def __init__(self, editor: Editor, analysis: Analysis, serial: int, buffer: Buffer) -> None:
        super().__init__(editor, analysis, serial)
        self._buffer = buffer

    def line_of(self, event: Event) -> int:
        return max(0, event.line - 1)

    def lines_of(self, turn: Turn) -> tuple[int, int]:
        return self.line_of(turn), max(turn.line, turn.last_line, 1) - 1

    def at(self, line: int) -> Spot | None:
        if spot := self._spots.get(line + 1):
            return spot
        started = bisect_right(self.reports, line + 1, key=lambda report: report.turn.line)
        return Spot(self.reports[started - 1], None) if started else None

    def range_at(self, line: int) -> types.Range:
        start = self._buffer.line(line)[:_MARKED_BYTES].decode(errors="ignore")
        return span(line, 0, units_in(start, self.editor.encoding))

    @cached_property
    def _spots(self) -> dict[int, Spot]:
        """Where events share a line, one with a finding wins."""
        spots = {}
        for report in self.reports:
            findings = (*report.recovered, *reversed(report.findings))
            events = [*report.turn.events(), report.turn]
            for event in (*events, *(event for each in findings for event in each.events)):
                for line, _ in event.places():
                    spots[line] = Spot(report, event)
        return spots
