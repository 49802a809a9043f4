"""Work that goes on after its call has returned. Shared by all readers.

The outcome belongs to the call that learns it, so that it counts in the turn where the agent could
act on it. A turn that has ended is never changed.
"""

from msgspec import Struct

from postmortem_lsp.readers.backlog import Backlog, Review
from postmortem_lsp.trace import Call, Turn


class _Job(Struct):
    turn: Turn
    launch: Call
    was_killed: bool = False

    def forget_outcome(self) -> None:
        launch = self.launch
        self.turn.backlog.pop(launch, None)
        launch.cause, launch.passed, launch.failed = None, (), ()
        launch.failure_count, launch.hidden = None, False


class Jobs:
    def __init__(self) -> None:
        self.backlog = Backlog()
        self._open: dict[str, _Job] = {}

    def is_open(self, job: str) -> bool:
        return job in self._open

    def launched(self, job: str, turn: Turn, call: Call, *, is_overdue: bool = False) -> None:
        call.status = "overdue" if is_overdue else "background"
        if is_overdue:
            call.cause, call.failed = "timeout", call.checks
        self._open[job] = _Job(turn, call)

    def killed(self, job: str) -> None:
        """The agent stopped it itself, so the way it ends is no failure."""
        if found := self._open.get(job):
            found.was_killed = True

    def ended_unseen(self, job: str, exit_code: int | None, cause: str | None) -> None:
        """The log has the outcome, though the agent has not been told. It stands until then."""
        found = self._open[job]
        if found.turn.ending is None and found.launch.intent and not found.was_killed:
            found.forget_outcome()
            self.backlog.judge(found.turn, found.launch, "", exit_code, cause)

    def reported(
        self,
        turn: Turn,
        call: Call,
        job: str,
        output: str,
        exit_code: int | None,
        cause: str | None = None,
        review: Review | None = None,
    ) -> None:
        """`call` tells the agent how the job ended. Only the first to do so counts."""
        found = self._open.pop(job, None)
        if found is None or (found.was_killed and exit_code != 0):
            return
        launch = found.launch
        call.origins = (launch,)
        call.intent, call.named_files, call.key = launch.intent, launch.named_files, launch.key
        if launch.action == "delegate":
            call.ends_child, call.child, call.payload = True, launch.child, launch.payload
            if exit_code != 0:
                call.status, call.cause = "failed", "subagent-failed"
        else:
            self.backlog.judge(turn, call, output, exit_code, cause, review)
        if found.turn.ending is None:
            found.forget_outcome()
            launch.status = "relayed"
