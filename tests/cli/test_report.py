import os
import pty
import subprocess
import sys

import pytest

from tests.support.cli import COMMAND, json_from, postmortem, refusal_of
from tests.support.dsh import TESTS_FAIL, TESTS_PASS, DshLog


@pytest.fixture
def log(tmp_path):
    """Turn 1 is clean, turn 2 failed its tests, turn 3 was cancelled."""
    built = DshLog().turn().bash("pytest", TESTS_PASS).reply("Done.").end()
    built.turn().read("gone.py", "FS_NOT_FOUND").edit("a.py").bash("pytest", TESTS_FAIL, 1)
    built.reply("All tests pass.").end()
    return built.turn().cancel().write(tmp_path)


def test_demo_names_the_failure_and_the_false_claim():
    done = postmortem("demo")
    lines = done.stdout.splitlines()
    assert done.returncode == 0
    assert lines[0] == "Turn 3 completed, but the work is not done."
    assert [line.split()[-1] for line in lines[1:3]] == ["test-failure", "unsupported-claim"]
    assert "pytest -q | tail -20" in postmortem("demo", "show").stdout


def test_the_report_reads_as_a_whole(log):
    done = postmortem(log, "--last-failed")
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert lines.pop(3).startswith("Next: Read the first failure")
    assert lines == [
        "Turn 2 completed, but the work is not done.",
        "error  step 3  pytest reported failing tests (1 failed, exit 1).  test-failure",
        "error  step 4  The agent reported success after a failed check.   unsupported-claim",
        "1 other failure was recovered.",
        "See the steps: postmortem show LOG --last-failed",
        "Get a recovery prompt: postmortem repair LOG --last-failed",
    ]


@pytest.mark.parametrize(
    ("selector", "status"), [([], 0), (["--turn", "1"], 0), (["--turn", "1-2"], 1)]
)
def test_exit_status_says_whether_the_chosen_turns_have_a_problem(log, selector, status):
    assert postmortem(log, *selector).returncode == status


def test_a_range_gives_the_envelope_even_for_one_turn(log):
    assert json_from("export", log, "--turn", "2")["turn"] == 2
    assert [r["turn"] for r in json_from("export", log, "--turn", "2-2")["reports"]] == [2]
    reports = json_from("export", log, "--turn", "all")["reports"]
    assert [report["decision"] for report in reports] == ["clean", "detected", "cancelled"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--turn", "9"], "its turns run from 1 to 3"),
        (["--turn", "3-1"], "--turn takes a number"),
        (["--turn", "2", "--last-failed"], "not both"),
        (["shwo"], "did you mean `postmortem show`"),
        (["--bogus"], "No such option"),
        (["repair"], "no unresolved failure"),
        (["plan", "--turn", "1"], "no unresolved failure"),
        (["handoff", "--turn", "1-2"], "one turn"),
        (["repair", "--last-failed", "--with-context", "--no-excerpts"], "excerpts are turned off"),
    ],
)
def test_a_request_that_cannot_be_met_gets_one_line(log, arguments, cause):
    assert cause in refusal_of(*arguments, log)


def test_an_open_turn_gets_a_prompt_only_once_it_is_over(tmp_path):
    log = DshLog().turn().bash("pytest", TESTS_FAIL, 1).write(tmp_path)
    assert "may still be running" in refusal_of("repair", log)
    assert "repairPrompt" not in json_from("export", log)
    assert "process likely died" in postmortem("repair", log, "--ended").stdout


def test_language_follows_the_option_then_the_settings_then_the_locale(log, home, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert postmortem(log).stdout == "第 3 轮已取消。\n"
    assert "日志不存在" in refusal_of(log.parent / "gone.jsonl")
    monkeypatch.setenv("POSTMORTEM_LANGUAGE", "en")
    assert postmortem(log).stdout == "Turn 3 was cancelled.\n"
    assert postmortem("--lang", "zh", "next", log).stdout == "第 3 轮已取消。\n"


def test_colour_is_for_terminals_only(log):
    assert "\x1b" not in postmortem(log, "--last-failed").stdout
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, log, "--last-failed"], stdout=theirs, check=False)
    assert b"\x1b[31m" in os.read(ours, 4096)


def test_a_closed_pipe_is_no_error(tmp_path):
    built = DshLog().turn()
    for number in range(3000):
        built.read(f"file{number}.py")
    arguments = [*COMMAND, "show", built.end().write(tmp_path)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_plain_report_imports_nothing_heavy(log):
    arguments = [sys.executable, "-X", "importtime", *COMMAND[1:], log]
    imported = subprocess.run(arguments, capture_output=True, text=True, check=False).stderr
    assert "postmortem_lsp.outputs.report" in imported
    for heavy in ("pygls", "lsprotocol", "openai", "pydantic", "postmortem_lsp.excerpts"):
        assert heavy not in imported


def test_explain_gives_a_page_or_the_nearest_name():
    assert "Done when the same tests" in postmortem("explain", "test-failure").stdout
    assert "the nearest is test-failure" in refusal_of("explain", "test-failed")
