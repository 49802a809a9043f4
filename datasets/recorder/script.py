"""Turns a scenario's steps into a model script, and checks that the calls went as intended."""

import json
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from .model import Answer, HttpError, Json, Reply, Script, ToolCall
from .scenario import HOME, JOB, Call, Step

JOB_ID = re.compile(r"background job (bash-[0-9a-f]+)")
FAILURE_MARKER = re.compile(r"^\[(exit code:|killed by signal:|timed out after) ", re.MULTILINE)


class Performance:
    """The calls that were made in one recording."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._calls: dict[str, Call] = {}

    def script(self, steps: Iterable[Step]) -> Script:
        return [partial(self._answer, step) for step in steps]

    def surprises(self, events: Iterable[Json]) -> list[str]:
        """The results among `events` that differ from what their calls expect."""
        found = []
        for message in (e["data"]["message"] for e in events if e["type"] == "tool/result"):
            call = self._calls[message["toolCallId"]]
            text = "\n".join(block["text"] for block in message["content"])
            failed = bool(message["isError"] or FAILURE_MARKER.search(text))
            if failed != call.fails or call.shows not in text:
                found.append(f"{call} gave:\n{text}")
        return found

    def _answer(self, step: Step, request: Json) -> Answer:
        if isinstance(step, Reply | HttpError):
            return step
        if isinstance(step, str):
            return Reply(step)
        calls = step if isinstance(step, tuple) else (step,)
        return Reply(calls[0].say, tuple(self._tool_call(call, request) for call in calls))

    def _tool_call(self, call: Call, request: Json) -> ToolCall:
        arguments = json.dumps(call.arguments).replace(HOME, str(self._home))
        for job in JOB_ID.findall(json.dumps(request["messages"]))[-1:]:
            arguments = arguments.replace(JOB, job)
        tool_call = ToolCall(call.tool, json.loads(arguments))
        self._calls[tool_call.id] = call
        return tool_call
