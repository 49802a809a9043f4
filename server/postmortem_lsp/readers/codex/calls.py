"""Pairing Codex's calls with their outputs, and with the events that tell more of them."""

from msgspec import Struct

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.codex import children, names, outcomes, results, rows, tools
from postmortem_lsp.readers.codex.children import Children
from postmortem_lsp.readers.codex.cursor import Cursor
from postmortem_lsp.readers.codex.outcomes import Outcomes
from postmortem_lsp.readers.codex.programs import Programs
from postmortem_lsp.readers.codex.results import Run
from postmortem_lsp.readers.codex.sandbox import Sandbox
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.signals.digests import shareable_id
from postmortem_lsp.trace import Call


class _Open(Struct, gc=False):
    """A call that awaits its output, and what events have said of it meanwhile."""

    call: Call
    request: Request
    exit_code: int | None = None
    has_failed: bool = False


class Calls:
    def __init__(self, cursor: Cursor) -> None:
        self._at = cursor
        self._judge = Outcomes(cursor)
        self.children = Children(cursor)
        self.programs = Programs(cursor, self._judge)
        # By id. Some providers give every call the same one, and those pair up in order.
        self._open: dict[str, list[_Open]] = {}
        self._answered: dict[str, _Open] = {}

    def start_turn(self) -> None:
        self._open.clear()
        self._answered.clear()
        self.programs.start_turn()
        self._judge.processes.start_turn()

    def sandboxed(self, policy: object) -> None:
        self._judge.sandbox = Sandbox(policy)

    def called(self, call_id: str, request: Request) -> None:
        call = self._at.new_call()
        call.id = shareable_id(call_id, names.CALL_ID) if call_id else ""
        tools.describe(call, request)
        self._open.setdefault(call_id, []).append(_Open(call, request))
        if request.name == "exec":
            self.programs.started(call_id, call, request)
        else:
            self._judge.processes.asked(request)

    def hosted(self, request: Request) -> None:
        call = self._at.new_call()
        call.status = "ok"
        tools.describe(call, request)

    def returned(self, row: rows.Output) -> None:
        call_id = row.call_id or ""
        waiting = self._open.get(call_id)
        if not waiting or self._at.turn.ending:
            return
        opened = self._answered[call_id] = waiting.pop(0)
        call, request, text = opened.call, opened.request, rows.text_in(row.output)
        call.result = self._at.event()
        runs = call.action in ("shell", "change") or request.name == "write_stdin"
        if runs and (run := results.run_in(text)):
            if run.exit_code is None and not run.session:
                run.exit_code = opened.exit_code
            self._judge.ran(call, request, run)
        elif runs and opened.exit_code is not None and opened.exit_code >= 0:
            self._judge.ran(call, request, Run(text, opened.exit_code))
        elif opened.has_failed or _is_flagged(row) or results.is_refusal(text):
            outcomes.refused(call, request, text)
        elif runs:
            self._judge.ran(call, request, Run(text))
        else:
            call.status = "ok"
            facts.describe_output(call, text)
            self._follow_up(call_id, opened, row)

    def _follow_up(self, call_id: str, opened: _Open, row: rows.Output) -> None:
        call, request = opened.call, opened.request
        cell = request.arguments.get("cell_id") if request.name == "wait" else None
        if request.name == "exec" or isinstance(cell, str | int):
            key = call_id if cell is None else str(cell)
            self.programs.returned(key, call, rows.texts_in(row.output))
        elif request.name in children.TOOLS:
            self.children.returned(call, request, rows.text_in(row.output))

    def command_ended(self, row: rows.CommandEnd) -> None:
        if row.source == "user_shell":
            return
        if waiting := self._open.get(row.call_id):
            waiting[0].exit_code, waiting[0].has_failed = row.exit_code, row.status == "declined"
            return
        processes = self._judge.processes
        session = str(row.process_id) if isinstance(row.process_id, str | int) else ""
        if processes.is_open(session):
            self._judge.exited(session, Run(row.output(), row.exit_code))
        elif opened := self._answered.get(row.call_id):
            if opened.call.status == "ok" and opened.call.exit_code is None:
                self._logged_run(opened.call, opened.request, row)
        elif call := self.programs.logged(row.call_id, request := Request.of(row)):
            self.programs.are_commands_logged = True
            if not processes.was_stopped(session, row.exit_code):
                self._logged_run(call, request, row)

    def _logged_run(self, call: Call, request: Request, row: rows.CommandEnd) -> None:
        output = row.output()
        if row.status == "declined" or (row.exit_code == -1 and row.process_id is None):
            outcomes.refused(call, request, output)
        elif row.exit_code != -1:
            self._judge.ran(call, request, Run(output, row.exit_code))

    def patch_ended(self, row: rows.PatchEnd) -> None:
        has_failed = row.success is False or row.status in ("failed", "declined")
        if waiting := self._open.get(row.call_id):
            is_declined = waiting[0].has_failed = row.status == "declined"
            waiting[0].exit_code = None if is_declined else int(has_failed)
        elif call := self._unasked(row.call_id, request := Request.of(row)):
            # The row has the files but not the patch, so two edits of one file would look alike.
            call.key = call.shape = call.payload = None
            if row.status == "declined":
                outcomes.refused(call, request, row.stderr or "")
            else:
                self._judge.ran(call, request, Run(row.stderr or row.stdout or "", int(has_failed)))

    def mcp_ended(self, row: rows.McpEnd | rows.McpItem) -> None:
        has_failed, text = results.mcp_outcome(row)
        if waiting := self._open.get(row.call_id):
            waiting[0].has_failed = has_failed
        elif call := self._unasked(row.call_id, request := Request.of(row)):
            facts.describe_output(call, text)
            if has_failed:
                outcomes.refused(call, request, text)

    def _unasked(self, call_id: str, request: Request) -> Call | None:
        return None if call_id in self._answered else self.programs.logged(call_id, request)


def _is_flagged(row: rows.Output) -> bool:
    return isinstance(row.output, rows.OldOutput) and row.output.success is False
