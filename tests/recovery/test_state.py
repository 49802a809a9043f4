"""Saved state is read without the runtime, by this release and by every later one."""

import json

import platformdirs
import pytest

from tests.support.cli import json_from, postmortem, refusal_of
from tests.support.dsh import session_id

ID = "postmortem-recovery-{}-0000-4000-8000-000000000000"
# As the first release wrote it. Never change this to suit the code.
FORMAT_1 = {
    "format": 1,
    "sourceId": session_id(1),
    "sourceTurn": 1,
    "plan": "sha256:" + "0" * 64,
    "causes": ["test-failure", "timeout"],
    "started": 1790000000.5,
    "root": "/nowhere",
    "end": {"reason": "completed", "turn": 1, "causes": ["timeout", "lint-failure"]},
    "verdict": {"exitCode": 2, "time": 1790000100.5},
}


def save(short, **changes):
    folder = platformdirs.user_state_path("postmortem-lsp", appauthor=False) / "recoveries"
    folder.mkdir(parents=True, exist_ok=True)
    name = ID.format(short)
    (file := folder / f"{name}.json").write_text(json.dumps(FORMAT_1 | {"id": name} | changes))
    return file


def test_format_1():
    save("aaaaaaaa", laterField=True)
    record = json_from("recovery", "aaaaaaaa", "--json")
    assert (record["recurringCauses"], record["newCauses"]) == (["timeout"], ["lint-failure"])
    assert (record["state"], record["taskSuccess"]) == ("completed", "failed")
    assert record["startedAt"] == "2026-09-21T14:13:20Z"
    assert "再次出现：timeout" in postmortem("recovery", "aaaaaaaa", "--lang", "zh").stdout


def test_a_source_gives_its_newest_attempt(failed, tmp_path):
    save("aaaaaaaa")
    save("bbbbbbbb", started=1790000500)
    save("cccccccc", started=1790000900, sourceId=session_id(2))
    save("dddddddd").write_text("{")
    record = json_from("recovery", failed().write(tmp_path), "--json")
    assert record["recoverySessionId"] == ID.format("bbbbbbbb")


@pytest.mark.parametrize("change", [{"format": 2}, {"causes": None}, {"started": 1e300}])
def test_state_that_cannot_be_read(change):
    save("aaaaaaaa", **change)
    assert "damaged, or comes from a newer release" in refusal_of("recovery", "aaaaaaaa")


def test_no_attempt(failed, tmp_path):
    assert "no recovery has been attempted" in refusal_of("recovery")
    assert "no record" in refusal_of("recovery", failed().write(tmp_path))
