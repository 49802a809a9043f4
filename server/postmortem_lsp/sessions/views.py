"""The local views of an analysis, where its diagnosis meets its log's masked text."""

from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.excerpts.context import context_of
from postmortem_lsp.excerpts.labels import Labels
from postmortem_lsp.excerpts.timeline import SUBJECT_WIDTH, Mark, Row, Section, rows_of
from postmortem_lsp.language import Language
from postmortem_lsp.outputs.repair import MOST_FINDINGS, repair_prompt
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions.analysis import Analysis
from postmortem_lsp.trace import Call, Event


class Timeline:
    """Keep one for as long as its analysis has the same `session`: it remembers what it masked."""

    def __init__(
        self, analysis: Analysis, language: Language, *, excerpts: bool, width: int = SUBJECT_WIDTH
    ) -> None:
        self._labels = Labels(analysis.transcript, width, excerpts=excerpts)
        self._language = language

    def rows(self, reports: list[Report], *, problems_only: bool = False) -> list[Row]:
        """Turns are parted by an empty row."""
        shown = [
            (section, section.events(problems_only=problems_only))
            for section in (_section(report, problems_only) for report in reports)
            if section.marks or (section.turn.line and not problems_only)
        ]
        self._labels.learn(
            event for section, events in shown for event in (*section.turn.prompts[:1], *events)
        )
        rows: list[Row] = []
        for section, events in shown:
            rows += [Row(), *rows_of(section, events, self._labels, self._language)]
        return rows[1:]


def prompt_with_context(analysis: Analysis, report: Report, language: Language) -> str:
    turns = analysis.session.turns
    so_far = turns[: turns.index(report.turn) + 1] if turns else []
    first = [finding for finding in report.findings if finding.name != "unsupported-claim"]
    failures = list(dict.fromkeys(scene_of(analysis, each) for each in first[:MOST_FINDINGS]))
    context = context_of(analysis.transcript, so_far, failures, language)
    return f"{repair_prompt(report, language)}\n\n{context}"


def scene_of(analysis: Analysis, finding: Finding) -> tuple[Transcript, Event]:
    """Where a finding's evidence lies: its last event, in a subagent's log if it came from one."""
    last = finding.events[-1]
    if finding.source and isinstance(last, Call) and (child := analysis.child_of(last)):
        return scene_of(child, finding.source.finding)
    return analysis.transcript, last


def _section(report: Report, problems_only: bool) -> Section:
    marks: dict[Event, Mark] = {}
    # Where findings share a step, the first of them wins.
    for finding in reversed([*report.findings, *([] if problems_only else report.recovered)]):
        mark = Mark("recovered" if finding.resolution else finding.severity, finding.cause)
        marks |= dict.fromkeys(finding.events, mark)
    return Section(turn=report.turn, state=report.state, problems=len(report.findings), marks=marks)
