import subprocess
import sys

import pytest

from tests.support.cli import json_from, postmortem
from tests.support.evaluation import SETS, records_in, run, saved


def reasons(result):
    return {issue["pairId"]: issue["reason"] for issue in result["issues"]}


def test_rates_interval_and_test_face_the_right_way(tmp_path):
    outcomes = [(True, True)] * 59 + [(False, True)] * 6 + [(True, False)] * 16
    outcomes += [(False, False)] * 80
    runs = [run(pair, "postmortem", after) for pair, (_, after) in enumerate(outcomes)]
    runs += [run(pair, "baseline", before) for pair, (before, _) in enumerate(outcomes)]
    result = json_from("eval", "paired", saved(tmp_path / "runs", runs))
    assert (result["pairedWins"], result["pairedLosses"], result["ties"]) == (6, 16, 139)
    assert (result["baselineSuccessRate"], result["postmortemSuccessRate"]) == (75 / 161, 65 / 161)
    assert result["successRateDelta"] == -10 / 161
    limits = {"low": -0.1186, "high": -0.0046}
    assert result["successRateDeltaInterval"] == pytest.approx(limits, abs=5e-5)
    assert result["pValue"] == pytest.approx(0.0524788)


def test_costs_are_compared_over_the_eligible_pairs_that_state_them(tmp_path):
    runs = [run(pair, "baseline", toolCalls=10, elapsedMs=100) for pair in range(7)]
    runs += [run(pair, "postmortem", toolCalls=9 - pair) for pair in range(6)]
    runs[-1]["elapsedMs"] = 0
    result = json_from("eval", "paired", saved(tmp_path / "runs", runs))
    assert result["toolCalls"] == {
        "pairs": 6,
        "baselineMean": 10,
        "postmortemMean": 6.5,
        "meanDelta": -3.5,
        "medianDelta": -3.5,
        "medianDeltaInterval": {"low": -6, "high": -1},
        "pValue": 2 / 64,
    }
    assert (result["elapsedMs"]["pairs"], result["elapsedMs"]["meanDelta"]) == (1, -100)


def test_an_invalid_pair_is_excluded_with_its_reason():
    result = json_from("eval", "paired", SETS / "paired-v1")
    assert (result["eligiblePairs"], result["excludedPairs"]) == (10, 4)
    assert reasons(result) == {
        "no-second-arm": "needs one run of each arm, but has 1 baseline and 0 postmortem",
        "arm-run-twice": "needs one run of each arm, but has 1 baseline and 2 postmortem",
        "other-task": "taskId differs between the arms",
        "changed-task": "taskFingerprint differs between the arms",
    }


def test_a_verified_pair_must_share_all_its_conditions():
    result = json_from("eval", "verified", SETS / "verified-paired-v1" / "records.jsonl")
    expected = {
        "other-protocol": "protocolId differs",
        "other-task": "taskId differs",
        "changed-task": "taskFingerprint differs",
        "changed-environment": "environmentFingerprint differs",
        "changed-check": "successCriterionFingerprint differs",
        "plan-not-used": "line 20: a postmortem run needs",
        "short-fingerprint": "line 22: the record is invalid",
    }
    assert (result["verifiedPairs"], reasons(result).keys()) == (4, expected.keys())
    assert all(expected[pair] in reason for pair, reason in reasons(result).items())


@pytest.mark.parametrize(
    "change",
    [
        {"intervention": "repair_plan"},
        {"repairPlanFingerprint": "sha256:" + "a" * 64},
        {"toolCalls": -1},
        {"taskId": " "},
    ],
)
def test_with_no_eligible_pair_there_are_no_rates(tmp_path, change):
    baseline, treated = records_in(SETS / "verified-paired-v1" / "records.jsonl")[:2]
    result = json_from("eval", "verified", saved(tmp_path / "runs", [baseline | change, treated]))
    assert result.pop("issues")[0]["reason"].startswith("runs, line 1: ")
    zeros = dict.fromkeys(
        ["eligiblePairs", "verifiedPairs", "pairedWins", "pairedLosses", "ties"], 0
    )
    assert result == zeros | {"excludedPairs": 1}


def test_made_up_runs_come_with_a_word_on_what_they_are():
    assert "not success rates" in postmortem("eval", "paired", SETS / "paired-v1").stderr


def test_without_scipy_the_counts_stand_and_one_line_says_what_to_install(tmp_path):
    path = saved(tmp_path / "runs", [run(1, "baseline", False), run(1, "postmortem")])
    code = (
        "import sys; sys.modules['scipy'] = None; from postmortem_lsp.cli.main import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "eval", "paired", path], capture_output=True, text=True
    )
    [line] = done.stderr.splitlines()
    assert done.returncode == 0 and 'pip install ".[eval]"' in line
    assert '"pairedWins": 1' in done.stdout and "pValue" not in done.stdout
