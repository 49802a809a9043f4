"""Each recorded session gets the diagnosis that its script intends."""

import json

import pytest

from postmortem_lsp.sessions import analyse
from tests.support.shared import REPOSITORY

LABELS = sorted((REPOSITORY / "datasets" / "recorded").glob("*/labels.json"))


def test_there_are_labels():
    assert LABELS


@pytest.mark.parametrize("path", LABELS, ids=lambda path: path.parent.name)
def test_diagnosis_agrees_with_the_labels(path):
    labels = json.loads(path.read_bytes())
    found = [
        {
            "turn": report.turn.number,
            "decision": report.decision,
            "causes": [finding.name for finding in report.findings],
            "recovered": [finding.name for finding in report.recovered],
        }
        for report in analyse(path.parent / labels["log"], ended=True).reports
    ]
    assert found == labels["turns"]
