import json
import sys

import pytest

from postmortem_lsp.model.endpoint import endpoint_from, model_name, server_of
from postmortem_lsp.model.failure import ModelError
from postmortem_lsp.model.review import checked_review, review_question, reviews_of
from postmortem_lsp.sessions import analyse_events
from postmortem_lsp.settings import ModelSettings
from tests.support.cli import json_from, postmortem
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.endpoint import MockEndpoint, refuses, review_of, says

KEY = "plain-words-as-a-key"
ANSWER = {
    "findingCode": "tool_error",
    "evidenceSteps": [1],
    "summary": "Tests fail.",
    "immediateAction": "Fix them.",
    "confidence": "low",
    "actionability": "actionable",
}


def failed_log():
    log = DshLog(cwd="/srv/private-folder").turn("private prompt")
    return (
        log.bash("pytest private_test.py", "private output\n" + TESTS_FAIL, 1)
        .next_step()
        .fail("AUTH")
    )


def valid(request):
    return says(review_of(request))


def test_a_review_is_marked_and_the_request_is_shareable(tmp_path, monkeypatch):
    path = failed_log().write(tmp_path)
    with MockEndpoint(valid) as mock:
        mock.configure(monkeypatch, key=KEY)
        plain, reviewed = postmortem(path), postmortem(path, "--review")
        assert "Fix that one first." in postmortem("next", path, "--review").stdout
    assert (reviewed.returncode, reviewed.stderr) == (1, "")
    added = reviewed.stdout.removeprefix(plain.stdout).strip().splitlines()
    assert "in the model's own words" in added[0]
    assert added[1] == "> Fix first: provider-auth, step 2. The first failure explains the rest."
    assert len(mock.requests) == 2
    assert mock.requests[0].body["max_tokens"] == 240
    assert "private" not in json.dumps(mock.requests[0].body)


def test_export_holds_the_review_but_no_prompt_does(tmp_path, monkeypatch):
    path = failed_log().write(tmp_path)
    with MockEndpoint(valid) as mock:
        mock.configure(monkeypatch)
        plain, reviewed = json_from("export", path), json_from("export", path, "--review")
    assert reviewed.pop("modelReview")["immediateAction"] == "Fix that one first."
    assert reviewed == plain | {"modelState": "completed"}


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (refuses(401, f"Bad key {KEY}"), "refused the key (HTTP 401)"),
        (says("{}", delay=60), "did not answer within 1.5 s"),
        (says(ANSWER | {"evidenceSteps": [9]}), "a finding that the report does not have"),
    ],
)
def test_on_failure_the_report_stands_and_the_next_run_asks_again(
    tmp_path, monkeypatch, reply, why
):
    path = failed_log().write(tmp_path)
    with MockEndpoint(reply, valid) as mock:
        mock.configure(monkeypatch, key=KEY, review_seconds=1.5 if reply.delay else 60)
        plain, failed = postmortem(path), postmortem(path, "--review")
        mock.configure(monkeypatch, review_seconds=60)
        assert json_from("export", path, "--review")["modelState"] == "completed"
    assert failed.stdout.startswith(plain.stdout)
    assert why in failed.stdout
    assert KEY not in failed.stdout + failed.stderr


def test_a_failed_endpoint_is_asked_once_for_a_range(tmp_path, monkeypatch):
    path = failed_log().turn().reply("Hi").end().turn().next_step().fail("AUTH").write(tmp_path)
    with MockEndpoint(refuses(429)) as mock:
        mock.configure(monkeypatch)
        reports = json_from("export", path, "--turn", "all", "--review", "--lang", "zh")["reports"]
    assert [each["modelState"] for each in reports] == ["failed", "skipped_clean", "failed"]
    assert "限流" in reports[2]["modelFailure"]
    assert len(mock.requests) == 1


def test_nothing_is_sent_or_imported_unasked(tmp_path, monkeypatch):
    path, clean = failed_log().write(tmp_path), DshLog(number=2).turn().reply("Hi").end()
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    with MockEndpoint(valid) as mock:
        mock.configure(monkeypatch)
        for command in (["report"], ["export"], ["retro"], ["retro", "--dry-run", "--model"]):
            imports = postmortem(*command, path).stderr
            assert "msgspec" in imports
            assert "openai" not in imports
        assert "nothing was sent" in postmortem(clean.write(tmp_path), "--review").stdout
    assert mock.requests == []


