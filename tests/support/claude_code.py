"""Writes Claude Code logs, in the shape that version 2.1 gives them.

log = ClaudeCodeLog().prompt("Fix it").bash("pytest", "1 failed", exit_code=1).reply("Done.")
log.write(path)
"""

import json
import uuid
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from postmortem_lsp.readers.transcript import Transcript

SESSION = "0b6c7d1e-52aa-4c3f-9e10-7f3a2d9c4b81"
START = datetime(2026, 5, 1, 9, tzinfo=UTC)
REFUSAL = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    "STOP what you are doing and wait for the user to tell you how to proceed."
)


class ClaudeCodeLog:
    """Each method appends to `rows` and returns the log. Further keywords go into the row."""

    def __init__(self, session=SESSION, *, agent=None, directory="/app", version="2.1.112"):
        self.rows = []
        self.common = {
            "isSidechain": agent is not None,
            **({"agentId": agent} if agent else {}),
            "userType": "external",
            "entrypoint": "cli",
            "cwd": directory,
            "sessionId": session,
            "version": version,
            "gitBranch": "main",
        }
        self.last_uuid = None
        self.last_call = None
        self._numbers = count(1)

    def sidechain(self):
        """A subagent that writes into this same log, as in version 1."""
        child = ClaudeCodeLog()
        child.rows, child._numbers = self.rows, self._numbers
        child.common = {**self.common, "isSidechain": True}
        return child

    def row(self, kind, **fields):
        number = next(self._numbers)
        time = (START + timedelta(seconds=number)).isoformat(timespec="milliseconds")
        row = {
            "parentUuid": self.last_uuid,
            "type": kind,
            "uuid": str(uuid.UUID(int=number, version=4)),
            "timestamp": time.replace("+00:00", "Z"),
            **self.common,
            **fields,
        }
        self.rows.append(row)
        self.last_uuid = row["uuid"]
        return self

    def prompt(self, content, **fields):
        """Any `user` row: a prompt, or text that Claude Code injects."""
        return self.row("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, block, stop, *, message_id=None, model="claude-sonnet-4-5", **fields):
        """One block of a reply. Blocks with the same `message_id` are one reply."""
        usage = {
            "input_tokens": 4,
            "cache_creation_input_tokens": 300,
            "cache_read_input_tokens": 20_000,
            "output_tokens": 80,
            "server_tool_use": {"web_search_requests": 0, "web_fetch_requests": 0},
            "service_tier": "standard",
            "cache_creation": {"ephemeral_1h_input_tokens": 300, "ephemeral_5m_input_tokens": 0},
        }
        message = {
            "model": model,
            "id": message_id or f"msg_01{len(self.rows):022}",
            "type": "message",
            "role": "assistant",
            "content": [block],
            "stop_reason": stop,
            "stop_sequence": None,
            "usage": usage,
        }
        return self.row("assistant", message=message, **fields)

    def reply(self, text, stop="end_turn", **fields):
        return self.assistant({"type": "text", "text": text}, stop, **fields)

    def think(self, text, stop=None, **fields):
        block = {"type": "thinking", "thinking": text, "signature": "c2ln" * 100}
        return self.assistant(block, stop, **fields)

    def call(self, name, arguments, **fields):
        self.last_call = f"toolu_01{len(self.rows):022}"
        block = {"type": "tool_use", "id": self.last_call, "name": name, "input": arguments}
        return self.assistant(block, "tool_use", **fields)

    def result(self, content, *, is_error=False, details=None, call=None):
        block = {"tool_use_id": call or self.last_call, "type": "tool_result", "content": content}
        details = f"Error: {content}" if is_error else details
        fields = {} if details is None else {"toolUseResult": details}
        return self.prompt([{**block, "is_error": is_error}], **fields)

    def tool(self, name, arguments, content="ok", **outcome):
        return self.call(name, arguments).result(content, **outcome)

    def bash(self, command, output="", exit_code=0, **details):
        self.call("Bash", {"command": command, "description": "Run it"})
        if exit_code:
            return self.result(f"Exit code {exit_code}\n{output}".rstrip(), is_error=True)
        details = {"stdout": output, "stderr": "", "interrupted": False, **details}
        return self.result(output or "(Bash completed with no output)", details=details)

    def background(self, command, task):
        arguments = {"command": command, "run_in_background": True}
        text = f"Command running in background with ID: {task}. Output is being written to: /tmp/o"
        return self.tool("Bash", arguments, text, details={"backgroundTaskId": task})

    def notification(self, task, status, summary):
        text = (
            f"<task-notification>\n<task-id>{task}</task-id>\n<status>{status}</status>\n"
            f"<summary>{summary}</summary>\n</task-notification>"
        )
        return self.prompt(text, origin={"kind": "task-notification"})

    def interrupt(self):
        return self.prompt([{"type": "text", "text": "[Request interrupted by user]"}])

    def api_error(self, text, code="unknown"):
        fields = {"model": "<synthetic>", "isApiErrorMessage": True, "error": code}
        return self.reply(text, "stop_sequence", **fields)

    def retry(self, status, code, message, attempt=1):
        body = {"type": "error", "error": {"type": code, "message": message}}
        error = {"status": status, "headers": {}, "error": body}
        return self.system(
            "api_error", error=error, retryInMs=512.5, retryAttempt=attempt, maxRetries=10
        )

    def system(self, subtype, **fields):
        return self.row("system", subtype=subtype, **fields)

    def attachment(self, kind, **fields):
        return self.row("attachment", attachment={"type": kind, **fields})

    def note(self, kind, **fields):
        """A row outside the conversation, such as a title."""
        self.rows.append({"type": kind, **fields, "sessionId": self.common["sessionId"]})
        return self

    def encode(self):
        lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in self.rows)
        return "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")

    def write(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.encode())
        return path


def session_of(log):
    return Transcript(Path("log.jsonl"), log.encode()).session


def varied_log():
    """A short log with each kind of row that is read."""
    log = ClaudeCodeLog().prompt("Fix the tests").note("ai-title", aiTitle="Tests")
    log.retry(529, "overloaded_error", "Overloaded").think("Hm", message_id="m")
    log.call("Task", {"prompt": "Look", "description": "Look"}, message_id="m")
    log.sidechain().prompt("Look").reply("Seen.")
    log.result([{"type": "text", "text": "Seen."}], details={"agentId": "a0123456"})
    log.bash("pytest", "1 failed in 0.1s", exit_code=1).background("make", "b1")
    log.tool(
        "Edit", {"file_path": "a.py", "old_string": "x"}, "File does not exist.", is_error=True
    )
    log.attachment("queued_command", prompt="Use tabs").reply("All tests pass.")
    log.notification("b1", "failed", "failed with exit code 2").system("compact_boundary")
    log.prompt("Go on").tool("mcp__db__run", {"sql": "drop"}, REFUSAL, is_error=True).interrupt()
    return log.prompt("Again").api_error("Prompt is too long", "invalid_request")
