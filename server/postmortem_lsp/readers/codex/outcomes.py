"""How one call went, whether the model made it or a program of the model's did."""

from msgspec.structs import replace

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.codex import patches, results
from postmortem_lsp.readers.codex.cursor import Cursor
from postmortem_lsp.readers.codex.jobs import Processes
from postmortem_lsp.readers.codex.results import Run
from postmortem_lsp.readers.codex.sandbox import Sandbox
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.signals.runs import judge_run
from postmortem_lsp.trace import UNKNOWN_TOOL, Call


class Outcomes:
    def __init__(self, cursor: Cursor) -> None:
        self._at = cursor
        self.processes = Processes(cursor)
        self.sandbox = Sandbox()

    def ran(self, call: Call, request: Request, run: Run) -> None:
        """A command, a patch or a poll gave output."""
        facts.describe_output(call, run.output)
        call.status = "ok"
        if call.action == "poll":
            self.processes.polled(call, request, run, self.sandbox)
            return
        review = self.sandbox.review_for(request)
        if call.action == "change":
            if run.exit_code:
                patches.judge_failure(call, run.output)
        elif run.session:
            self.processes.started(call, request, run)
        elif run.exit_code is not None:
            turn = self._at.turn
            self.processes.backlog.judge(turn, call, run.output, run.exit_code, None, review)
            return
        elif command := call.command:
            # With no exit status only the output can tell, as when a pipe hides the status.
            call.intent = replace(command, hides_status=True)
            judge_run(call, run.output, 0)
            call.intent, call.exit_code, call.hidden = command, None, False
        if review:
            review(call, run.output)

    def exited(self, session: str, run: Run) -> None:
        """The log has how a running command ended, though the agent has not been told."""
        if launch := self.processes.unheard_launch(session, run.exit_code):
            call, request = launch
            call.result = self._at.event()
            self.ran(call, request, run)


def refused(call: Call, request: Request, text: str) -> None:
    """Codex gave an error of its own in place of the tool's output."""
    facts.describe_output(call, text)
    if text.startswith("apply_patch verification failed"):
        patches.judge_failure(call, text)
        return
    cause = results.refusal_cause(text)
    if cause == "invalid-args" and request.is_malformed:
        cause = "invalid-tool-json"
    elif cause == "unknown-tool":
        cause = cause if request.name else "empty-tool-call"
        call.tool = UNKNOWN_TOOL
    if call.tool == "request_user_input" and cause == "call-aborted":
        call.status = "no"
    elif cause == "call-aborted":
        call.status, call.cause = "aborted", cause
    else:
        call.status, call.cause = "failed", cause
        call.failed = call.checks
