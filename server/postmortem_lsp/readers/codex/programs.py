"""Code mode, in which the model writes a script and the script calls the tools."""

from msgspec import Struct

from postmortem_lsp.readers.codex import names, outcomes, results, scripts, tools
from postmortem_lsp.readers.codex.cursor import Cursor
from postmortem_lsp.readers.codex.outcomes import Outcomes
from postmortem_lsp.readers.codex.results import Run
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import Call

_HEADER = r"Script (completed|failed|terminated|running with cell ID (\S+))\n[^\n]*\nOutput:\n?"
_ERROR = "Script error:\n"


class _Program(Struct):
    call: Call
    request: Request
    inner: list[Request]
    printed: list[str] = []
    last_logged: Call | None = None


class Programs:
    def __init__(self, cursor: Cursor, judge: Outcomes) -> None:
        # Paginated history has a row for each command that a script runs. Without one, the
        # commands are read off the script, and their outcome off what it printed.
        self.are_commands_logged = False
        self._at, self._judge = cursor, judge
        # By call id, and by cell id once the call has returned.
        self._running: dict[str, _Program] = {}

    def start_turn(self) -> None:
        self._running.clear()

    def started(self, call_id: str, call: Call, request: Request) -> None:
        inner = scripts.requests_in(request.text)
        self._running[call_id] = _Program(call, request, inner)
        for each in inner:
            self._judge.processes.asked(each)
        if inner and all(each.name == "write_stdin" for each in inner):
            call.action = "poll"

    def logged(self, call_id: str, request: Request) -> Call | None:
        """The call for a row that tells of something which the model did not call itself."""
        if self._at.turn.ending or not (self._running or call_id.startswith("exec-")):
            return None
        call = self._nested(request)
        if self._running:
            program = next(reversed(self._running.values()))
            program.last_logged = call
            if program.request.is_escalated():
                request.arguments = {**request.arguments, "with_escalated_permissions": True}
        return call

    def returned(self, key: str, call: Call, texts: list[str]) -> bool:
        """Whether these texts are the answer of a script. `call` ran it or waited for it."""
        program = self._running.pop(key, None)
        header = compiled(_HEADER).match(texts[0]) if texts else None
        if header is None:
            return False
        call.status = "ok"
        printed = [text for text in (texts[0][header.end() :], *texts[1:]) if text]
        program = program or _Program(call, Request("exec"), [])
        program.printed += printed
        if header[2]:
            self._running[header[2]] = program
            if call is program.call:
                call.status = "background"
        elif header[1] == "failed":
            self._failed(program, call, "\n".join(printed).rpartition(_ERROR)[2])
        elif header[1] == "completed" and not self.are_commands_logged:
            self._infer_commands(program)
        return True

    def _failed(self, program: _Program, call: Call, error: str) -> None:
        run, last = results.run_in(error), program.last_logged
        inner: Call | None = None
        self._at.turn.catch_up()
        if last and last.status in ("failed", "no") and (run or results.is_refusal(error)):
            inner = last
        elif run or results.is_refusal(error):
            inner = self._infer_culprit(program, error, run)
        if inner:
            call.status, inner.origins = "relayed", (*inner.origins, call)
        elif results.is_refusal(error):
            outcomes.refused(call, program.request, error)
        else:
            call.status = "failed"
            call.cause = "invalid-args" if error.startswith("SyntaxError") else "tool-failed"

    def _infer_culprit(self, program: _Program, error: str, run: Run | None) -> Call | None:
        """The call that threw, if the script has only one that could have."""
        is_patch = error.startswith(("apply_patch", "patch "))
        suspects = [
            index
            for index, request in enumerate(program.inner)
            if len(program.inner) == 1 or bool(request.patch()) == is_patch
        ]
        if len(suspects) != 1:
            return None
        call, request = self._inferred(program, suspects[0]), program.inner[suspects[0]]
        if run:
            self._judge.ran(call, request, run)
        else:
            outcomes.refused(call, request, error)
        return call

    def _infer_commands(self, program: _Program) -> None:
        indexes = [
            index
            for index, request in enumerate(program.inner)
            if request.name == "write_stdin" or names.ACTIONS.get(request.name) == "shell"
        ]
        runs = list(filter(None, map(results.run_in, program.printed))) if indexes else []
        # A patch has a row of its own in every version that has code mode.
        calls = {i: self._inferred(program, i) for i in indexes if not program.inner[i].patch()}
        doers = [call for call in calls.values() if not call.only_looks]
        for position, index in enumerate(indexes):
            if (call := calls.get(index)) is None:
                continue
            if len(runs) == len(indexes):
                self._judge.ran(call, program.inner[index], runs[position])
            elif len(calls) == 1 or doers == [call]:
                self._judge.ran(call, program.inner[index], Run("\n".join(program.printed)))

    def _inferred(self, program: _Program, index: int) -> Call:
        call, outer = self._nested(program.inner[index]), program.call
        call.line, call.seq, call.timestamp = outer.line, outer.seq, outer.timestamp
        call.part = index + 1
        return call

    def _nested(self, request: Request) -> Call:
        call = self._at.new_call()
        call.nested, call.status, call.result = True, "ok", self._at.event()
        tools.describe(call, request)
        return call
