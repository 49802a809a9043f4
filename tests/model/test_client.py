import socket
import traceback

import pytest

from postmortem_lsp.model.client import ask
from postmortem_lsp.model.endpoint import Endpoint
from postmortem_lsp.model.failure import ModelError
from postmortem_lsp.model.request import Question, body_of
from tests.support.endpoint import MockEndpoint, Reply, refuses, says

QUESTION = Question(instructions="Answer in JSON.", material="你好", schema={}, max_tokens=9)
KEY = "plain-words-as-a-key"


def asked(mock, key=KEY, seconds=30, server="other"):
    return ask(Endpoint(mock.url, "small", key, server), QUESTION, seconds)


def failure_from(mock, **options):
    with pytest.raises(ModelError) as caught:
        asked(mock, **options)
    return caught.value


def test_the_request_is_the_body_and_the_key():
    with MockEndpoint(says("{}")) as mock:
        assert asked(mock, server="deepseek") == "{}"
    [request] = mock.requests
    assert request.path == "/v1/chat/completions"
    assert request.body == body_of(QUESTION, "small", "deepseek")
    assert request.body["thinking"] == {"type": "disabled"}
    assert request.headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("reply", "kind", "status"),
    [
        (refuses(401, f"Wrong key {KEY}, says the endpoint"), "http_error", 401),
        (refuses(429, "says the endpoint", headers={"retry-after": 0}), "rate_limited", 429),
        (refuses(500, "says the endpoint"), "upstream_error", 500),
        (Reply(b"<html>says the endpoint", 503), "upstream_error", 503),
        (Reply(b"<html>says the endpoint"), "missing_text_choice", None),
        (Reply(b'{"choices": []}'), "missing_text_choice", None),
        (Reply(b'{"choices": [{"message": {"content": "\xff"}}]}'), "missing_text_choice", None),
        (says(None), "missing_text_choice", None),
        (says(" \n"), "missing_text_choice", None),
        (says('{"a": "says the endpoint', "length"), "invalid_output", None),
        (says("{}", cut_at=20), "request_failed", None),
    ],
)
def test_a_failure_has_its_kind_is_not_retried_and_quotes_nothing(reply, kind, status):
    with MockEndpoint(reply) as mock:
        error = failure_from(mock)
    assert (error.kind, error.status, len(mock.requests)) == (kind, status, 1)
    told = "".join(traceback.format_exception(error)) + error.say("zh")
    assert KEY not in told
    assert "says the endpoint" not in told


@pytest.mark.parametrize("pace", [{"delay": 60}, {"drip": 0.1}])
def test_the_deadline_covers_a_late_reply_and_a_slow_drip(pace):
    with MockEndpoint(says("{}", **pace)) as mock:
        assert failure_from(mock, seconds=0.6).kind == "timed_out"


def test_an_endpoint_that_does_not_listen():
    with socket.socket() as silent, pytest.raises(ModelError) as caught:
        silent.bind(("127.0.0.1", 0))
        ask(Endpoint(f"http://127.0.0.1:{silent.getsockname()[1]}", "small"), QUESTION, 30)
    assert caught.value.kind == "request_failed"


def test_a_redirect_is_not_followed():
    with MockEndpoint(says("{}")) as other:
        moved = Reply(status=307, headers={"location": f"{other.url}/chat/completions"})
        with MockEndpoint(moved) as mock:
            assert failure_from(mock).status == 307
    assert other.requests == []


@pytest.mark.parametrize("key", [None, KEY])
def test_nothing_is_taken_from_variables_meant_for_others(monkeypatch, key):
    with MockEndpoint(says("{}")) as mock, MockEndpoint(says("{}")) as other:
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: ambient")
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        asked(mock, key)
    [request] = mock.requests
    assert "ambient" not in str(request)
    assert request.headers.get("authorization") == (key and f"Bearer {key}")
    assert other.requests == []


def test_the_key_does_not_come_back_in_an_answer_or_a_repr():
    with MockEndpoint(says(f"You sent {KEY}")) as mock:
        assert asked(mock) == "You sent ***"
        assert KEY not in repr(Endpoint(mock.url, "small", KEY))
