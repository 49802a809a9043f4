"""Requests that start nothing."""

import subprocess
import sys

import pytest

from tests.support.claude_code import ClaudeCodeLog
from tests.support.cli import postmortem, refusal_of
from tests.support.codex import CodexLog
from tests.support.dsh import DshLog, session_id
from tests.support.runtime import logs

WITHOUT_SDK = "import sys; sys.modules['deepseek_harness'] = None; "
MAIN = "from postmortem_lsp.cli.main import main; main()"


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def refused(serve, tmp_path):
    model = serve()

    def run(log, *arguments, **options):
        line = refusal_of("recover", log.write(tmp_path), *arguments, **options)
        assert (logs(), model.requests) == ([], [])
        assert "planted" not in line
        return line

    return run


def test_without_a_terminal_even_a_piped_yes_starts_nothing(refused, failed):
    assert "--yes" in refused(failed(), input="y\n")


def test_a_turn_with_no_failure(refused, failed):
    assert "no unresolved failure" in refused(failed().turn().reply("Hello.").end(), "--yes")


@pytest.mark.parametrize("turn", ["1", "2"])
def test_a_session_that_may_still_be_running(refused, failed, turn):
    log = failed().turn().bash("make", "make: *** Error 1", 2)
    assert "may still be running" in refused(log, "--yes", "--turn", turn)


def test_a_subagent_that_may_still_be_running(refused, failed, tmp_path):
    log = failed().turn().ask("subagent", {"prompt": "Help"})
    log.row("subagent/catalog", {"childId": session_id(2)})
    log.answer(f"started subagent {session_id(2)}").fail("SERVER")
    DshLog(number=2, origin="subagent", parentSession=log.id).turn("Help").write(tmp_path)
    assert "may still be running" in refused(log, "--yes")


@pytest.mark.parametrize(
    ("directory", "words"),
    [
        ("/planted/nowhere", "does not exist on this machine"),
        ("/planted" * 2000, "does not exist on this machine"),
        (__file__, "does not exist on this machine"),
        *(
            (odd, "plain, absolute")
            for odd in ("", ".", "~", "/a\nb", "/a\0", "/\x1b[2J", "/\u202e")
        ),
    ],
    ids=lambda value: ascii(value[-16:]),
)
def test_a_directory_that_cannot_be_used(refused, failed, directory, words):
    assert words in refused(failed(cwd=directory), "--yes")


@pytest.mark.parametrize(
    "name",
    ["planted model", "a\n- planted", "--planted", "http://planted/", "{{planted}}", "a" * 200],
)
def test_names_that_are_more_than_names(refused, failed, name):
    for log in (failed(model={"name": name}), failed(model={"provider": name}), failed(id=name)):
        assert "not plain values" in refused(log, "--yes")


def test_a_log_that_names_no_model(refused, failed):
    assert "names no model" in refused(failed(model={"name": ""}), "--yes")


def test_options_that_cannot_work(refused, failed):
    assert "needs a command" in refused(failed(), "--yes", "--verify", " ")
    assert "turned off" in refused(failed(), "--yes", "--with-context", "--no-excerpts")
    assert "one turn" in refused(failed(), "--yes", "--turn", "all")


def test_state_that_cannot_be_saved(serve, failed, tmp_path, home):
    serve()
    (home / ".local").write_text("")
    done = postmortem("recover", failed().write(tmp_path), "--yes")
    assert (done.returncode, logs()) == (2, [])
    assert "cannot be saved" in done.stderr


@pytest.mark.parametrize(
    ("program", "builder"), [("`claude`", ClaudeCodeLog), ("`codex`", CodexLog)]
)
def test_another_agent_is_told_what_to_paste_where(tmp_path, program, builder):
    builder().prompt("Fix it").write(log := tmp_path / "log.jsonl")
    line = refusal_of("recover", log, "--yes")
    assert program in line and "`postmortem repair LOG --with-context`" in line


def test_without_the_runtime(failed, tmp_path):
    log = failed().write(tmp_path)
    done = python("-c", WITHOUT_SDK + MAIN, "recover", log, "--yes")
    assert done.returncode == 2 and 'pip install ".[dsh]"' in done.stderr
    assert "postmortem handoff LOG" in python("-c", WITHOUT_SDK + MAIN, "next", log).stdout


def test_next_offers_recovery_without_importing_the_sdk(serve, failed, tmp_path):
    done = python("-X", "importtime", "-c", MAIN, "next", failed().write(tmp_path))
    assert "postmortem recover LOG" in done.stdout
    assert "msgspec" in done.stderr and "deepseek_harness" not in done.stderr
    elsewhere = failed(cwd="/nowhere").write(tmp_path)
    assert "postmortem handoff LOG" in postmortem("next", elsewhere).stdout
