import gzip
import multiprocessing
import os
import shutil
import signal
import weakref
import zipfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
import zstandard

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.logs import files, limits
from postmortem_lsp.sessions import analyse, recurring, scan, sharing, summarising
from tests.benchmarks.logs.dsh_home import write_sessions
from tests.support.claude_code import SESSION, ClaudeCodeLog
from tests.support.codex import CodexLog
from tests.support.dsh import START, TESTS_FAIL, DshLog, session_id
from tests.support.many import clean, delegating, failing, out_of_credit
from tests.support.shared import CORPUS, REPOSITORY, needs_corpus


def verdicts(rows):
    return [(row.session_id, row.decision, row.cause) for row in rows]


def assert_agree_with_own_reports(rows):
    reports = [analyse(row.path).last_report for row in rows]
    assert verdicts(rows) == [
        (each.session.id, each.decision, each.findings[0].cause if each.findings else None)
        for each in reports
    ]


def test_by_default_it_finds_the_sessions_of_all_three_agents(home):
    failing(1).write(home / ".dsh/sessions/--srv-app--")
    claude = ClaudeCodeLog().prompt("Build it").api_error("Prompt is too long", "invalid_request")
    claude.write(home / f".claude/projects/-app/{SESSION}.jsonl")
    codex = CodexLog().prompt("Greet").reply("Hello.")
    codex.write(home / f".codex/sessions/2026/05/01/rollout-2026-05-01T09-00-00-{codex.id}.jsonl")
    assert {(row.agent, row.title, row.project, row.cause) for row in scan()} == {
        ("dsh", "Fix the tests", "app", "test-failure"),
        ("claude-code", "Build it", "app", "context-overflow"),
        ("codex", "Greet", "app", None),
    }


@pytest.mark.parametrize(
    "folder", [REPOSITORY / "datasets" / "recorded", pytest.param(CORPUS, marks=needs_corpus)]
)
def test_each_row_agrees_with_its_own_report_read_or_cached(folder):
    rows = scan(folder)
    assert len(rows) > 40
    assert_agree_with_own_reports(rows)
    assert scan(folder) == rows


def test_any_executor_gives_the_same_rows(tmp_path):
    logs = write_sessions(tmp_path, 24)
    rows = scan(tmp_path, cache=False)
    assert {row.path for row in rows} == set(logs)
    assert_agree_with_own_reports(rows)
    spawned = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    for executor in (ThreadPoolExecutor(3), spawned):
        with executor:
            assert scan(tmp_path, cache=False, executor=executor) == rows


def test_logs_are_told_by_content_and_other_files_are_passed_over(tmp_path):
    (tmp_path / "renamed.txt").write_bytes(failing(1).plain().replace(b"\n", b"\r\n"))
    (tmp_path / "packed").write_bytes(zstandard.compress(clean(2).plain()))
    parent, child = delegating(3)
    with zipfile.ZipFile(tmp_path / "export.bin", "w") as export:
        export.writestr("session.jsonl", parent.plain())
        export.writestr(f"subagents/{child.id}/session.jsonl", child.plain())
        export.writestr("README.md", "An export")
    others = {
        "data.jsonl": b'{"question": 1}\n',
        "empty.jsonl": b"",
        "notes.md": b"# Notes\n",
        "photo.png": bytes(range(256)) * 50,
        "source.tar.gz": gzip.compress(b"x"),
    }
    for name, content in others.items():
        (tmp_path / name).write_bytes(content)
    rows = scan(tmp_path)
    assert {row.session_id: row.cause for row in rows} == {
        session_id(1): "test-failure",
        session_id(2): None,
        parent.id: "test-failure",
        child.id: "test-failure",
    }
    assert len(rows) == 4


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("session.v4.jsonl.zstd", b"", "empty"),
        ("session.jsonl", b"\0" * 100, "binary"),
        (f"{SESSION}.jsonl", b'{"type": "us', "cut off"),
        ("run.jsonl.zstd", clean(2).compressed()[:30], "damaged"),
        ("run.jsonl.gz", gzip.compress(clean(2).plain()), "gzip"),
        ("export.zip", b"PK\x03\x04 and no more", "zip is damaged"),
    ],
)
def test_an_evident_log_that_cannot_be_read_has_a_row_with_the_reason(
    tmp_path, name, content, reason
):
    clean(1).write(tmp_path)
    (tmp_path / name).write_bytes(content)
    [bad] = [row for row in scan(tmp_path) if row.session_id != session_id(1)]
    assert reason in bad.error.en
    assert (bad.path.name, bad.decision, bad.needs_attention) == (name, "inconclusive", True)
    assert len(scan(tmp_path)) == 2


