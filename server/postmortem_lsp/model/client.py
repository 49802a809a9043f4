"""One request to an endpoint: no retry, no redirect, and one deadline for all of it."""

import asyncio
import re
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from postmortem_lsp.errors import how_to_install
from postmortem_lsp.language import Phrase
from postmortem_lsp.model.endpoint import Endpoint
from postmortem_lsp.model.failure import ModelError, http_failure
from postmortem_lsp.model.request import Question, body_of

_NO_CLIENT = Phrase("the openai package is missing; {install}", "缺少 openai 包；{install}")
_LATE = Phrase("the model did not answer within {seconds:g} s", "模型未在 {seconds:g} 秒内回答")
_UNREACHABLE = Phrase(
    "the connection to the endpoint failed; check that it runs, and base_url",
    "与端点的连接失败；请检查它是否在运行，以及 base_url",
)
_NO_TEXT = Phrase("the endpoint's reply holds no text", "端点的回复中没有文本")
_CUT = Phrase(
    "the model's answer was cut off at the token limit", "模型的回答在达到 token 上限时被截断"
)
# The library adds headers from OPENAI_ variables, which are meant for another endpoint.
_OWN_HEADERS = ("host", "content-length", "accept-encoding")
_THIS_MACHINE = r"localhost|127(\.[0-9]+){3}|0\.0\.0\.0|::1"


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


def ask(endpoint: Endpoint, question: Question, seconds: float) -> str:
    """The text of the model's answer, which is untrusted. Raises `ModelError`.

    It blocks, and runs an event loop of its own: from async code, call it in a thread.
    """
    if not find_spec("openai"):
        raise ModelError("not_set_up", _NO_CLIENT, install=how_to_install("model"))
    body = body_of(question, endpoint.model, endpoint.server)
    try:
        choice = msgspec.json.decode(asyncio.run(_post(endpoint, body, seconds)), type=_Completion)
        text, reason = choice.choices[0].message.content, choice.choices[0].finish_reason
    except (msgspec.DecodeError, UnicodeError, RecursionError, IndexError):
        text = reason = None
    if not text or not text.strip():
        raise ModelError("missing_text_choice", _CUT if reason == "length" else _NO_TEXT)
    if reason == "length":
        raise ModelError("invalid_output", _CUT)
    # An endpoint knows the key, and could hand it back to be printed. Short ones are dummies.
    return text.replace(endpoint.key, "***") if endpoint.key and len(endpoint.key) > 7 else text


async def _post(endpoint: Endpoint, body: dict[str, Any], seconds: float) -> bytes:
    import openai

    async def set_headers(request: Any) -> None:
        kept = {name: request.headers[name] for name in _OWN_HEADERS if name in request.headers}
        request.headers.clear()
        request.headers.update(kept | _headers(endpoint))

    is_local = re.fullmatch(_THIS_MACHINE, urlsplit(endpoint.base_url).hostname or "")
    try:
        http = openai.DefaultAsyncHttpxClient(
            follow_redirects=False,
            # What is meant to stay on this machine must not go through a proxy.
            trust_env=not is_local,
            event_hooks={"request": [set_headers]},
        )
        client = openai.AsyncOpenAI(
            base_url=endpoint.base_url, api_key="-", max_retries=0, timeout=None, http_client=http
        )
        async with client, asyncio.timeout(seconds):
            return await client.post("/chat/completions", body=body, cast_to=bytes)
    # The library's errors quote the endpoint's reply, so none is chained.
    except TimeoutError:
        raise ModelError("timed_out", _LATE, seconds=seconds) from None
    except openai.APIStatusError as error:
        raise http_failure(error.status_code) from None
    except Exception:  # Also a proxy or certificate setting that the library cannot use.
        raise ModelError("request_failed", _UNREACHABLE) from None


def _headers(endpoint: Endpoint) -> dict[str, str]:
    key = {"authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    json = "application/json"
    return {"accept": json, "content-type": json, "user-agent": "postmortem-lsp", **key}
