import json
import re
import sys
from pathlib import Path

import pytest
import zstandard

from datasets.recorder.model import HttpError, Reply, ScriptedModel, offline_environment
from datasets.recorder.scenario import Scenario, Turn, read
from datasets.recorder.scenarios import DEMO, SCENARIOS
from datasets.recorder.scrub import events, frames, scrub

REPOSITORY = Path(__file__).parents[2]
RECORDED = REPOSITORY / "datasets/recorded"
MACHINE_PATH = re.compile(r"/(?:tmp|root|Users|home(?!/dev\b))/")


@pytest.fixture
def sdk():
    return pytest.importorskip("deepseek_harness", reason="needs the dsh extra")


@pytest.fixture
def recorder(sdk):
    if sys.platform != "linux":
        pytest.skip("scenarios are recorded on Linux")
    from datasets.recorder import record

    return record


def labels_in(folder):
    return json.loads((folder / "labels.json").read_text(encoding="utf-8"))


def data_of(log, event_type):
    return [event["data"] for event in events(log) if event["type"] == event_type]


def assert_scrubbed(log):
    streamed = [
        "".join(row.get("texts") or row.get("args") or [])
        for message in data_of(log, "assistant/message")
        for row in message["stream"]
    ]
    assert not MACHINE_PATH.search(b"".join(frames(log)).decode() + "".join(streamed))

    [system] = data_of(log, "system/message")
    assert {block["text"] for block in system["message"]["content"]} == {""}
    [context] = [
        m for m in data_of(log, "user/message") if m["source"]["kind"] == "runtime-context"
    ]
    assert {block["text"] for block in context["content"] + context["source"]["sections"]} == {""}
    [request] = data_of(log, "request/header")
    assert not any(tool["description"] or tool["parameters"] for tool in request["header"]["tools"])


def test_a_scenario_is_recorded_through_the_real_runtime(recorder, tmp_path):
    scenario = SCENARIOS["wrong-path-then-glob"]

    path = recorder.record(scenario, tmp_path)

    log = path.read_bytes()
    assert_scrubbed(log)
    assert path == tmp_path / scenario.name / labels_in(tmp_path / scenario.name)["log"]
    header, *rest = events(log)
    assert header["cwd"] == "/home/dev/blog"
    assert [event["seq"] for event in rest] == list(range(len(rest)))
    missing, _, found = data_of(log, "tool/result")
    assert missing["error"]["code"] == "FS_NOT_FOUND"
    assert "toLowerCase" in found["message"]["content"][0]["text"]
    assert "/home/dev/blog/lib/slug.js" in data_of(log, "tool/call")[-1]["arguments"]


@pytest.mark.parametrize(
    ("steps", "complaint"),
    [
        ([read("absent.py"), "Done."], "not found"),
        ([read("README.md", shows="absent words"), "Done."], "absent words"),
        (["Done.", "Never asked for."], "more or fewer requests"),
    ],
)
def test_a_run_that_leaves_its_script_is_not_saved(recorder, tmp_path, steps, complaint):
    scenario = Scenario("stray", "", DEMO.project, [Turn("Look around", steps)])

    with pytest.raises(recorder.OffScriptError, match=complaint):
        recorder.record(scenario, tmp_path)

    assert not any(tmp_path.iterdir())


def test_the_model_serves_errors_and_replies_and_keeps_the_requests(sdk, home, tmp_path):
    script = [HttpError(429, "rate_limit_error", "Slow down."), Reply("你好, world")]

    with (
        ScriptedModel(script) as model,
        sdk.DeepSeekHarness(cwd=str(tmp_path), env=offline_environment(model, home)) as dsh,
    ):
        assert dsh.run("Greet me").final_response == "你好, world"

    assert ["Greet me" in json.dumps(body["messages"]) for body in model.requests] == [True, True]


def test_scrubbing_keeps_frames_and_lines():
    batches = [
        '{"type":"session","cwd":"HOME/app"}\n',
        '{"type":"a","data":{"text":"x\u2028y"}}\n{"type":"b","data":{"text":"HOME/f"}}\n',
    ]
    log = b"".join(zstandard.compress(b.replace("HOME", "private").encode()) for b in batches)

    scrubbed = [frame.decode() for frame in frames(scrub(log, Path("private")))]

    assert scrubbed == [batch.replace("HOME", "/home/dev") for batch in batches]


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_saved_recording_is_scrubbed_and_matches_its_scenario(name):
    scenario, labels = SCENARIOS[name], labels_in(RECORDED / name)
    log = (RECORDED / name / labels["log"]).read_bytes()

    assert labels == scenario.labels(labels["log"])
    assert len(data_of(log, "turn/end")) == len(scenario.turns)
    assert all(secret.encode() in b"".join(frames(log)) for secret in scenario.secrets)
    for path in (RECORDED / name).glob("*/*.zstd"):
        assert_scrubbed(path.read_bytes())


def test_the_packaged_demo_is_the_recorded_one():
    recorded = RECORDED / DEMO.name / labels_in(RECORDED / DEMO.name)["log"]
    packaged = REPOSITORY / "server/postmortem_lsp/demo" / recorded.name

    assert packaged.read_bytes() == recorded.read_bytes()
