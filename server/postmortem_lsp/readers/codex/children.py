"""Child agents: which call started each, and which one learns how it ended."""

from postmortem_lsp.logs.rows import as_object
from postmortem_lsp.readers.codex import names, rows
from postmortem_lsp.readers.codex.cursor import Cursor
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.readers.jobs import Jobs
from postmortem_lsp.signals.digests import digest, shareable_id
from postmortem_lsp.trace import Call

TOOLS = ("spawn_agent", "send_input", "followup_task", "wait", "wait_agent", "close_agent")
_NOTICE = "<subagent_notification>"


class Children:
    """A child goes by its thread id, or in newer versions by a path such as `/root/tests`."""

    def __init__(self, cursor: Cursor) -> None:
        self._at = cursor
        self._jobs = Jobs()
        self._threads: dict[str, str] = {}

    def identified(self, row: rows.ChildActivity) -> None:
        self._threads[_short(row.agent_path)] = row.agent_thread_id

    def returned(self, call: Call, request: Request, text: str) -> None:
        answer = as_object(text) or {}
        target = string_at(request.arguments, "target", "id")
        if call.action == "delegate":
            self._launched(call, string_at(answer, "agent_id", "task_name") or target)
        elif isinstance(statuses := answer.get("status"), dict) and not target:
            for child, status in statuses.items():
                self._ended(child, status, None if call.ends_child else call)
        else:
            self._ended(target, answer.get("previous_status") or answer.get("status"), call)

    def notified(self, text: str) -> None:
        if text.startswith(_NOTICE):
            notice = as_object(text.removeprefix(_NOTICE).rpartition("</")[0]) or {}
            self._ended(string_at(notice, "agent_id", "agent_path"), notice.get("status"))

    def mailed(self, author: str, text: str) -> None:
        if text.startswith("Message Type: FINAL_ANSWER"):
            has_failed = text.partition("Payload:\n")[2].startswith("Agent errored")
            self._ended(author, {"errored" if has_failed else "completed": None})

    def _launched(self, call: Call, child: str) -> None:
        if not child:
            return
        thread = self._threads.get(_short(child), child)
        if names.SESSION_ID.fullmatch(thread):
            call.child = shareable_id(thread, names.SESSION_ID)
        self._jobs.launched(_short(child), self._at.turn, call)

    def _ended(self, child: str, status: object, call: Call | None = None) -> None:
        """A child that was only stopped, or is still running, has a plain word for a status."""
        has_ended = isinstance(status, dict) and ("completed" in status or "errored" in status)
        if not has_ended or not self._jobs.is_open(_short(child)) or self._at.turn.ending:
            return
        if call is None:
            call = self._at.new_call()
            call.tool, call.tool_key = "wait_agent", digest("wait_agent")
            call.status, call.result = "ok", self._at.event()
        has_failed = isinstance(status, dict) and "errored" in status
        self._jobs.reported(self._at.turn, call, _short(child), "", None if has_failed else 0)
        # Hearing from a child is no second attempt at starting it.
        call.action, call.key = "delegate", None


def _short(child: str) -> str:
    return child.rpartition("/")[2]
