import signal
import subprocess
import time
from datetime import UTC, datetime

import pytest

from postmortem_lsp.sessions import Watcher, watching
from tests.support.claude_code import SESSION, ClaudeCodeLog
from tests.support.cli import COMMAND, refusal_of
from tests.support.codex import CodexLog
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.many import clean, delegating, failing, out_of_credit


@pytest.fixture(autouse=True)
def search_at_each_poll(monkeypatch):
    monkeypatch.setattr(watching, "_SEARCH_PAUSE", 0)


def now():
    return time.time() * 1000 + 1


def news(watcher):
    reports = [ended.report for _ in range(3) for ended in watcher.poll()]
    return [(each.turn.number, *(f.cause for f in each.findings[:1])) for each in reports]


@pytest.mark.parametrize("compressed", [True, False])
def test_only_turns_that_end_after_the_start_are_told_and_only_once(tmp_path, compressed):
    log = failing(1).turn()
    log.write(tmp_path, compressed)
    watcher = Watcher(tmp_path)
    assert news(watcher) == []
    log.bash("pytest", TESTS_FAIL, 1).write(tmp_path, compressed)
    assert news(watcher) == []
    log.fail("QUOTA").turn().fail("AUTH").turn().write(tmp_path, compressed)
    assert news(watcher) == [(2, "provider-quota"), (3, "provider-auth")]
    log.reply("Hello.").write(tmp_path, compressed)
    assert news(watcher) == []


@pytest.mark.parametrize("compressed", [True, False])
def test_a_log_that_grows_by_odd_bytes_raises_no_alarm(tmp_path, compressed):
    log = clean(1).turn().reply("Hello.").end().turn().fail("QUOTA")
    content = log.compressed() if compressed else log.plain()
    path = tmp_path / "log"
    path.touch()
    watcher, told = Watcher(tmp_path, notify="all", idle_minutes=0), []
    for start in range(0, len(content), 7):
        with path.open("ab") as file:
            file.write(content[start : start + 7])
        told += news(watcher)
    assert told == [(1,), (2,), (3, "provider-quota")]


@pytest.mark.parametrize(
    ("notify", "expected"),
    [
        ("off", []),
        ("detected", [(3, "provider-quota")]),
        ("all", [(1,), (2,), (3, "provider-quota")]),
    ],
)
def test_which_turns_are_wanted(tmp_path, notify, expected):
    watcher = Watcher(tmp_path, notify=notify)
    clean(1, start=now()).turn().cancel().turn().fail("QUOTA").write(tmp_path)
    assert news(watcher) == expected


def test_new_sessions_of_each_agent_are_found_in_homes_that_did_not_exist(home):
    watcher = Watcher()
    out_of_credit(1, start=now()).write(home / ".dsh/sessions/--srv-app--")
    assert news(watcher) == [(1, "provider-quota")]

    codex = CodexLog(start=datetime.now(UTC)).prompt("Test").shell("pytest", TESTS_FAIL, 1)
    name = f"rollout-2026-05-01T09-00-00-{codex.id}.jsonl"
    codex.reply("They fail.").write(home / ".codex/sessions/2026/05/01" / name)
    assert news(watcher) == [(1, "test-failure")]

    path = home / f".claude/projects/-app/{SESSION}.jsonl"
    claude = ClaudeCodeLog().prompt("Test").bash("pytest", TESTS_FAIL, 1)
    claude.write(path)
    assert news(watcher) == []
    claude.reply("They fail.", message_id="last").write(path)
    assert news(watcher) == [(1, "test-failure")]
    claude.reply("I could not fix them.", message_id="last").write(path)
    assert news(watcher) == []


def test_old_turns_in_a_copied_or_migrated_log_are_not_news(tmp_path):
    failing(1, version=0).write(tmp_path)
    watcher = Watcher(tmp_path)
    failing(2).write(tmp_path)
    migrated = failing(1)
    migrated.time = now()
    migrated.turn().fail("QUOTA").write(tmp_path)
    assert news(watcher) == [(2, "provider-quota")]


def test_a_turn_that_was_told_is_not_told_again_when_its_log_moves(tmp_path):
    watcher = Watcher(tmp_path)
    path = out_of_credit(1, start=now()).write(tmp_path)
    assert news(watcher) == [(1, "provider-quota")]
    path.rename(tmp_path / "archived")
    assert news(watcher) == []


def test_a_log_that_is_replaced_or_deleted_is_no_trouble(tmp_path):
    path = failing(1).turn().write(tmp_path)
    watcher = Watcher(path)
    out_of_credit(1, start=now()).write(tmp_path)
    assert news(watcher) == [(1, "provider-quota")]
    path.unlink()
    assert news(watcher) == []


def test_a_subagents_failure_is_told_once_with_its_parent(tmp_path):
    parent, child = delegating(1)
    paths = [log.write(tmp_path) for log in (parent, child)]
    for path in paths:
        path.write_bytes(b"")
    of_all, of_child = Watcher(tmp_path), Watcher(paths[1])
    child.write(tmp_path)
    assert (news(of_all), news(of_child)) == ([], [(1, "test-failure")])
    parent.write(tmp_path)
    assert news(of_all) == [(1, "test-failure")]


def test_more_live_logs_than_are_kept_in_memory_lose_nothing(tmp_path):
    logs = [DshLog(number=number).turn() for number in range(40)]
    watcher = Watcher(tmp_path)
    for log in logs:
        log.write(tmp_path)
    assert news(watcher) == []
    for log in logs:
        log.fail("QUOTA").write(tmp_path)
    assert news(watcher) == [(1, "provider-quota")] * 40
    assert len(watcher._followed) < 40


def test_the_command_prints_the_report_and_stops_on_ctrl_c(home, monkeypatch):
    project = home / ".dsh/sessions/--srv-app--"
    log = DshLog().turn("A private prompt")
    log.write(project)
    monkeypatch.setenv("POSTMORTEM_NOTIFY", "all")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, "watch", "--on", "detected"], **pipes) as watch:
        try:
            assert "Watching" in watch.stderr.readline()
            log.reply("Hello.").end().turn().fail("QUOTA").write(project)
            heading, headline = watch.stdout.readline(), watch.stdout.readline()
        finally:
            watch.send_signal(signal.SIGINT)
        rest, errors = watch.stdout.read(), watch.stderr.read()
    assert heading.split()[1:] == ["dsh", log.id]
    assert headline == "Turn 2 failed.\n"
    assert f"postmortem show {log.id} --turn 2" in rest
    assert (watch.returncode, errors) == (0, "")


def test_the_command_refuses_to_watch_for_nothing(monkeypatch, tmp_path):
    assert "does not exist" in refusal_of("watch", tmp_path / "typo")
    monkeypatch.setenv("POSTMORTEM_NOTIFY", "off")
    assert "--on" in refusal_of("watch")
