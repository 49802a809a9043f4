"""The diagnosis against a corpus of labelled turns."""

from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import Literal, get_args

from msgspec import structs

from postmortem_lsp.diagnosis.causes.cause import FindingCode
from postmortem_lsp.diagnosis.finding import Decision, Report
from postmortem_lsp.evaluation.annotations import RecordIssue
from postmortem_lsp.evaluation.reading import read
from postmortem_lsp.evaluation.records import DatasetRecord, LabelStatus
from postmortem_lsp.evaluation.validation import problems_in
from postmortem_lsp.language import Language
from postmortem_lsp.outputs.records import Record
from postmortem_lsp.readers.recognition import NotALogError
from postmortem_lsp.sessions import analyse_events

Split = Literal["development", "holdout"]


class Outcome(Record):
    decision: Decision
    finding_codes: list[FindingCode]


class Trial(Record):
    record_id: str
    expected: Outcome
    actual: Outcome


class Score(Record, kw_only=True):
    records: int
    decision_matches: int
    exact_code_matches: int
    code_precision: float
    code_recall: float
    code_f1: float
    expected_decisions: dict[Decision, int]


class CorpusResult(Score, kw_only=True):
    label_statuses: list[LabelStatus]
    splits: dict[Split, Score]
    mismatches: list[Trial]
    problems: list[RecordIssue]


def split_of(record_id: str) -> Split:
    return "development" if sha256(record_id.encode()).digest()[0] % 5 else "holdout"


def report_on(record: DatasetRecord) -> Report | None:
    """None if no event belongs to the record's turn. A turn without an ending is still running."""
    try:
        reports = analyse_events(record.events).reports
    except NotALogError:
        return None
    # Events so malformed that they make no turn are still reported on.
    return next((r for r in reports if r.turn.number == record.turn or not r.session.turns), None)


def evaluate_corpus(path: Path, language: Language = "en") -> CorpusResult:
    entries = read(path, DatasetRecord)
    trials = [_trial(entry.record) for entry in entries]
    return CorpusResult(
        **structs.asdict(_score(trials)),
        label_statuses=sorted({entry.record.expected.label_status for entry in entries}),
        splits={
            split: _score([trial for trial in trials if split_of(trial.record_id) == split])
            for split in get_args(Split)
        },
        mismatches=[trial for trial in trials if trial.expected != trial.actual],
        problems=problems_in(entries, language),
    )


def _trial(record: DatasetRecord) -> Trial:
    expected = Outcome(record.expected.decision, sorted(set(record.expected.finding_codes)))
    actual = Outcome("inconclusive", [])
    if report := report_on(record):
        actual = Outcome(report.decision, sorted({finding.code for finding in report.findings}))
    return Trial(record.id, expected, actual)


def _score(trials: list[Trial]) -> Score:
    codes = [(set(t.expected.finding_codes), set(t.actual.finding_codes)) for t in trials]
    right = sum(len(expected & actual) for expected, actual in codes)
    wanted, given = sum(len(each) for each, _ in codes), sum(len(each) for _, each in codes)
    decisions = Counter(trial.expected.decision for trial in trials)
    return Score(
        records=len(trials),
        decision_matches=sum(t.expected.decision == t.actual.decision for t in trials),
        exact_code_matches=sum(expected == actual for expected, actual in codes),
        code_precision=right / given if given else 1.0,
        code_recall=right / wanted if wanted else 1.0,
        code_f1=2 * right / (wanted + given) if wanted + given else 1.0,
        expected_decisions={decision: decisions[decision] for decision in get_args(Decision)},
    )
