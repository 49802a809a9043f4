"""The local views of an analysis, where its diagnosis meets its log's masked text."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.excerpts.context import context_of
from postmortem_lsp.excerpts.labels import Labels
from postmortem_lsp.excerpts.timeline import SUBJECT_WIDTH, Mark, Row, Section, rows_of
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.headlines import headline_of
from postmortem_lsp.outputs.repair import MOST_FINDINGS, repair_prompt
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions.analysis import Analysis
from postmortem_lsp.trace import Call, Event

_NO_PROBLEMS = Phrase("No unresolved failure.", "没有未解决的问题。")


class Timeline:
    """Keep one for as long as its analysis has the same `session`: it redoes only what changed."""

    def __init__(
        self, analysis: Analysis, language: Language, *, excerpts: bool, width: int = SUBJECT_WIDTH
    ) -> None:
        self._session = analysis.session
        self._language = language
        self._new_labels = partial(Labels, analysis.transcript, width, excerpts=excerpts)
        self._start()

    def rows(
        self,
        reports: list[Report],
        *,
        problems_only: bool = False,
        go_on: Callable[[], object] | None = None,
    ) -> list[Row]:
        """Turns are parted by an empty row. `go_on` is called often, and may raise to stop."""
        if self._directory is not self._session.directory:
            self._start()
        known = self._rendered[problems_only]
        rendered = {report: known.get(report, []) for report in reports}
        sections = ((r, _section(r, problems_only)) for r in reports if r not in known)
        new = [
            (report, section, section.events(problems_only=problems_only))
            for report, section in sections
            if section.marks or (section.turn.line and not problems_only)
        ]
        self._labels.learn(
            (event for report, _, events in new for event in (*report.turn.prompts[:1], *events)),
            go_on,
        )
        for report, section, events in new:
            rendered[report] = [Row(), *rows_of(section, events, self._labels, self._language)]
        self._rendered[problems_only] = rendered
        return list(chain.from_iterable(rendered.values()))[1:]

    def _start(self) -> None:
        """Labels leave out the session's directory, which a young log may not have named yet."""
        self._directory = self._session.directory
        self._labels = self._new_labels()
        self._rendered: dict[bool, dict[Report, list[Row]]] = {False: {}, True: {}}


def empty_timeline(report: Report, language: Language, *, problems_only: bool) -> str:
    """What to say in place of a timeline that has no rows."""
    return _NO_PROBLEMS.say(language) if problems_only else headline_of(report, language)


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
