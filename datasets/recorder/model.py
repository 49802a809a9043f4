"""A scripted model on loopback, and the environment that confines DSH to it."""

import json
import re
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]

CHARACTERS_PER_TOKEN = 4
# Cut only at white space, so that no path is split where the scrubber could not see it.
STREAM_PIECE = re.compile(r"(?:\S+\s*){1,12}|\s+")


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Json
    id: str = field(default_factory=lambda: f"call_00_{uuid.uuid4().hex[:20]}")


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    reasoning: str = ""
    cut_off: bool = False
    """Whether the reply stops at the output cap."""


@dataclass(frozen=True)
class HttpError:
    status: int
    type: str
    message: str


Answer = Reply | HttpError
Script = Iterable[Answer | Callable[[Json], Answer]]
"""One entry for each request. A function is given the request's body."""

OFF_SCRIPT = HttpError(400, "invalid_request_error", "The script has no answer to this request.")


class ScriptedModel:
    """Serves one script to each session, in the order of the sessions' first requests."""

    def __init__(self, *scripts: Script, latency: float = 0) -> None:
        self.requests: list[Json] = []
        self._latency = latency
        self._scripts = [deque(script) for script in scripts]
        self._sessions: dict[str, int] = {}
        self._overran = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                model._serve(self)

            def log_message(self, format: str, *args: object) -> None:
                """Keep the recorder's output free of an access log."""

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def played_exactly(self) -> bool:
        """Whether every answer was asked for, and no other."""
        return not self._overran and not any(self._scripts)

    def _serve(self, http: BaseHTTPRequestHandler) -> None:
        request = json.loads(http.rfile.read(int(http.headers["content-length"])))
        answer = self._answer(http.headers.get("x-deepseek-harness-session-id", ""), request)
        time.sleep(self._latency)
        if isinstance(answer, HttpError):
            status, content_type = answer.status, "application/json"
            body = json.dumps({"error": {"type": answer.type, "message": answer.message}})
        else:
            status, content_type = 200, "text/event-stream"
            events = _stream(answer, request)
            body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        http.send_response(status)
        http.send_header("content-type", content_type)
        http.send_header("content-length", str(len(body)))
        http.end_headers()
        http.wfile.write(body.encode())

    def _answer(self, session: str, request: Json) -> Answer:
        with self._lock:
            self.requests.append(request)
            index = self._sessions.setdefault(session, len(self._sessions))
            if index >= len(self._scripts) or not self._scripts[index]:
                self._overran = True
                return OFF_SCRIPT
            entry = self._scripts[index].popleft()
        return entry(request) if callable(entry) else entry


def offline_environment(model: ScriptedModel, home: Path) -> dict[str, str]:
    """The variables that keep DSH inside `home` and send all its requests to `model`."""
    return {
        "HOME": str(home),
        "DSH_HOME": str(home / ".dsh"),
        "DSH_TELEMETRY_DISABLED": "1",
        "DEEPSEEK_API_KEY": "not-a-real-key",
        "DEEPSEEK_BASE_URL": model.url,
        "DEEPSEEK_SEARCH_BASE_URL": model.url,
        "DEEPSEEK_WEB_API_BASE_URL": model.url,
    }


def _blocks(reply: Reply) -> Iterator[tuple[Json, str, str, str]]:
    """Each block's opening, the type and key of its deltas, and its content."""
    if reply.reasoning:
        yield {"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", reply.reasoning
    if reply.text:
        yield {"type": "text", "text": ""}, "text_delta", "text", reply.text
    for call in reply.calls:
        opening = {"type": "tool_use", "id": call.id, "name": call.name, "input": {}}
        arguments = json.dumps(call.arguments, ensure_ascii=False)
        yield opening, "input_json_delta", "partial_json", arguments


def _stream(reply: Reply, request: Json) -> Iterator[Json]:
    """The reply as events of the Messages API, with usage estimated from lengths."""
    prompt = json.dumps([request.get(part) for part in ("system", "tools", "messages")])
    usage = {"input_tokens": len(prompt) // CHARACTERS_PER_TOKEN, "output_tokens": 0}
    message = {"id": str(uuid.uuid4()), "role": "assistant", "model": request["model"]}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    written = 0
    for index, (opening, delta_type, key, content) in enumerate(_blocks(reply)):
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        for piece in STREAM_PIECE.findall(content):
            delta = {"type": delta_type, key: piece}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
        written += len(content) // CHARACTERS_PER_TOKEN + 1
    stop = "tool_use" if reply.calls else "end_turn"
    if reply.cut_off:
        stop, written = "max_tokens", request["max_tokens"]
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": stop},
        "usage": {"output_tokens": written},
    }
    yield {"type": "message_stop"}