def test_without_the_extra_the_report_says_what_to_install(monkeypatch):
    analysis = analyse_events(failed_log().rows)
    monkeypatch.setitem(sys.modules, "openai", None)
    with MockEndpoint(valid) as mock:
        settings = ModelSettings(base_url=mock.url, name="small")
        [review] = reviews_of(analysis.reports, analysis.transcript, settings, "en")
    assert 'pip install ".[model]"' in str(review.error)


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{json.dumps(ANSWER)}\n```",
        json.dumps(ANSWER)[:-9],
        json.dumps([ANSWER]),
        *(
            json.dumps(ANSWER | change)
            for change in (
                {"extra": 1},
                {"summary": " "},
                {"summary": "\x1b[2J"},
                {"summary": "x" * 601},
                {"confidence": "certain"},
                {"evidenceSteps": []},
                {"findingCode": "retry_loop"},
                # The code of one finding, and the step of the other.
                {"evidenceSteps": [2]},
                {"evidenceSteps": [1, 2]},
            )
        ),
    ],
)
def test_an_answer_that_does_not_just_pick_a_finding_is_refused(text):
    report = failed_log().report()
    assert checked_review(json.dumps(ANSWER), report).evidence_steps == [1]
    with pytest.raises(ModelError) as caught:
        checked_review(text, report)
    assert caught.value.kind == "invalid_output"


def test_only_four_findings_are_sent_or_can_be_picked():
    log = DshLog().turn()
    for name in "abcdef":
        log.bash(f"./{name}.sh", "", 1)
    report = log.end().report()
    assert len(json.loads(review_question(report).material)["findings"]) == 4
    with pytest.raises(ModelError):
        checked_review(json.dumps(ANSWER | {"evidenceSteps": [report.findings[4].step]}), report)


def test_the_models_words_are_masked_and_inert():
    summary = "\x1b]8;;http://a.test\x07See\n![x](https://a.test) <b>sk-abcdef123456"
    answer = checked_review(json.dumps(ANSWER | {"summary": summary}), failed_log().report())
    assert answer.summary == "See ![x] (https[:]//a.test) ‹b>sk-***"


@pytest.mark.parametrize(
    ("url", "own", "server", "name"),
    [
        ("https://api.deepseek.com/v1", "deepseek-v4-pro", "deepseek", "deepseek-v4-pro"),
        ("https://api.deepseek.com", "deepseek-private-words", "deepseek", None),
        ("https://api.deepseek.com.example", "deepseek-v4-pro", "other", None),
        ("http://localhost:11434/v1", "deepseek-v4-pro", "ollama", None),
    ],
)
def test_only_deepseek_gets_the_sessions_own_model(url, own, server, name):
    transcript = analyse_events(DshLog().turn().model(own).end().rows).transcript
    assert server_of(ModelSettings(base_url=url)) == server
    assert model_name(ModelSettings(base_url=url), transcript) == name
    assert model_name(ModelSettings(base_url=url, name="mine"), transcript) == "mine"


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"base_url": None}, "no endpoint"),
        ({"base_url": "host.test:8080"}, "http or https"),
        ({"base_url": "http://me:private@host.test"}, "no password"),
        ({"base_url": "http://host.test:port"}, "http or https"),
        ({"name": None}, "no model"),
        ({"api_key_env": "private-key-pasted-here"}, "is not set"),
        ({"api_key_env": "ODD_KEY"}, "characters"),
    ],
)
def test_a_mistake_in_the_set_up_is_named_without_its_value(monkeypatch, changes, why):
    monkeypatch.setenv("ODD_KEY", "private\nkey")
    settings = ModelSettings(**{"base_url": "http://host.test", "name": "small"} | changes)
    with pytest.raises(ModelError, match=why) as caught:
        endpoint_from(settings, analyse_events(failed_log().rows).transcript)
    assert "private" not in str(caught.value)
