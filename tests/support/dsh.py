"""Writes DSH logs for tests, a step at a time:

DshLog().turn("Fix it").bash("pytest", "1 failed in 0.1s", 1).reply("Done.").end().write(folder)
"""

import json
import uuid

import zstandard

from postmortem_lsp.sessions import analyse_events

START = 1_790_000_000_000
TESTS_FAIL = "FAILED tests/test_a.py::test_one - assert 1 == 2\n1 failed, 3 passed in 0.12s\n"
TESTS_PASS = "....\n4 passed in 0.11s\n"


def session_id(number):
    return f"session-{uuid.UUID(int=number, version=4)}"


def text_blocks(text):
    return [{"type": "text", "text": text}]


class DshLog:
    def __init__(self, version=4, number=1, cwd="/srv/app", start=START, **header):
        self.version, self.id, self.time = version, session_id(number), start
        self.turn_number = self.step = self._calls = 0
        self.children, self._job_calls = [], {}
        first = {"type": "session", "version": version, "id": self.id, "createdAt": start}
        self.rows = [first | {"cwd": cwd, "delegationDepth": 0} | header]

    def row(self, kind, data, **fields):
        self.time += 100
        seq = len(self.rows) - 1
        self.rows.append({"type": kind, "seq": seq, "time": self.time, "data": data} | fields)
        return self

    def in_step(self, kind, **data):
        return self.row(kind, {"turn": self.turn_number, "step": self.step} | data)

    def turn(self, prompt="Fix the bug"):
        self.turn_number, self.step = self.turn_number + 1, 0
        return self.row("turn/start", {"turn": self.turn_number}).user(prompt)

    def user(self, text, kind="user", **source):
        message = {"role": "user", "content": text_blocks(text), "source": {"kind": kind} | source}
        return self.row("user/message", message, surfaceOp="append")

    def model(self, name="deepseek-v4-flash", window=1_000_000, provider="deepseek-official"):
        data = {"provider": provider, "model": name, "contextWindow": window}
        return self.row("request/context", data)

    def next_step(self):
        self.step += 1
        return self.in_step("step/start")

    def assistant(self, blocks, tokens=1000):
        usage = {"inputTokens": tokens, "outputTokens": 20}
        message = {"role": "assistant", "content": blocks}
        return self.next_step().in_step("assistant/message", message=message, usage=usage)

    def reply(self, text, tokens=1000):
        return self.assistant(text_blocks(text), tokens)

    def think(self, text="Let me see."):
        return self.assistant([{"type": "reasoning", "text": text}])

    def ask(self, name, arguments, *, same_step=False, call_id=None):
        """A call without its result."""
        self._calls += 1
        self.call_id = f"call_00_{self._calls:020}" if call_id is None else call_id
        raw = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        if not same_step:
            block = {"type": "tool-call", "id": self.call_id, "name": name, "arguments": raw}
            self.assistant([block])
        return self.in_step("tool/call", callId=self.call_id, name=name, arguments=raw)

    def answer(self, output="ok", error=None, call_id=None):
        """`error` is a code, or True for an error without one."""
        call_id = self.call_id if call_id is None else call_id
        result = {"toolCallId": call_id, "content": text_blocks(output), "isError": bool(error)}
        if self.version < 4:
            result = {"content": [{"type": "tool-result"} | result]}
        code = {"error": {"code": error}} if isinstance(error, str) else {}
        message = {"source": {"kind": "tool", "callId": call_id}} | result
        return self.in_step("tool/result", message=message, **code)

    def call(self, name, arguments, output="ok", error=None, **options):
        return self.ask(name, arguments, **options).answer(output, error)

    def bash(self, command, output="", exit_code=0, **options):
        trailer = f"\n[exit code: {exit_code}]" if exit_code else ""
        return self.call(
            "bash", {"command": command}, (output or "(no output)") + trailer, **options
        )

    def read(self, path, error=None, output="1: pass", **options):
        return self.call("read", {"file_path": path}, output, error, **options)

    def edit(self, path, error=None, old="a", new="b", **options):
        arguments = {"file_path": path, "old_string": old, "new_string": new}
        return self.call("edit", arguments, "Error" if error else "Updated", error, **options)

    def create(self, path, error=None, content="pass", **options):
        arguments = {"file_path": path, "content": content}
        return self.call("write", arguments, "Error" if error else "Created file", error, **options)

    def escalate(self, command, outcome, output="ok"):
        """A command that asks for wider rights."""
        wider = {"sandbox_permissions": "danger-full-access", "justification": "It needs them"}
        self.ask("bash", {"command": command} | wider)
        self.row("approval/asked", {"id": self.call_id, "toolName": "bash", "callId": self.call_id})
        self.row("approval/decided", {"id": self.call_id, "outcome": outcome})
        if outcome == "allowed-once":
            return self.answer(output)
        return self.answer("Error: the escalation was not approved", True)

    def hook(self, point, decision):
        hook = {"turn": self.turn_number, "point": point, "handlerId": f"claude-code:{point}:1"}
        return self.row("hook/invoked", hook).row("hook/result", hook | {"decision": decision})

    def nested(self, name, arguments, output="ok", error=False):
        """A call inside the `run_code` call that was last asked for."""
        kind = "tool/ptc-dispatch" if self.version >= 3 else "tool/code-dispatch"
        ids = {"rootCallId": self.call_id, "parentCallId": self.call_id}
        call = ids | {"subCallId": f"{self.call_id}:{len(self.rows)}", "name": name}
        call["arguments"] = arguments
        self.row(f"{kind}-start", call)
        return self.row(kind, call | {"isError": error, "content": text_blocks(output)})

    def job(self, command, job="bash-1", overdue=False):
        """Started in the background on purpose, or moved there when it was `overdue`."""
        self.ask("bash", {"command": command} | ({} if overdue else {"run_in_background": True}))
        self._job_calls[job] = {"callId": self.call_id, "rootCallId": self.call_id}
        if self.version >= 4:
            self.row("job/registered", {"jobId": job, "toolCall": self._job_calls[job]})
        moved = f"[still running after 60000ms; moved to background job {job}]"
        moved += "\nThe command keeps running in the background."
        return self.answer(moved if overdue else f"started background job {job}")

    def settle(self, detail="exit code: 0", job="bash-1", status="completed", cause="producer"):
        outcome = {"status": status, "cause": cause, "detail": detail}
        return self.row("job/settled", {"jobId": job, "toolCall": self._job_calls[job]} | outcome)

    def poll(self, output="", exit_code=None, job="bash-1"):
        status = "running" if exit_code is None else f"completed, exit code: {exit_code}"
        text = f"{output or '(no new output)'}\n[status: {status}]"
        return self.call("job_output", {"job_id": job, "wait": True}, text)

    def delegate(self, prompt):
        """Calls a subagent, and gives its log with the first turn begun."""
        self.ask("subagent", {"description": "Delegate", "prompt": prompt})
        number = uuid.uuid5(uuid.NAMESPACE_OID, self.id + self.call_id).int
        depth = self.rows[0]["delegationDepth"] + 1
        link = {"parentSession": self.id, "origin": "subagent", "delegationDepth": depth}
        child = DshLog(self.version, number, self.rows[0]["cwd"], self.time + 10, **link)
        self.children.append(child)
        if self.version >= 3:
            self.row("subagent/catalog", {"childId": child.id, "mode": "one-shot"})
        if self.version >= 4:
            self.answer(f"started subagent {child.id}")
        return child.turn(prompt)

    def hear_from(self, child, how="finished"):
        self.time = max(self.time, child.time)
        if self.version >= 4:
            notice = f"Background subagent {child.id} {how}."
            return self.user(notice, "subagent-settled", senderSessionId=child.id)
        if how == "finished":
            return self.answer("Here is my report.")
        return self.answer("Error: subagent run failed", True)

    def attempt(self, code, message, **failure):
        """A model request that failed."""
        reason = {"kind": "error", "failure": {"code": code, "message": message} | failure}
        chunk = {"type": "finish", "reason": reason}
        if self.version < 2:
            return self.in_step("assistant/chunk", chunk=chunk)
        return self.in_step("assistant/attempt", stream=[{"type": "chunk", "chunk": chunk}])

    def compact(self, error=None):
        compaction = {"compactionId": f"compaction-{len(self.rows)}", "turn": self.turn_number}
        self.row("compaction/start", compaction)
        return self.row("compaction/end", compaction | ({"error": error} if error else {}))

    def retry(self, code="SERVER", message="Internal error", attempt=1, **data):
        failure = {"code": code, "message": message}
        planned = {"mode": "normal", "retry": attempt, "maxRetries": 5, "delayMs": 512.25}
        return self.in_step("llm/retry", **planned | data, failure=failure)

    def end(self, kind="completed", **reason):
        return self.row("turn/end", {"turn": self.turn_number, "reason": {"kind": kind} | reason})

    def fail(self, code, message="Request failed", **failure):
        return self.end("error", error={"code": code, "message": message} | failure)

    def cancel(self, by="user"):
        return self.end("aborted", reason={"kind": by})

    def lines(self):
        return [
            json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
            for row in self.rows
        ]

    def plain(self):
        return b"".join(self.lines())

    def compressed(self):
        """One frame for each line, so that more rows only append."""
        return b"".join(map(zstandard.ZstdCompressor(write_checksum=True).compress, self.lines()))

    def write(self, project, compressed=True):
        """Writes `<project>/<id>/session.vN.jsonl[.zstd]`, and gives its path."""
        for child in self.children:
            child.write(project, compressed)
        generation = f".v{self.version}" if self.version else ""
        path = project / self.id / f"session{generation}.jsonl{'.zstd' * compressed}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.compressed() if compressed else self.plain())
        return path

    def report(self, ended=False):
        """On the last turn."""
        return analyse_events(self.rows, ended=ended).last_report
