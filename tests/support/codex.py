"""Writes Codex rollouts, in the shape that each generation of the CLI gives them.

log = CodexLog().prompt("Fix it").shell("pytest", "1 failed", exit_code=1).reply("Done.")
log.write(path)
"""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from postmortem_lsp.readers.transcript import Transcript

START = datetime(2026, 5, 1, 9, tzinfo=UTC)
# Oldest first: no wrapper; no turn rows; turn rows and events; turn rows and items.
ERAS = ("bare", "unmarked", "legacy", "paginated")


def id_at(time):
    """A version 7 UUID, as threads and turns have."""
    stamp = f"{round(time.timestamp() * 1000):012x}"
    return f"{stamp[:8]}-{stamp[8:]}-7000-8000-5f3a2d9c4b81"


def patch(path, old="x = 1", new="x = 2"):
    return f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"


class CodexLog:
    """Each method appends to `rows` and returns the log. Further keywords go into the payload."""

    def __init__(self, era="paginated", *, start=START, directory="/app", sandbox=None, **header):
        self.rows = []
        self.era, self.now, self.directory = era, start, directory
        self.id = id_at(start)
        self.sandbox = sandbox or {"type": "danger-full-access"}
        self.is_marked = era in ("legacy", "paginated")
        self.turn_id = self.call_id = None
        self._requests = 0
        header = {"id": self.id, "timestamp": self._stamp(), **header}
        if era == "bare":
            self.rows += [{**header, "instructions": None}, {"record_type": "state"}]
        else:
            header = {"cwd": directory, "source": "cli", "model_provider": "openai", **header}
            self.row("session_meta", {**header, "history_mode": era} if self.is_marked else header)
        self.message(
            "user", f"<environment_context>\n  <cwd>{directory}</cwd>\n</environment_context>"
        )

    def _stamp(self):
        return self.now.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def row(self, kind, payload):
        if self.era != "bare":
            ordinal = {"ordinal": len(self.rows)} if self.era == "paginated" else {}
            self.rows.append(
                {"timestamp": self._stamp(), **ordinal, "type": kind, "payload": payload}
            )
        elif kind == "response_item":
            self.rows.append(payload)
        self.now += timedelta(milliseconds=1)
        return self

    def response(self, kind, /, **fields):
        return self.row("response_item", {"type": kind, **fields})

    def event(self, kind, /, **fields):
        return self.row("event_msg", {"type": kind, **fields})

    def item(self, kind, /, **fields):
        return self.event("item_completed", turn_id=self.turn_id, item={"type": kind, **fields})

    def message(self, role, text, **fields):
        kind = "output_text" if role == "assistant" else "input_text"
        return self.response("message", role=role, content=[{"type": kind, "text": text}], **fields)

    def context(self):
        fields = {"cwd": self.directory, "model": "gpt-5.5", "sandbox_policy": self.sandbox}
        return self.row("turn_context", fields)

    def start_turn(self):
        self.now += timedelta(seconds=5)
        self.turn_id = id_at(self.now)
        if self.is_marked:
            self.event("task_started", turn_id=self.turn_id, model_context_window=258_400).context()
        return self

    def prompt(self, text):
        return self.start_turn().steer(text)

    def steer(self, text):
        """A prompt that starts no turn of its own."""
        self.message("user", text)
        if self.era == "paginated":
            return self.item("UserMessage", content=[{"type": "text", "text": text}])
        self.event("user_message", message=text, images=[])
        return self if self.is_marked else self.context()

    def usage(self, used_percent=3.0):
        self._requests += 1
        last = {"input_tokens": 1000, "cached_input_tokens": 900, "output_tokens": 20}
        total = {key: count * self._requests for key, count in last.items()}
        info = {"total_token_usage": total, "last_token_usage": last}
        limits = {"primary": {"used_percent": used_percent, "window_minutes": 300}}
        return self.event("token_count", info=info, rate_limits=limits)

    def think(self, encrypted="gAAAAA"):
        return self.response("reasoning", summary=[], encrypted_content=encrypted)

    def say(self, text, phase="commentary"):
        if self.era == "paginated":
            self.item("AgentMessage", content=[{"type": "Text", "text": text}])
        else:
            self.event("agent_message", message=text)
        return self.message("assistant", text, **({"phase": phase} if self.is_marked else {}))

    def reply(self, text):
        """The last answer of a turn."""
        return self.say(text, "final_answer").usage().complete(last_agent_message=text)

    def complete(self, **fields):
        return (
            self.event("task_complete", turn_id=self.turn_id, **fields) if self.is_marked else self
        )

    def fail(self, message, code="other"):
        return self.complete(error={"message": message, "codex_error_info": code})

    def interrupt(self, reason="interrupted"):
        self.message("user", "<turn_aborted>\nThe user stopped the turn.\n</turn_aborted>")
        return self.event("turn_aborted", turn_id=self.turn_id, reason=reason)

    def call(self, name, arguments, **fields):
        """Arguments that are a string make it a call of a custom tool."""
        self.call_id = f"call_{len(self.rows):024d}"
        fields |= {"name": name, "call_id": self.call_id}
        if isinstance(arguments, str):
            return self.response("custom_tool_call", input=arguments, **fields)
        return self.response("function_call", arguments=json.dumps(arguments), **fields)

    def output(self, output, call_id=None):
        self.response("function_call_output", call_id=call_id or self.call_id, output=output)
        return self if self.is_marked else self.context()

    def tool(self, name, arguments, output="ok", **fields):
        return self.call(name, arguments, **fields).usage().output(output)

    def shell(self, command, output="", exit_code=0, **arguments):
        if self.era == "bare":
            text = json.dumps({"output": output, "metadata": {"exit_code": exit_code}})
            return self.tool("shell", {"command": ["bash", "-lc", command], **arguments}, text)
        if self.era == "unmarked":
            text = f"Exit code: {exit_code}\nWall time: 0.1 seconds\nOutput:\n{output}"
            return self.tool("shell_command", {"command": command, **arguments}, text)
        self.call("exec_command", {"cmd": command, **arguments}).usage()
        if self.era == "paginated":
            self.command_ended(command, output, exit_code, self.call_id)
        return self.output(_chunk(f"exited with code {exit_code}", output))

    def command_ended(self, command, output="", exit_code=0, call_id="exec-1", session=1, **fields):
        fields |= {
            "process_id": str(session),
            "command": ["/bin/bash", "-lc", command],
            "status": "failed" if exit_code else "completed",
            "aggregated_output": output,
            "exit_code": exit_code,
        }
        if self.era == "paginated":
            return self.item("CommandExecution", id=call_id, **fields)
        return self.event("exec_command_end", call_id=call_id, **fields)

    def launch(self, command, session, output=""):
        text = _chunk(f"running with session ID {session}", output)
        return self.tool("exec_command", {"cmd": command, "yield_time_ms": 1000}, text)

    def poll(self, session, output="", exit_code=None, typed=""):
        state = f"running with session ID {session}"
        text = _chunk(state if exit_code is None else f"exited with code {exit_code}", output)
        return self.tool("write_stdin", {"session_id": session, "chars": typed}, text)

    def edit(self, path, old="x = 1", new="x = 2"):
        text = f"Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.\nM {path}\n"
        return self.tool("apply_patch", patch(path, old, new), text)

    def script_output(self, *printed, state="completed"):
        texts = (f"Script {state}\nWall time 0.1 seconds\nOutput:\n", *printed)
        return self.output([{"type": "input_text", "text": text} for text in texts])

    def child(self, **header):
        source = {"subagent": {"thread_spawn": {"parent_thread_id": self.id, "depth": 1}}}
        self.now += timedelta(seconds=1)
        return CodexLog(self.era, start=self.now, source=source, **header)

    def fork(self, **header):
        """A new log that starts with a copy of this one."""
        start = self.now + timedelta(minutes=1)
        fork = CodexLog(self.era, start=start, **{"forked_from_id": self.id, **header})
        del fork.rows[1:]
        for row in self.rows:
            fork.row(row["type"], row["payload"])
        return fork

    def encode(self):
        rows = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in self.rows)
        return "".join(f"{row}\n" for row in rows).encode()

    def write(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.encode())
        return path

    def store(self, home, folder="sessions/2026/05/01"):
        """Write it under the name that Codex would give it in `home`."""
        started = datetime.fromtimestamp(int(self.id[:13].replace("-", ""), 16) / 1000, UTC)
        return self.write(home / folder / f"rollout-{started:%Y-%m-%dT%H-%M-%S}-{self.id}.jsonl")


