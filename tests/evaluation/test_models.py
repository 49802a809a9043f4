import json
import threading

import jsonschema
import pytest

from docs.generate import SCHEMA_FOLDER
from postmortem_lsp.evaluation.corpus import split_of
from postmortem_lsp.evaluation.models.attempts import Attempt
from postmortem_lsp.evaluation.models.comparison import summary_of
from tests.support.cli import postmortem, refusal_of
from tests.support.endpoint import MockEndpoint, Reply, refuses, review_of, says
from tests.support.evaluation import SETS, records_in, review, saved

KEY = "plain-words-as-a-key"
CORPUS = {each["id"]: each for each in records_in(SETS / "corpus-v1" / "records.jsonl")}
SCHEMA = json.loads((SCHEMA_FOLDER / "model-evaluation-v1.schema.json").read_bytes())


def first_finding(request):
    return says(review_of(request))


@pytest.fixture
def configure(monkeypatch):
    def configure(endpoint, **settings):
        usual = {"base_url": endpoint.url, "api_key": KEY, "models": "a, b", "limit": 3}
        for name, value in (usual | settings).items():
            monkeypatch.setenv(f"POSTMORTEM_EVAL_{name.upper()}", str(value))

    return configure


@pytest.fixture
def compare(configure):
    def compare(*replies, arguments=(), **settings):
        with MockEndpoint(*replies) as endpoint:
            configure(endpoint, **settings)
            done = postmortem("eval", "models", *arguments)
        assert done.returncode == 0, done.stderr
        assert KEY not in done.stdout + done.stderr
        result = json.loads(done.stdout)
        jsonschema.validate(result, SCHEMA)
        return result, endpoint.requests

    return compare


def test_models_take_turns_and_only_those_that_pass_the_preflight_go_on(compare):
    def reply(request):
        return says("Sure!") if request.body["model"] == "b" else first_finding(request)

    result, requests = compare(reply, models="a,b,c,a", concurrency=1)
    assert "".join(request.body["model"] for request in requests) == "abcacac"
    assert (result["models"], result["eligibleModels"]) == (["a", "b", "c"], ["a", "c"])
    assert [each["accepted"] for each in result["preflight"]] == [1, 0, 1]
    assert [each["validOutputRate"] for each in result["summaries"]] == [1, 0, 1]
    assert "scripted" in result["referenceStatus"]
    request = requests[0]
    assert (request.path, request.headers["authorization"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
    )
    assert (request.body["temperature"], request.body["max_tokens"]) == (0, 240)
    assert not any("cart.py" in request.material for request in requests)


def test_all_models_share_one_pool(compare):
    meeting, running, most = threading.Barrier(3, timeout=30), [], []

    def reply(request):
        running.append(request)
        most.append(len(running))
        meeting.wait()
        running.pop()
        return first_finding(request)

    result, _ = compare(reply, concurrency=3, limit=6, preflight="false")
    assert max(most) == 3 and "preflight" not in result
    assert [each["accepted"] for each in result["summaries"]] == [6, 6]


def test_the_first_429_stops_every_model(compare):
    result, requests = compare(*[first_finding] * 3, refuses(429), limit=4, concurrency=1)
    assert len(requests) == 4
    outcomes = [(each["status"], each.get("failureCode")) for each in result["records"][3:]]
    assert outcomes == [("failed", "rate_limited")] + [("skipped", "rate_limited")] * 4
    counts = [(each["attempts"], each["skipped"], each["accepted"]) for each in result["summaries"]]
    assert counts == [(2, 2, 2), (2, 2, 1)]


def test_a_429_in_the_preflight_skips_the_models_after_it(compare):
    result, requests = compare(refuses(429))
    assert (len(requests), result["eligibleModels"]) == (1, [])
    assert [each["status"] for each in result["records"]] == ["failed", "skipped"]


def test_each_way_to_fail_has_its_status_and_none_prints_the_key(compare):
    replies = [
        lambda request: says(review_of(request, summary=f"Your key is {KEY}.")),
        refuses(401, f"Wrong key {KEY}"),
        refuses(503),
        Reply(b"<html>"),
        Reply(b"{}", cut_at=1),
        lambda request: says(review_of(request, evidenceSteps=[99])),
    ]
    result, requests = compare(*replies, models="a", limit=6, concurrency=1)
    assert len(requests) == 6
    assert [each.get("failureCode", each["status"]) for each in result["records"]] == [
        *("accepted", "http_401", "upstream_error"),
        *("missing_text_choice", "request_failed", "invalid_output"),
    ]


def test_a_slow_model_times_out(compare):
    result, _ = compare(says("late", delay=60), models="a", timeout_ms=200)
    assert [each["status"] for each in result["records"]] == ["timed_out"]


def test_answers_are_marked_against_the_labels_or_the_annotations(compare, tmp_path):
    def reply(request):
        return says(review_of(request, 0 if request.body["model"] == "a" else 1))

    name = "provider-fails-after-a-failed-edit"
    settings = {"records": saved(tmp_path / "corpus", [CORPUS[name]]), "split": split_of(name)}
    marks = ("primaryIssueAccuracy", "evidenceStepAccuracy", "actionabilityAccuracy")
    result, _ = compare(reply, **settings)
    assert [tuple(map(each.get, marks)) for each in result["summaries"]] == [
        (1, 1, None),
        (0, 0, None),
    ]
    labels = saved(tmp_path / "labels", [review(name, "x"), review(name, "y")])
    result, _ = compare(reply, arguments=["--annotations", labels], **settings)
    assert [tuple(map(each.get, marks)) for each in result["summaries"]] == [(0, 0, 1), (1, 1, 1)]
    assert result["records"][0]["referenceSource"] == "human_agreement"


def test_the_splits_share_out_all_that_a_report_would_have_reviewed(compare):
    asked = []
    for split in ("development", "holdout"):
        result, _ = compare(first_finding, models="a", limit=0, split=split)
        asked += [each["recordId"] for each in result["records"]]
    codes = {name: each["expected"]["findingCodes"] for name, each in CORPUS.items()}
    assert sorted(asked) == sorted(n for n in codes if codes[n] not in ([], ["model_retry"]))


def test_latencies_are_nearest_ranks_of_accepted_answers():
    usual = {"model": "a", "record_id": "r", "reference_source": "seed"}
    attempts = [Attempt(**usual, duration_ms=ms, status="accepted") for ms in range(20, 0, -1)]
    summary = summary_of("a", [*attempts, Attempt(**usual, duration_ms=900, status="timed_out")])
    assert (summary.p50_latency_ms, summary.p95_latency_ms) == (10, 19)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"api_key": "", "models": " , "}, "set POSTMORTEM_EVAL_API_KEY, POSTMORTEM_EVAL_MODELS"),
        ({"base_url": ""}, "set POSTMORTEM_EVAL_BASE_URL"),
        ({"base_url": KEY}, "http or https"),
        ({"split": KEY}, "POSTMORTEM_EVAL_SPLIT must be development or holdout"),
        ({"concurrency": 0}, "POSTMORTEM_EVAL_CONCURRENCY"),
        ({"timeout_ms": "10s"}, "POSTMORTEM_EVAL_TIMEOUT_MS"),
        ({"records": SETS / "paired-v1"}, "records.jsonl, line 1"),
    ],
)
def test_a_faulty_setting_is_named_before_any_request(configure, settings, words):
    with MockEndpoint(first_finding) as endpoint:
        configure(endpoint, **settings)
        line = refusal_of("eval", "models")
    assert words in line and KEY not in line and not endpoint.requests