def test_a_huge_log_is_reported_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DECODED_BYTES", 300_000)
    (tmp_path / "huge").write_bytes(DshLog().turn().bash("ls", "x" * 400_000).plain())
    clean(2).write(tmp_path)
    huge, other = sorted(scan(tmp_path), key=lambda row: row.path)
    assert "over the limit" in huge.error.en
    assert other.decision == "clean"


def test_links_pipes_and_loops_hide_nothing_and_double_nothing(tmp_path):
    top = tmp_path / "top"
    log = failing(1).write(top / "real")
    clean(2).write(tmp_path / "elsewhere")
    (top / "a-second-way").symlink_to(top / "real")
    (top / "a-link.jsonl").symlink_to(log)
    (top / "outside").symlink_to(tmp_path / "elsewhere")
    (top / "up").symlink_to("..")
    (top / "itself").symlink_to("itself")
    (top / "dangling.jsonl").symlink_to("nowhere")
    (top / "dangling.txt").symlink_to("nowhere")
    os.mkfifo(top / "pipe")
    os.mkfifo(top / "session.jsonl")
    rows = scan(top, top / "real", log)
    assert [row.path for row in rows if row.cause] == [log]
    assert [row.session_id for row in rows if row.decision == "clean"] == [session_id(2)]
    reported = sorted(row.path.name for row in rows if row.error)
    assert reported == ["dangling.jsonl", "itself", "session.jsonl", "up"]


def test_a_log_that_vanishes_during_the_scan_is_reported(tmp_path):
    gone, _ = clean(1).write(tmp_path), clean(2).write(tmp_path)

    class Deleting(ThreadPoolExecutor):
        def submit(self, *arguments):
            gone.unlink(missing_ok=True)
            return super().submit(*arguments)

    with Deleting() as executor:
        rows = {row.session_id: row for row in scan(tmp_path, executor=executor)}
    assert "does not exist" in rows[session_id(1)].error.en
    assert rows[session_id(2)].decision == "clean"


@pytest.mark.parametrize("fault", ["killed", "KeyError"])
def test_a_log_that_brings_its_worker_down_costs_only_its_own_row(tmp_path, monkeypatch, fault):
    logs = [clean(number).write(tmp_path) for number in range(120)]
    real, scanner = summarising.shared_transcript, os.getpid()

    def transcript(path):
        if path == logs[7]:
            if fault == "killed" and os.getpid() != scanner:
                os.kill(os.getpid(), signal.SIGKILL)
            raise KeyError
        return real(path)

    monkeypatch.setattr(summarising, "shared_transcript", transcript)
    # Only a forked worker inherits the fault, and threads that other tests left would prevent that.
    monkeypatch.setattr("threading.active_count", lambda: 1)
    rows = scan(tmp_path)
    assert [(row.path, fault in row.error.en) for row in rows if row.error] == [(logs[7], True)]
    assert sum(row.decision == "clean" for row in rows) == 119
    monkeypatch.setattr(summarising, "shared_transcript", real)
    assert {row.decision for row in scan(tmp_path)} == {"clean"}


