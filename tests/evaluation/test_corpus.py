from typing import get_args

import pytest

from datasets.evaluation.generate import generated_files
from datasets.evaluation.scripts.events import Turn
from postmortem_lsp.diagnosis.causes.cause import FindingCode
from postmortem_lsp.evaluation.corpus import evaluate_corpus
from tests.support.cli import json_from
from tests.support.evaluation import SETS, records_in, saved

OWN = records_in(SETS / "corpus-v1" / "records.jsonl")
PUBLIC = OWN[0]["origin"] | {"kind": "dsh_public_fixture", "path": "tests/session.jsonl"}


def record(name, turn, decision="clean", codes=(), **fields):
    expected = {"decision": decision, "findingCodes": codes, "labelStatus": "scripted"}
    return OWN[0] | {"id": name, "events": turn.events, "expected": expected} | fields


def test_the_sets_and_their_bundled_copies_are_current():
    stale = [path for path, text in generated_files() if path.read_text("utf-8") != text]
    assert not stale, "run `python -m datasets.evaluation.generate`"


def test_the_bundled_corpus_is_valid_and_gets_its_diagnoses(tmp_path):
    result = json_from("eval", "corpus", cwd=tmp_path)
    assert (result["records"], result["problems"], result["mismatches"]) == (len(OWN), [], [])
    assert all(result["expectedDecisions"].values())
    codes = {code for each in OWN for code in each["expected"]["findingCodes"]}
    assert codes == set(get_args(FindingCode))


def test_codes_are_micro_averaged_and_mismatches_named(tmp_path):
    records = [
        record("right", Turn().fail("AUTH"), "detected", ["turn_failed", "turn_failed"]),
        record("part", Turn().fail("AUTH"), "detected", ["turn_failed", "tool_error"]),
        record("missed", Turn().end(), "detected", ["retry_loop"]),
        record("extra", Turn().fail("AUTH")),
    ]
    result = evaluate_corpus(saved(tmp_path / "corpus", records))
    assert (result.decision_matches, result.exact_code_matches) == (2, 1)
    assert (result.code_precision, result.code_recall, result.code_f1) == (2 / 3, 2 / 4, 4 / 7)
    assert [each.record_id for each in result.mismatches] == ["part", "missed", "extra"]


def test_only_the_records_own_turn_is_scored(tmp_path):
    turns = Turn().fail("AUTH")
    turns.events += Turn(2).end().events
    records = [
        record("first", turns, "detected", ["turn_failed"]),
        record("second", turns) | {"turn": 2},
        record("absent", turns, "inconclusive") | {"turn": 3},
    ]
    assert evaluate_corpus(saved(tmp_path / "corpus", records)).mismatches == []


@pytest.mark.parametrize(
    ("faulty", "reason"),
    [
        (record("sound", Turn().end()), "earlier record"),
        (record("x", Turn().end(), origin=PUBLIC | {"license": "GPL-3.0"}), "licence"),
        (record("x", Turn().end(), origin=PUBLIC | {"path": None}), "needs the path"),
        (record("x", Turn().end(), "detected"), "if, and only if"),
        (record("x", Turn().event("user/message", content="private")), "type"),
        (record("x", Turn().end("error", error={"message": "private"})), "key"),
        (record("x", Turn().event("tool/result", message={"content": "private"})), "key"),
        (record("x", Turn().fail("private words")), "text or a secret"),
        (record("x", Turn().ask("sk-proj-Zq81mVx7Lw02Hd5Rt9Yb")), "text or a secret"),
        (record("x", Turn().read("private"), origin=PUBLIC), "arguments"),
    ],
)
def test_validation_names_the_record_without_repeating_its_text(tmp_path, faulty, reason):
    sound = record("sound", Turn().ask("read").answer().end(), origin=PUBLIC)
    [problem] = evaluate_corpus(saved(tmp_path / "corpus", [sound, faulty])).problems
    assert problem.reason.startswith("corpus, line 2: ") and reason in problem.reason
    assert "private" not in problem.reason
