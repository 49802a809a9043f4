import pytest

from postmortem_lsp.evaluation.annotations import evaluate_annotations
from tests.support.cli import json_from, postmortem
from tests.support.evaluation import review, saved

DISPUTED = [review("r", "a"), review("r", "b", "other")]


def ruling(reviewers="ab", issue="retry_loop"):
    fields = review("r", None, issue, adjudicatorId="c", reviewerIds=list(reviewers))
    return {name: value for name, value in fields.items() if name != "reviewerId"}


@pytest.mark.parametrize(
    ("reviews", "rulings", "settled", "issues"),
    [
        ([review("r", "a", steps=[2, 1]), review("r", "b", steps=[1, 2])], [], "tool_error", []),
        (DISPUTED, [], None, ["disagree"]),
        ([review("r", "a"), review("r", "b", steps=[2])], [], None, ["disagree"]),
        ([review("r", "a"), review("r", "a")], [], None, ["two reviewers"]),
        ([review("r", who) for who in "abd"], [], None, ["two reviewers"]),
        (DISPUTED, [ruling("ba")], "retry_loop", []),
        ([review("r", who) for who in "abd"], [ruling()], "retry_loop", []),
        (DISPUTED, [ruling("ax")], None, ["reviewerIds", "disagree"]),
        (DISPUTED, [ruling("aa")], None, ["reviewerIds", "disagree"]),
        (DISPUTED, [ruling("abd")], None, ["adjudications.jsonl, line 1", "disagree"]),
        (DISPUTED, [ruling(), ruling()], "retry_loop", ["duplicate"]),
        (DISPUTED, [ruling(), ruling(issue="none")], None, ["duplicate", "disagree"]),
        ([review("r", "a", steps=[0])], [ruling()], None, ["line 1", "no reviews"]),
        ([review("r", "a", steps=[1, 1])], [], None, ["repeats a step"]),
        ([review("r", "a", notes="n" * 501)], [], None, ["notes"]),
    ],
)
def test_a_record_is_settled_or_says_why_not(tmp_path, reviews, rulings, settled, issues):
    saved(tmp_path / "annotations.jsonl", reviews)
    saved(tmp_path / "adjudications.jsonl", rulings)
    result = evaluate_annotations(tmp_path)
    source = "human_adjudication" if rulings else "human_agreement"
    references = [(each.primary_issue, each.source) for each in result.references]
    assert references == ([(settled, source)] if settled else [])
    for issue, words in zip(result.issues, issues, strict=True):
        assert words in issue.reason


def test_agreement_is_corrected_for_chance_in_any_order_of_reviews(tmp_path):
    table = [("none", "none")] * 20 + [("none", "other")] * 5
    table += [("other", "none")] * 10 + [("other", "other")] * 15
    reviews = []
    for number, (first, second) in enumerate(table):
        pair = [review(number, "a", first), review(number, "b", second)]
        reviews += reversed(pair) if number % 2 else pair
    result = json_from("eval", "annotations", saved(tmp_path / "reviews", reviews))
    assert (result["doubleReviewedRecords"], result["exactAgreementRecords"]) == (50, 35)
    assert (result["primaryIssueAgreement"], result["actionabilityAgreement"]) == (0.7, 1)
    assert result["chanceCorrected"]["primaryIssue"]["cohenKappa"] == pytest.approx(0.4)
    assert result["chanceCorrected"]["actionability"] == {}


def test_with_changing_reviewers_there_is_alpha_but_no_kappa(tmp_path):
    reviews = [review(1, "a"), review(1, "b"), review(2, "a", "none"), review(2, "c", "none")]
    corrected = evaluate_annotations(saved(tmp_path / "reviews", reviews)).chance_corrected
    assert (corrected.primary_issue.cohen_kappa, corrected.primary_issue.krippendorff_alpha) == (
        None,
        1,
    )


def test_adjudications_may_be_a_second_file(tmp_path):
    files = saved(tmp_path / "reviews", DISPUTED), saved(tmp_path / "rulings", [ruling()])
    [reference] = json_from("eval", "annotations", *files)["references"]
    assert reference["source"] == "human_adjudication"


def test_the_bundled_labels_say_that_no_person_gave_them():
    done = postmortem("eval", "annotations")
    assert '"labelStatus": "scripted"' in done.stdout and "No person" in done.stderr
    assert (
        done.stdout.count("human_agreement") == 8 and done.stdout.count("human_adjudication") == 2
    )