def test_generations_of_a_log_count_once_and_the_latest_speaks(tmp_path):
    old = failing(1, version=0).write(tmp_path)
    live = failing(1).turn().reply("Hello.").end().write(tmp_path)
    shutil.copy(old, old.with_name("backup.zst"))
    assert [(row.path, row.turn, row.decision) for row in scan(tmp_path)] == [(live, 2, "clean")]


def test_newest_come_first_with_subagents_under_their_own_parent(tmp_path):
    parent, child = delegating(1)
    for copy in ("a", "b"):
        parent.write(tmp_path / copy), child.write(tmp_path / copy)
    clean(2, start=START + 10**6).write(tmp_path), clean(3, start=START - 10**6).write(tmp_path)
    rows = scan(tmp_path)
    family = [(parent.id, 0), (child.id, 1)]
    expected = [(session_id(2), 0), *family, *family, (session_id(3), 0)]
    assert [(row.session_id, row.depth) for row in rows] == expected
    assert rows[1].path.parents[1] == rows[2].path.parents[1] != rows[4].path.parents[1]


def test_subagents_that_no_parent_asks_for_do_not_pile_up(tmp_path, monkeypatch):
    logs = [delegating(number)[1].write(tmp_path) for number in range(1, 6)]
    with files.remembering():
        lines = sharing.shared_transcript(logs[0]).log.line_count
        monkeypatch.setattr(sharing, "_MOST_LINES", 2 * lines)
        read = [weakref.ref(sharing.shared_transcript(log)) for log in logs[1:]]
        assert [each() is not None for each in read] == [False, False, True, True]
        assert sharing.shared_transcript(logs[-1]) is read[-1]()
        assert read[-1]() is None


def test_logs_that_name_each_other_as_parent_are_both_listed(tmp_path):
    for own, other in ((1, 2), (2, 1)):
        clean(own, parentSession=session_id(other), origin="subagent").write(tmp_path)
    assert [row.depth for row in scan(tmp_path)] == [0, 1]


def test_a_cause_counts_once_for_a_parent_and_its_subagents(tmp_path):
    for log in (*delegating(1), failing(2), out_of_credit(3), out_of_credit(4), out_of_credit(5)):
        log.write(tmp_path)
    rows = scan(tmp_path)
    assert sum(row.cause == "test-failure" for row in rows) == 3
    counts = [(each.cause, len(each.sessions), each.entry.fixer) for each in recurring(rows)]
    assert counts == [("provider-quota", 3, "user"), ("test-failure", 2, "agent")]


def test_claude_code_subagents_go_under_their_parent(tmp_path):
    parent = ClaudeCodeLog().prompt("Delegate").call("Task", {"prompt": "Check it"})
    parent.result("Checked.", details={"agentId": "a0123456"}).reply("It is checked.")
    parent.write(tmp_path / f"{SESSION}.jsonl")
    child = ClaudeCodeLog(agent="a0123456").prompt("Check it").bash("pytest", TESTS_FAIL, 1)
    child.reply("They fail.").write(tmp_path / SESSION / "subagents" / "agent-a0123456.jsonl")
    rows = scan(tmp_path)
    assert [(row.depth, row.cause) for row in rows] == [(0, "test-failure"), (1, "test-failure")]


def test_the_title_is_masked_and_is_the_first_prompt_where_there_is_none(tmp_path):
    clean(1).row("session/title", {"title": "Greeting \x1b[31mpeople"}).write(tmp_path)
    clean(2, "Use\nghp_" + "a1B2" * 9, cwd="/home/robin").write(tmp_path)
    rows = {row.session_id: (row.title, row.project) for row in scan(tmp_path)}
    assert rows == {
        session_id(1): ("Greeting people", "app"),
        session_id(2): ("Use ghp_***", "***"),
    }


def test_a_place_that_does_not_exist_is_refused(tmp_path):
    with pytest.raises(PostmortemError, match="does not exist"):
        scan(tmp_path / "typo")
