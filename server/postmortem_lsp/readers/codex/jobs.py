"""Commands that are still running when their call returns, and the polls that follow them."""

from postmortem_lsp.readers.codex.cursor import Cursor
from postmortem_lsp.readers.codex.results import Run
from postmortem_lsp.readers.codex.sandbox import Sandbox
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.readers.jobs import Jobs
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import Call

_INTERRUPTS = ("\x03", "\x1c", "\\u0003", "\\x03")
_KILL = r"(?i)\b(?:p?kill|killall|taskkill|stop-process|fuser -k)\b"
# Codex gives -1 for a process that it ended itself, or that a signal ended.
_NO_STATUS = -1
_SIGNALLED = (_NO_STATUS, 130, 137, 143)
_KEPT_OUTPUT = 32_000


class Processes(Jobs):
    def __init__(self, cursor: Cursor) -> None:
        super().__init__()
        self._at = cursor
        # Each poll gives only new output, but a verdict needs what came before.
        self._printed: dict[str, str] = {}
        self._requests: dict[str, Request] = {}
        self._interrupted: set[str] = set()
        self._has_sent_signal = False

    def asked(self, request: Request) -> None:
        """Note the agent's attempts to stop a process, before their effect is logged."""
        if request.name == "write_stdin":
            typed = request.arguments.get("chars")
            if isinstance(typed, str) and any(key in typed for key in _INTERRUPTS):
                self._interrupted.add(session_of(request))
        elif not self._has_sent_signal:
            line = request.command_line()
            if "kill" in line or "Stop-" in line or "fuser" in line:
                self._has_sent_signal = compiled(_KILL).search(line) is not None

    def start_turn(self) -> None:
        self._has_sent_signal = self._has_sent_signal and bool(self._open)

    def was_stopped(self, session: str, exit_code: int | None) -> bool:
        if exit_code == 0:
            return False
        return session in self._interrupted or (self._has_sent_signal and exit_code in _SIGNALLED)

    def started(self, call: Call, request: Request, run: Run) -> None:
        session = run.session or ""
        self._interrupted.discard(session)
        self._printed[session], self._requests[session] = run.output[-_KEPT_OUTPUT:], request
        self.launched(session, self._at.turn, call)

    def polled(self, call: Call, request: Request, run: Run, sandbox: Sandbox) -> None:
        session = session_of(request)
        if not self.is_open(session):
            return
        output = (self._printed[session] + run.output)[-_KEPT_OUTPUT:]
        if run.exit_code is None:
            self._printed[session] = output
            return
        if self.was_stopped(session, run.exit_code):
            self.killed(session)
        review = sandbox.review_for(self._requests.pop(session))
        self.reported(self._at.turn, call, session, output, run.exit_code, None, review)
        del self._printed[session]

    def unheard_launch(self, session: str, exit_code: int | None) -> tuple[Call, Request] | None:
        """The call that an exit is charged to, until a poll tells the agent of it."""
        job = self._open[session]
        is_stopped = exit_code == _NO_STATUS or self.was_stopped(session, exit_code)
        if job.turn is not self._at.turn or job.turn.ending or is_stopped:
            return None
        job.forget_outcome()
        return job.launch, self._requests[session]


def session_of(request: Request) -> str:
    session = request.arguments.get("session_id")
    return str(session) if isinstance(session, int | str) else ""
