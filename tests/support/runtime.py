"""The real DSH runtime, confined to a temporary home and a scripted model."""

import json
import os
import time
import uuid
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest

from datasets.recorder.model import Reply, ToolCall
from postmortem_lsp.logs.log import Log

# Read now: each test runs without the POSTMORTEM_ variables.
_IS_REQUIRED = bool(os.environ.get("POSTMORTEM_REQUIRE_RUNTIME"))


def require_runtime():
    if not find_spec("deepseek_harness"):
        (pytest.fail if _IS_REQUIRED else pytest.skip)("the dsh extra is not installed")


def call(tool, **arguments):
    return Reply(calls=(ToolCall(tool, arguments),))


def bash(command):
    return call("bash", command=command, description="Run a command")


def run_session(directory, prompt, **environment):
    """A session of DSH's own, as a user would run it. Gives its log."""
    from deepseek_harness import DeepSeekHarness

    name = f"session-{uuid.uuid4()}"
    with DeepSeekHarness(cwd=str(directory), env=environment, shutdown_timeout_seconds=10) as dsh:
        dsh.run(prompt, session_id=name)
    [log] = logs(name)
    return log


def logs(name="*"):
    return sorted(Path(os.environ["DSH_HOME"]).glob(f"sessions/*/{name}/session*.zstd"))


def rows_in(log, kind=None):
    rows = (json.loads(line) for _, line in Log(log).new_lines())
    return [row for row in rows if kind in (None, row["type"])]


def processes_of(home):
    """The ids of the processes that were started with this HOME. Linux only."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"HOME={home}".encode() in (folder / "environ").read_bytes().split(b"\0"):
                found.append(int(folder.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
