"""The published schemas, and the results that dsh-postmortem's datasets are known to give."""

import json

import pytest
from jsonschema import Draft202012Validator

from docs.generate import SCHEMA_FOLDER
from tests.support.cli import json_from
from tests.support.evaluation import SETS, records_in
from tests.support.shared import CORPUS, needs_corpus

PLUGIN = CORPUS / "dsh-postmortem"
FIELDS = """eligiblePairs excludedPairs baselineSuccessRate postmortemSuccessRate successRateDelta
    pairedWins pairedLosses ties""".split()


def refused_lines(schemas, name, path):
    schema = json.loads((schemas / f"{name}.schema.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    is_valid = Draft202012Validator(schema).is_valid
    return [line for line, record in enumerate(records_in(path), 1) if not is_valid(record)]


@pytest.mark.parametrize(
    "schemas", [SCHEMA_FOLDER, pytest.param(PLUGIN / "schemas", marks=needs_corpus)]
)
@pytest.mark.parametrize(
    ("schema", "file", "refused"),
    [
        ("paired-run-v1", "paired-v1/records.jsonl", []),
        ("verified-paired-run-v1", "verified-paired-v1/records.jsonl", [20, 22]),
        ("diagnosis-annotation-v1", "annotations-v1/annotations.jsonl", []),
        ("diagnosis-adjudication-v1", "annotations-v1/adjudications.jsonl", []),
    ],
)
def test_our_sets_fit_our_schemas_and_the_plugins(schemas, schema, file, refused):
    assert refused_lines(schemas, schema, SETS / file) == refused


@needs_corpus
@pytest.mark.parametrize(
    ("schema", "dataset", "refused"),
    [
        ("paired-run-v1", "synthetic-paired-v1", []),
        ("verified-paired-run-v1", "synthetic-verified-paired-v1", [6]),
        ("dataset-record-v1", "dsh-public-v0.1.1-rc.2", []),
    ],
)
def test_the_plugins_datasets_fit_our_schemas(schema, dataset, refused):
    path = PLUGIN / "datasets" / dataset / "records.jsonl"
    assert refused_lines(SCHEMA_FOLDER, schema, path) == refused


@needs_corpus
def test_the_plugins_paired_result():
    result = json_from("eval", "paired", PLUGIN / "datasets/synthetic-paired-v1/records.jsonl")
    assert [result[field] for field in FIELDS] == [8, 0, 0.375, 0.75, 0.375, 4, 1, 3]


@needs_corpus
def test_the_plugins_verified_result():
    result = json_from("eval", "verified", PLUGIN / "datasets/synthetic-verified-paired-v1")
    assert [result[field] for field in [*FIELDS, "verifiedPairs"]] == [1, 3, 0, 1, 1, 1, 0, 0, 1]
    reasons = {issue["pairId"]: issue["reason"] for issue in result["issues"]}
    assert "environmentFingerprint" in reasons["verified-02"]
    assert "line 6" in reasons["verified-03"] and "repairPlanFingerprint" in reasons["verified-03"]
    assert "successCriterionFingerprint" in reasons["verified-04"]


@needs_corpus
def test_the_plugins_24_records_and_their_split():
    result = json_from("eval", "corpus", PLUGIN / "datasets/dsh-public-v0.1.1-rc.2")
    assert (result["records"], result["decisionMatches"], result["exactCodeMatches"]) == (24,) * 3
    assert (result["codeF1"], result["problems"]) == (1, [])
    decisions = {"detected": 16, "clean": 5, "cancelled": 2, "inconclusive": 1}
    assert result["expectedDecisions"] == decisions
    development, holdout = result["splits"]["development"], result["splits"]["holdout"]
    assert (development["records"], holdout["records"]) == (19, 5)
    assert development["expectedDecisions"]["detected"] == 12
