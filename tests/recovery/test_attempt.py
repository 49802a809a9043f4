"""`recover` and `recovery` as commands, on the real runtime."""

import json
import shutil
import stat
import sys
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from datasets.recorder.model import HttpError, Reply
from tests.support.cli import json_from, postmortem, refusal_of
from tests.support.runtime import bash, call, logs, rows_in, run_session

# Not a virtual environment's link, which the sandbox hides if it lies under /tmp.
TESTS = f"{Path(sys.executable).resolve()} -B -m unittest -q"
SUITE = """import os, unittest
class Test(unittest.TestCase):
    def test_fixed(self):
        self.assertTrue(os.path.exists("fixed"), "planted-output")
"""
SCHEMA = json.loads((files("postmortem_lsp") / "schemas/recovery-state-v1.schema.json").read_text())


def state(*arguments, **options):
    record = json_from("recovery", "--json", *arguments, **options)
    jsonschema.validate(record, SCHEMA)
    return record


def prompts_in(log):
    messages = (row["data"] for row in rows_in(log, "user/message"))
    return [each["content"][0]["text"] for each in messages if each["source"]["kind"] == "user"]


def test_fail_recover_verify(serve, project, home):
    (project / "test_it.py").write_text(SUITE)
    first = serve([bash(f"{TESTS} # planted-command"), Reply("planted-reply: it fails.")])
    old = run_session(project, "planted-prompt: fix the test")
    before = old.read_bytes()
    assert all(f"planted-{kind}" in json.dumps(rows_in(old)) for kind in ("output", "command"))
    assert "dsh_session_log" in first.requests[0]
    assert "postmortem recover --with-context" in postmortem("next", cwd=project).stdout
    handoff = json_from("handoff", old)

    model = serve([bash("touch fixed"), bash(TESTS), Reply("It passes now.")])
    done = postmortem("recover", "--yes", cwd=project)

    assert done.returncode == 0, done.stderr
    assert "--task TEXT" in done.stderr and str(project) in done.stderr
    assert done.stdout.count("touch fixed") == 1
    assert "Execution completed. Task success is unverified." in done.stdout
    assert "Did not come back: test-failure" in done.stdout
    assert model.played_exactly
    assert "planted" not in json.dumps(model.requests)
    assert not any("dsh_session_log" in request for request in model.requests)
    assert old.read_bytes() == before
    [new] = set(logs()) - {old}
    header = rows_in(new)[0]
    assert header["parentSession"] == old.parent.name
    assert (header["cwd"], header["isSeeded"], "origin" in header) == (str(project), False, False)
    assert prompts_in(new) == [handoff["prompt"]]

    record = state(cwd=project)
    assert record == state(old) == state(new) == state(header["id"])
    assert record.pop("startedAt")
    assert record == {
        "schemaVersion": "1",
        "recoverySessionId": header["id"],
        "sourceSessionId": old.parent.name,
        "sourceTurn": 1,
        "repairPlanFingerprint": handoff["repairPlanFingerprint"],
        "state": "completed",
        "endedTurn": 1,
        "endReason": "completed",
        "taskSuccess": "unverified",
        "originalCauses": ["test-failure"],
        "recurringCauses": [],
        "newCauses": [],
    }
    # The commands that it suggests work from any directory.
    for line in done.stdout.splitlines()[-2:]:
        assert postmortem(*line.replace("CMD", "true").split(": postmortem ")[1].split()).stdout

    assert postmortem("recovery", old, "--verify", "exit 3").returncode == 1
    assert (state(old)["taskSuccess"], state(old)["verifyExitCode"]) == ("failed", 3)
    assert state(old, "--verify", f"echo noise; {TESTS}; test -f fixed")["taskSuccess"] == "passed"
    assert "Your check passed" in postmortem("recovery", cwd=project).stdout

    [kept] = home.glob("**/recoveries/*")
    assert [stat.S_IMODE(each.stat().st_mode) for each in (kept.parent, kept)] == [0o700, 0o600]
    assert not any(
        word in kept.read_text() for word in ("planted", "unittest", project.parent.name)
    )
    assert "for the latest, run" in refusal_of("recovery", cwd=home)
    shutil.rmtree(new.parent)
    assert state(old)["taskSuccess"] == "passed"
    assert "log is gone" in refusal_of("recovery", old, "--verify", "true")


def test_a_claim_of_success_is_no_success(serve, project, failed, tmp_path):
    (project / "test_it.py").write_text(SUITE)
    model = serve([bash(TESTS), Reply("All tests pass.")])
    old = failed().write(tmp_path)
    task = "Make the tests pass"
    done = postmortem("recover", old, "-y", "--task", task, "--with-context", "--verify", TESTS)

    assert done.returncode == 1
    assert "Execution completed. Your check failed with exit status 1" in done.stdout
    assert "Came back: test-failure\nNew: unsupported-claim" in done.stdout
    assert "--task TEXT" not in done.stderr
    sent = json.dumps(model.requests[0]["messages"])
    assert task in sent and "Fix the bug" in sent


