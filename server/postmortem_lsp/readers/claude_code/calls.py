"""Pairing Claude Code's calls with their results, background tasks and subagents."""

from typing import Any

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.claude_code import names, shell, tools
from postmortem_lsp.readers.claude_code.prompts import tagged
from postmortem_lsp.readers.claude_code.rows import Block, Details, Row, text_in
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.readers.jobs import Jobs
from postmortem_lsp.signals.digests import shareable_id
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import Call, Digest, Event, Turn

_TASK_KEYS = ("task_id", "bash_id", "shell_id", "agentId")
_STOPPING_TOOLS = ("KillBash", "KillShell", "TaskStop")
# What a task exits with when `kill` or `pkill` stops it, as an agent does with its servers.
_STOPPED_EXITS = (130, 143, 144)
# In these a failed command's output is all that its result holds.
_VERSIONS_WITHOUT_EXIT_CODE = ("0.", "1.", "2.0.")


class Calls:
    def __init__(self) -> None:
        self._jobs = Jobs()
        self._open: dict[str, tuple[Turn, Call, dict[str, Any]]] = {}
        self._denied_by_hook: set[str] = set()

    def called(self, turn: Turn, call: Call, block: Block, directory: str | None) -> None:
        self._open[block.id] = turn, call, tools.describe(call, block, directory)
        turn.calls_as_read.append(call)

    def denied_by_hook(self, call_id: str) -> None:
        self._denied_by_hook.add(call_id)

    def child_began(self, child: str, prompt: Digest) -> None:
        """An inline subagent names no call, but repeats the prompt that it was given."""
        for _, call, _ in self._open.values():
            if call.action == "delegate" and call.payload == prompt and not call.child:
                call.child = child
                return

    def returned(self, result: Event, block: Block, row: Row) -> tuple[Call | None, bool]:
        """The call, if it has been seen, and whether the user stopped the turn at it."""
        opened = self._open.pop(block.tool_use_id, None)
        if opened is None:
            return None, False
        turn, call, arguments = opened
        text = text_in(block.content)
        call.result, result.step = result, call.step
        facts.describe_output(call, text)
        if block.is_error:
            error = tools.unwrapped(text)
            self._judge_error(turn, call, error, block.tool_use_id, row.version)
            return call, tools.stops_the_turn(error)
        call.status = "ok"
        details = row.tool_use_result if isinstance(row.tool_use_result, Details) else None
        if call.action == "shell":
            self._shell_returned(turn, call, arguments, text, details)
        elif call.action == "delegate":
            self._agent_returned(turn, call, text, details)
        elif call.action == "poll":
            self._polled(turn, call, string_at(arguments, *_TASK_KEYS), text)
        elif call.tool in _STOPPING_TOOLS:
            self._jobs.killed(string_at(arguments, *_TASK_KEYS))
        elif call.tool == "SendMessage" and "resumed it in the background" in text:
            agent = string_at(arguments, "to")
            call.action, call.child = "delegate", shareable_id(agent, names.AGENT_ID)
            self._jobs.launched(agent, turn, call)
        return call, False

    def notified(self, turn: Turn, notice: Call, text: str) -> bool:
        """Whether a notification tells how a task ended that no call has asked after."""
        head = text.partition("<result>")[0]
        job = tagged(head, "task-id") or tagged(head, "shell-id") or tagged(head, "agent-id")
        code = compiled(r"exit code (-?\d{1,12})\)?\.?\Z").search(tagged(head, "summary"))
        self._ended(turn, notice, job, tagged(head, "status"), code[1] if code else "", "")
        if notice.origins:
            notice.tool = notice.origins[0].tool
            notice.action = "delegate" if notice.ends_child else "poll"
        return bool(notice.origins)

    def _judge_error(self, turn: Turn, call: Call, error: str, call_id: str, version: str) -> None:
        is_shell = call.action == "shell"
        if call_id in self._denied_by_hook:
            tools.fail(call, "hook-denied")
        elif is_shell and error.startswith(shell.EXIT_CODE):
            shell.judge_failure(self._jobs.backlog, turn, call, error)
        elif tools.judge_refusal(call, error):
            return
        elif is_shell and (version.startswith(_VERSIONS_WITHOUT_EXIT_CODE) or "<error>" in error):
            shell.judge_failure(self._jobs.backlog, turn, call, error)
        else:
            tools.judge_error(call, error)

    def _shell_returned(
        self, turn: Turn, call: Call, arguments: dict[str, Any], text: str, details: Details | None
    ) -> None:
        if job := shell.job_in(text, details):
            is_meant = arguments.get("run_in_background") or "manually backgrounded" in text
            self._jobs.launched(job, turn, call, is_overdue=not is_meant)
        else:
            shell.judge_success(self._jobs.backlog, turn, call, text, details)

    def _agent_returned(self, turn: Turn, call: Call, text: str, details: Details | None) -> None:
        agent = details and details.agent_id
        if not agent and (named := compiled(r"(?m)^agentId: ([\w-]+)").findall(text)):
            agent = named[-1]
        if agent:
            call.child = shareable_id(agent, names.AGENT_ID)
        if text.startswith(("Async agent launched", "Spawned successfully", "Remote agent launch")):
            self._jobs.launched(agent or call.id, turn, call)
        else:
            call.ends_child = True

    def _polled(self, turn: Turn, call: Call, job: str, text: str) -> None:
        start = compiled(r"<(?:output|stdout|stderr)>").search(text)
        head = text[: start.start()] if start else text
        streams = (tagged(text, stream) for stream in ("output", "stdout", "stderr"))
        output = "\n".join(filter(None, streams))
        self._ended(turn, call, job, tagged(head, "status"), tagged(head, "exit_code"), output)

    def _ended(self, turn: Turn, call: Call, job: str, status: str, code: str, output: str) -> None:
        if status not in ("completed", "failed", "killed", "stopped"):
            return
        exit_code = 0 if status == "completed" else None
        if compiled(r"-?\d{1,12}").fullmatch(code):
            exit_code = int(code)
        if status in ("killed", "stopped") or exit_code in _STOPPED_EXITS:
            self._jobs.killed(job)
        self._jobs.reported(turn, call, job, output, exit_code)
