"""Plays one scenario through the real runtime and saves its logs and labels."""

import json
import shutil
import time
import uuid
from pathlib import Path

from deepseek_harness import DeepSeekHarness, Notification  # type: ignore[import-untyped]

from .model import ScriptedModel, offline_environment
from .scenario import Scenario
from .script import Performance
from .scrub import events, scrub
from .workspace import temporary_home, tool_environment

LOG_NAME = "session.v4.jsonl.zstd"
TURN_TIMEOUT_SECONDS = 120


class OffScriptError(Exception):
    """The run was not the one that the scenario's labels describe."""


def record(scenario: Scenario, dataset: Path) -> Path:
    """Replace the scenario's folder in `dataset`, and return its top-level log."""
    session = f"session-{uuid.uuid4()}"
    with temporary_home(scenario.project) as home:
        performance = Performance(home)
        steps = [step for turn in scenario.turns for step in turn.steps]
        scripts = map(performance.script, (steps, scenario.subagent))
        with ScriptedModel(*scripts, latency=scenario.latency) as model:
            _play(scenario, session, home, offline_environment(model, home))
        logs = {
            log.parent.name: scrub(log.read_bytes(), home)
            for log in home.glob(f".dsh/sessions/*/*/{LOG_NAME}")
        }
    surprises = performance.surprises(event for log in logs.values() for event in events(log))
    if not model.played_exactly:
        surprises.append("The runtime made more or fewer requests than the script has steps.")
    if surprises:
        raise OffScriptError("\n".join(surprises))

    folder = dataset / scenario.name
    shutil.rmtree(folder, ignore_errors=True)
    for name, log in logs.items():
        (folder / name).mkdir(parents=True)
        (folder / name / LOG_NAME).write_bytes(log)
    labels = json.dumps(scenario.labels(f"{session}/{LOG_NAME}"), indent=2)
    (folder / "labels.json").write_text(labels + "\n", encoding="utf-8")
    return folder / session / LOG_NAME


def _play(scenario: Scenario, session: str, home: Path, offline: dict[str, str]) -> None:
    seen: list[str] = []

    def note(notification: Notification) -> None:
        event = notification.payload.get("event")
        if isinstance(event, dict) and notification.payload["sessionId"] == session:
            seen.append(str(event["type"]))

    environment = offline | tool_environment(home)
    workspace = str(home / scenario.project.name)
    with (
        DeepSeekHarness(cwd=workspace, env=environment, shutdown_timeout_seconds=10) as dsh,
        dsh.client.subscribe_session_notifications(session) as notifications,
    ):
        for number, turn in enumerate(scenario.turns, start=1):
            if turn.prompt is not None:
                dsh.client.session_prompt(session, [{"type": "text", "text": turn.prompt}])
            awaited = "job/registered" if turn.shut_down else "turn/end"
            deadline = time.monotonic() + TURN_TIMEOUT_SECONDS
            while awaited not in seen:
                if time.monotonic() > deadline:
                    raise OffScriptError(f"Turn {number} never reached {awaited}.")
                time.sleep(0.05)
                notifications.drain(note)
            del seen[: seen.index(awaited) + 1]