def _chunk(state, output):
    return (
        f"Chunk ID: 4cf9f9\nWall time: 0.1000 seconds\nProcess {state}\n"
        f"Original token count: {len(output) // 4}\nOutput:\n{output}"
    )


def session_of(log):
    return Transcript(Path("rollout.jsonl"), log.encode()).session


def varied_log(era="paginated"):
    """Has a row of nearly each kind that is read."""
    log = CodexLog(era, sandbox={"type": "workspace-write"}).prompt("Fix the totals")
    log.think().say("I will look.").shell("pytest -q", "1 failed in 0.1s", 1).edit("a.py")
    log.tool("apply_patch", patch("b.py"), "apply_patch verification failed: Failed to find it")
    log.launch("npm test", 7).command_ended("npm test", "", 1, log.call_id, 7).poll(7, "no", 1)
    log.call("exec", 'text(await tools.exec_command({cmd: "make"}))')
    log.command_ended("make", "error", 2).item("FileChange", id="exec-2", changes={"c.py": {}})
    log.item("McpToolCall", id="exec-3", server="db", tool="query", status="failed")
    log.script_output("error").response("web_search_call", action={"query": "totals"})
    log.call("query", {"sql": "select"}, namespace="mcp__db")
    log.event("mcp_tool_call_end", call_id=log.call_id, result={"Err": "down"}).output("down")
    child = id_at(log.now)
    log.tool("spawn_agent", {"message": "Check"}, json.dumps({"agent_id": child}))
    log.tool("wait_agent", {"targets": [child]}, json.dumps({"status": {child: {"errored": "x"}}}))
    log.event("stream_error", message="Reconnecting... 1/5", additional_details="stream closed")
    log.row("compacted", {"message": "So far"}).reply("All tests pass.")
    log.event("thread_name_updated", thread_name="Totals")
    log.prompt("Again").call("exec_command", {"cmd": "sleep 9"}).interrupt()
    log.event("thread_rolled_back", num_turns=1)
    return log.prompt("Once more").fail("You've hit your usage limit.", "usage_limit_exceeded")
