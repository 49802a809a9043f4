"""An OpenAI-compatible endpoint on the loopback interface, which answers as a test tells it to:

with MockEndpoint(says({"a": 1}), refuses(429)) as endpoint:
    ... endpoint.url ... endpoint.requests

Replies are given in order, and the last is repeated. One may be a function of the `Request`.
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    # With names in lower case.
    headers: dict
    body: dict

    @property
    def material(self):
        return self.body["messages"][-1]["content"]


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Seconds before the reply starts, and between its bytes.
    delay: float = 0
    drip: float = 0
    # Close the connection after this many bytes of the body.
    cut_at: int | None = None


def says(content, finish_reason="stop", **options):
    """A completion. Content that is neither text nor None is given as JSON."""
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Reply(json.dumps({"object": "chat.completion", "choices": [choice]}).encode(), **options)


def refuses(status, message="Refused", **options):
    return Reply(json.dumps({"error": {"message": message}}).encode(), status, **options)


def review_of(request, index=0, **changes):
    """A valid review that picks one of the findings in a request."""
    finding = json.loads(request.material)["findings"][index]
    return {
        "findingCode": finding["code"],
        "evidenceSteps": [finding["step"]],
        "summary": "The first failure explains the rest.",
        "immediateAction": "Fix that one first.",
        "confidence": "high",
        "actionability": "actionable",
    } | changes


class MockEndpoint(ThreadingHTTPServer):
    def __init__(self, *replies):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests = replies, []
        self.closing, self._lock = threading.Event(), threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def configure(self, monkeypatch, key=None, **settings):
        """Makes this the user's endpoint, through the environment."""
        settings = {"base_url": self.url, "name": "mock-model"} | settings
        if key:
            monkeypatch.setenv("MOCK_ENDPOINT_KEY", key)
            settings["api_key_env"] = "MOCK_ENDPOINT_KEY"
        for name, value in settings.items():
            monkeypatch.setenv(f"POSTMORTEM_MODEL_{name.upper()}", str(value))

    def reply_to(self, request):
        with self._lock:
            reply = self.replies[min(len(self.requests), len(self.replies) - 1)]
            self.requests.append(request)
        return reply(request) if callable(reply) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.reply_to(Request(self.path, headers, body))
        self.server.closing.wait(reply.delay)
        with contextlib.suppress(ConnectionError):  # The client may have given up.
            self._send(reply)

    do_GET = do_POST  # noqa: N815

    def _send(self, reply):
        self.send_response(reply.status)
        usual = {"content-type": "application/json", "content-length": len(reply.body)}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        body = reply.body[: reply.cut_at]
        for piece in [bytes([byte]) for byte in body] if reply.drip else [body]:
            self.wfile.write(piece)
            self.server.closing.wait(reply.drip)

    def log_message(self, *arguments):
        pass
