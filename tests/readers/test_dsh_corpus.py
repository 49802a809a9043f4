"""DSH logs that others made: real runs, DSH's own fixtures and dsh-postmortem's records."""

import json

import pytest

from postmortem_lsp.sessions import analyse, analyse_events
from tests.support.shared import CORPUS, needs_corpus

pytestmark = needs_corpus
FOLDERS = ("recorded", "dsh-wild", "dsh-upstream-v0", "dsh-upstream-v4", "large")


def each(pattern):
    paths = sorted(CORPUS.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=lambda p: str(p.parent.relative_to(CORPUS)))


def summary(report):
    steps = [[(f.name, f.step) for f in found] for found in (report.findings, report.recovered)]
    return report.turn.number, report.decision, steps


def lines_of(findings):
    return {line for finding in findings for line, _ in finding.places()}


@each("dsh-postmortem/datasets/dsh-public*/records.jsonl")
def test_seed_records_give_their_decisions_and_codes(path):
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert len(records) == 24
    for record in records:
        report, expected = analyse_events(record["events"]).last_report, record["expected"]
        found = report.decision, {finding.code for finding in report.findings}
        assert found == (expected["decision"], set(expected["findingCodes"])), record["id"]


@each("dsh-wild/*/migrated.v3.jsonl")
def test_a_log_and_its_migration_agree(path):
    old, new = (analyse(log, ended=True) for log in (path.with_name("session.jsonl.zstd"), path))
    assert list(map(summary, old.reports)) == list(map(summary, new.reports))


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_sound_log_is_called_damaged(folder):
    logs = sorted((CORPUS / folder).rglob("*.jsonl*"))
    assert logs
    for log in logs:
        reports = analyse(log, ended=True).reports
        codes = {finding.code for report in reports for finding in report.findings}
        assert "compat_mismatch" not in codes, log


@each("recorded/*/*/truth.json")
def test_recorded_runs_agree_with_their_truth(path):
    truth = json.loads(path.read_bytes())
    for log in truth["logs"]:
        reports = {r.turn.number: r for r in analyse(path.parent / log, ended=True).reports}
        for turn in (turn for turn in truth["turns"] if turn["log"] == log):
            report = reports[turn["turn"]]
            check_first_cause(turn, report)
            check_marked_calls(turn, report)


def check_first_cause(turn, report):
    first = report.findings[0] if report.findings else None
    if turn["primary"] == "nonzero-exit":  # any more specific cause will do
        assert first.code == "tool_error"
    elif turn["outcome"] != "open":
        assert (first and first.cause) == turn["primary"]


def check_marked_calls(turn, report):
    unresolved, recovered = lines_of(report.findings), lines_of(report.recovered)
    for failure in turn["failures"]:
        line = failure["result_line"] + 1
        if failure["benign"]:
            assert line not in unresolved
        elif failure["tool"]:
            assert line in (recovered if failure["recovered"] else unresolved)