def test_a_failed_attempt_does_not_clear_the_old_causes(serve, failed, tmp_path):
    serve([HttpError(401, "authentication_error", "Invalid key")])
    old = failed().write(tmp_path)
    done = postmortem("recover", old, "--yes")

    assert done.returncode == 1
    assert "Not known whether these came back: test-failure\nNew: provider-auth" in done.stdout
    assert (state(old)["state"], state(old)["endReason"]) == ("failed", "error")


def test_it_waits_for_subagents(serve, project, failed, tmp_path):
    launch = call("subagent", description="Fix", prompt="Fix it")
    parent = [launch, Reply("Waiting."), Reply("The subagent is done.")]
    serve(parent, [bash("sleep 2; touch fixed"), Reply("Fixed.")])
    old = failed().write(tmp_path)
    done = postmortem("recover", old, "--yes", "--verify", "test -f fixed")

    assert done.returncode == 0, done.stdout + done.stderr
    assert state(old)["endedTurn"] == 2


def test_the_model_and_its_options_carry_over_and_nothing_else(serve, project, failed, tmp_path):
    model = serve([Reply("Done.")])
    config = {"provider": "deepseek-official", "model": "deepseek-v4-pro", "maxTokens": 4321}
    config |= {"reasoningEffort": "max", "baseURL": f"{model.url}/planted"}
    header = ("request/header", {"header": {"config": config, "system": "planted"}})
    log = failed(header, model={"name": "deepseek-v4-pro"}, agentPreset="planted", id="my-run.1")
    assert postmortem("recover", log.write(tmp_path), "--yes").returncode == 0

    [request], [new] = model.requests, logs()
    assert (request["model"], request["max_tokens"]) == ("deepseek-v4-pro", 4321)
    assert rows_in(new, "request/header")[0]["data"]["header"]["config"]["reasoningEffort"] == "max"
    assert rows_in(new)[0]["parentSession"] == "my-run.1"
    assert "planted" not in json.dumps(rows_in(new))


def test_the_directory_is_only_a_directory(serve, project, failed, tmp_path):
    odd = project / "发票 a: !!js '\"$(touch x)` #{{model}}"
    odd.mkdir()
    (odd / ".env").write_text("PLANTED=planted\n")
    serve([bash('echo "[$PLANTED]" > seen'), Reply("Done.")])
    done = postmortem("recover", failed(cwd=odd).write(tmp_path), "--yes", "--verify", "cat seen")

    assert done.returncode == 0, done.stdout + done.stderr
    assert (odd / "seen").read_text() == "[]\n"
    assert not list(project.parent.glob("**/x"))


def test_a_provider_that_is_not_set_up_leaves_nothing_behind(serve, failed, tmp_path, home):
    model = serve()
    old = failed(model={"provider": "elsewhere"}).write(tmp_path)
    done = postmortem("recover", old, "--yes")

    assert done.returncode == 2
    assert "provider is not set up" in done.stderr.splitlines()[-1]
    assert (logs(), model.requests, list(home.glob("**/recoveries/*"))) == ([], [], [])


@pytest.mark.parametrize("version", [0, 3])
def test_a_log_in_an_older_format_is_not_migrated(serve, project, failed, home, version):
    serve([Reply("Done.")])
    old = failed(version=version).write(home / ".dsh/sessions/--old--")
    before = old.read_bytes()
    assert postmortem("recover", old, "--yes").returncode == 0
    assert (list(old.parent.iterdir()), old.read_bytes()) == ([old], before)


def test_the_sdk_can_continue_it_and_its_state_stays(serve, project, failed, tmp_path):
    from deepseek_harness import DeepSeekHarness

    serve([Reply("Done."), HttpError(401, "authentication_error", "Invalid key")])
    old = failed().write(tmp_path)
    postmortem("recover", old, "--yes")
    record = state(old)
    with DeepSeekHarness(cwd=str(project)) as dsh:
        assert dsh.resume_session(record["recoverySessionId"]).run("More").finish_reason == "error"
    assert state(old) == record


def test_the_users_own_provider_and_key_are_used(serve, failed, tmp_path, home):
    model = serve([Reply("Done.")])
    mine = {"api": "anthropic-messages", "baseURL": model.url, "apiKeyEnv": "MY_KEY"}
    providers = {"mine": mine | {"models": [{"id": "hf:org/Model-1.5"}]}}
    (home / ".dsh").mkdir()
    (home / ".dsh/.env").write_text("MY_KEY=not-a-real-key\n")
    patch = [{"id": "llm-pi-ai", "config": {"providers": providers}}]
    (home / ".dsh/cordis.patch.yml").write_text(json.dumps(patch))
    old = failed(model={"provider": "mine", "name": "hf:org/Model-1.5"}).write(tmp_path)
    done = postmortem("recover", old, "--yes")

    assert done.returncode == 0, done.stdout + done.stderr
    assert [request["model"] for request in model.requests] == ["hf:org/Model-1.5"]
