"""Shell results, and commands that go on in the background after their call has returned."""

import re

from postmortem_lsp.readers.dsh import markers
from postmortem_lsp.readers.dsh.markers import Trailer
from postmortem_lsp.readers.dsh.rows import JobData
from postmortem_lsp.readers.jobs import Jobs
from postmortem_lsp.signals.digests import digest
from postmortem_lsp.trace import Call, Turn

_STATUS = r"\[status: [^\]\n]{1,400}\]"
_JOB_ID = r"\b[a-z]+-[0-9a-f]{1,32}\b"
_KILLERS = frozenset(map(digest, ("kill", "pkill", "killall", "fuser", "stop-process", "taskkill")))
_SIGNAL_EXITS = (130, 137, 143)
_KEPT_OUTPUT = 8000


class DshJobs(Jobs):
    def __init__(self) -> None:
        super().__init__()
        self._settled: dict[str, Trailer] = {}
        # A poll gives only what is new, so the error may have come before the exit status.
        self._printed: dict[str, str] = {}
        # The latest call that kills, and the later ones that have not been looked at for that.
        self._last_kill = 0
        self._since_last_kill: list[Call] = []

    def shell_called(self, call: Call) -> None:
        if call.intent:
            self._since_last_kill.append(call)

    def shell_returned(self, turn: Turn, call: Call, call_id: str, text: str) -> None:
        trailer = markers.trailer_of(text)
        settled = self._settled.pop(call_id, None)
        if settled and not trailer.is_overdue and not trailer.job:
            # From v4 on the exit status is also logged apart from the output, which can lie.
            if settled.exit_code == 0 and not settled.cause:
                trailer = Trailer(text)
            elif trailer.exit_code == 0:
                trailer.exit_code, trailer.cause = settled.exit_code, settled.cause
        if trailer.job:
            self.launched(trailer.job, turn, call, is_overdue=trailer.is_overdue)
        else:
            self.backlog.judge(turn, call, trailer.output, trailer.exit_code, trailer.cause)

    def polled(self, turn: Turn, call: Call, job: str, text: str) -> None:
        self._reported(turn, call, job, markers.trailer_of(text))

    def notified(self, turn: Turn, notice: Call, text: str) -> bool:
        """Whether a message about jobs tells how one ended that no call has asked after."""
        job = next((name for name in re.findall(_JOB_ID, text[:400]) if self.is_open(name)), None)
        status = re.search(_STATUS, text)
        if job is None or status is None:
            return False
        trailer = Trailer(text[status.end() :])
        markers.read_marker(trailer, status[0])
        self._reported(turn, notice, job, trailer)
        return True

    def settled(self, data: JobData) -> None:
        trailer = markers.job_trailer(data.status, data.detail)
        if not self.is_open(data.job_id):
            if data.tool_call:
                self._settled[data.tool_call.call_id] = trailer
        elif data.cause == "kill" or self._was_killed_by_hand(data.job_id, trailer):
            self.killed(data.job_id)
        elif data.cause != "teardown":
            self.ended_unseen(data.job_id, _exit_code(trailer), trailer.cause)

    def _reported(self, turn: Turn, call: Call, job: str, trailer: Trailer) -> None:
        call.status = "ok"
        if not self.is_open(job):
            return
        output = self._printed.pop(job, "") + trailer.output.removeprefix("(no new output)")
        if trailer.job_status in ("completed", "failed", "killed"):
            if self._was_killed_by_hand(job, trailer):
                self.killed(job)
            self.reported(turn, call, job, output, _exit_code(trailer), trailer.cause)
        elif output:
            self._printed[job] = output[-_KEPT_OUTPUT:].rstrip("\n") + "\n"

    def _was_killed_by_hand(self, job: str, trailer: Trailer) -> bool:
        if trailer.cause is None and trailer.exit_code not in _SIGNAL_EXITS:
            return False
        for call in self._since_last_kill:
            if call.command and not _KILLERS.isdisjoint(call.command.words):
                self._last_kill = call.line
        self._since_last_kill.clear()
        return self._open[job].launch.line < self._last_kill


def _exit_code(trailer: Trailer) -> int | None:
    failed = trailer.cause or trailer.job_status != "completed"
    return trailer.exit_code or (None if failed else 0)
