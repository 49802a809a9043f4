"""Telling the user, once, that a turn of an open log has ended."""

import time
from typing import Any

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import joined
from postmortem_lsp.lsp.actions import commands_for
from postmortem_lsp.lsp.pages import Page, SessionPage
from postmortem_lsp.outputs.headlines import headline_of
from postmortem_lsp.outputs.titles import title_of
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.sessions.watching import POLL_SECONDS

TURN_ENDED = "postmortem/turnEnded"


class Told(set[object]):
    """Shared by all that follow one log, such as its timeline and its buffer."""


class Endings:
    """A turn that goes idle ends too. All that a session holds when it is first seen is old."""

    def __init__(self, told: Told) -> None:
        self._told = told
        self._session: object = None
        self._version = 0
        self._seen: set[object] = set()
        # An agent may take an ending back, and a subagent's log may lag, so each waits a moment.
        self._settling: dict[object, float] = {}

    def new_in(self, analysis: Analysis, version: int) -> list[Report]:
        if version == self._version and not self._settling:
            return []
        session = (analysis.session.id, analysis.session.created)
        over = {
            (report.turn.number, report.turn.ending and report.turn.ending.line): report
            for report in analysis.reports
            if report.turn.line and not report.is_live
        }
        if session != self._session:
            self._session, self._seen = session, set(over)
        now, self._version = time.monotonic(), version
        self._settling = {
            key: self._settling.get(key, now) for key in over if key not in self._seen
        }
        new = []
        for key, report in over.items():
            if now - self._settling.get(key, now) >= POLL_SECONDS:
                del self._settling[key]
                self._seen.add(key)
                names = (finding.name for finding in report.findings)
                if (outcome := (session, key[0], report.state, *names)) not in self._told:
                    self._told.add(outcome)
                    new.append(report)
        return new


def announcement(report: Report, page: Page, uri: str) -> dict[str, Any]:
    """The parameters of `TURN_ENDED`. The message is shareable."""
    language = page.editor.language
    sentences = [headline_of(report, language)]
    sentences += [title_of(finding, language) for finding in report.findings[:1]]
    line, commands = None, []
    if isinstance(page, SessionPage):
        line = page.line_of(report.findings[0].events[-1] if report.findings else report.turn)
        commands = commands_for(page, report)
    return {
        "uri": uri,
        "line": line or 0,
        "turn": report.turn.number,
        "failed": bool(report.findings),
        "message": joined(language, *sentences),
        "commands": commands,
    }
