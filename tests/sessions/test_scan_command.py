import json
import os
import signal
import subprocess
import time

import click
import jsonschema
import pytest

from postmortem_lsp.columns import display_width
from tests.support.cli import COMMAND, postmortem, refusal_of
from tests.support.dsh import session_id
from tests.support.many import clean, delegating, failing, out_of_credit, scanned
from tests.support.shared import REPOSITORY


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path / "private-folder"
    for log in (
        clean(
            1, "修复发票金额的四舍五入问题，并补上回归测试，再检查其余的金额计算", cwd="/srv/发票"
        ),
        failing(2, "A private title", cwd="/srv/private-project", start=time.time() * 1000),
        out_of_credit(3, cwd=str(tmp_path / "repository" / "server")),
        *delegating(4),
    ):
        log.write(folder)
    (folder / "session.jsonl").touch()
    return folder


def on_terminal(columns, *arguments, prelude=""):
    """All that the command writes to a terminal of this width."""
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, columns))
    script = f"{prelude}\nfrom postmortem_lsp.cli.main import main; main()"
    command, output = [COMMAND[0], "-c", script, "scan", *arguments], b""
    with (
        subprocess.Popen(command, stdout=theirs, stderr=theirs),
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        try:
            while data := screen.read(65536):
                output += data
        except OSError:  # how Linux says that the other side has closed
            pass
    return output.decode().replace("\r\n", "\n")


def test_json_fits_its_schema_and_is_shareable(logs):
    schema = REPOSITORY / "server/postmortem_lsp/schemas/session-v1.schema.json"
    rows = scanned(logs)
    for row in rows:
        jsonschema.validate(row, json.loads(schema.read_text()))
    assert sorted((row["decision"], row["cause"] or "") for row in rows) == [
        ("clean", ""),
        ("detected", "provider-quota"),
        *[("detected", "test-failure")] * 3,
        ("inconclusive", ""),
    ]
    postmortem("scan", logs)
    assert scanned(logs) == rows
    assert "private" not in json.dumps(rows)


def test_the_table_has_the_sessions_then_the_recurring_causes(logs):
    done = postmortem("scan", logs)
    assert (done.returncode, done.stderr) == (1, "")
    assert "\x1b" not in done.stdout
    table, totals, causes, _ = done.stdout.split("\n\n")
    assert all(word in table for word in ("A private title", "private-project", "└ ", "is empty"))
    assert totals == "Sessions: 4. With something unresolved: 3. Subagents: 1. Unreadable: 1."
    assert causes.splitlines()[1].startswith("2 ████████████ test-failure")
    assert "Who can fix it: the agent." in causes


def test_a_cached_scan_follows_the_language_and_hides_excerpts(logs):
    postmortem("scan", logs)
    chinese = postmortem("scan", logs, "--lang", "zh").stdout
    assert all(word in chinese for word in ("日志为空", "反复出现的原因", "A private title"))
    bare = postmortem("scan", logs, "--no-excerpts").stdout
    assert "test-failure" in bare
    assert "private" not in bare


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("columns", [60, 80, 140])
def test_the_table_is_aligned_and_fits_the_terminal(logs, columns, language):
    (logs / "session.jsonl").unlink()
    output = on_terminal(columns, logs, "--lang", language)
    assert "\x1b[" in output
    lines = click.unstyle(output).splitlines()
    assert max(map(display_width, lines)) <= columns
    outcomes = ("completed", "unresolved", "已结束", "未解决")
    starts = [
        display_width(line.partition(word)[0])
        for line in lines[1:6]
        for word in outcomes
        if word in line
    ]
    assert (len(starts), len(set(starts))) == (4, 1)


def test_a_terminal_gets_the_newest_rows_and_a_progress_bar_for_long_work(tmp_path):
    for number in range(35):
        clean(number).write(tmp_path)
    impatient = "from postmortem_lsp.cli import scan; scan._PATIENCE_SECONDS = 0"
    output = on_terminal(80, tmp_path, prelude=impatient)
    assert "Reading logs" in output
    assert (output.count("Say hello"), "5 more rows" in output) == (30, True)
    output = on_terminal(80, tmp_path, "--all", prelude=impatient)
    assert (output.count("Say hello"), "Reading logs" in output) == (35, False)


def test_filters(logs, tmp_path):
    def found(*arguments, **options):
        return {row["sessionId"] for row in scanned(logs, *arguments, **options) if row["agent"]}

    assert found("--failed") == set(map(session_id, (2, 3, 4, 1004)))
    assert found("--cause", "provider-quota") == {session_id(3)}
    assert found("--since", "1h") == {session_id(2)}
    assert len(found("--since", "2020-01-01")) == 5
    for name in (".git", "docs"):
        (tmp_path / "repository" / name).mkdir(parents=True)
    assert found("--here", cwd=tmp_path / "repository" / "docs") == {session_id(3)}
    assert "--since takes" in refusal_of("scan", "--since", "lately")
    assert "test-failure" in refusal_of("scan", "--cause", "test-failed")


def test_the_exit_status_is_zero_when_nothing_is_unresolved(tmp_path):
    done = postmortem("scan")
    assert (done.returncode, "no sessions" in done.stdout) == (0, True)
    assert postmortem("scan", "--json").stdout == ""
    clean(1).write(tmp_path)
    assert postmortem("scan", tmp_path).returncode == 0


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_scan_that_is_stopped_leaves_no_worker_and_no_traceback(tmp_path, ending):
    for number in range(120):
        clean(number).write(tmp_path)
    stop = f"lambda *_: os.kill(os.getpid(), {int(ending)})"
    script = (
        f"import os; from postmortem_lsp.sessions import cache; cache.Cache.put = {stop}\n"
        "from postmortem_lsp.cli.main import main; main()"
    )
    # A worker that lived on would hold the pipes open.
    command = [COMMAND[0], "-c", script, "scan", tmp_path]
    done = subprocess.run(command, capture_output=True, timeout=60)
    assert (done.stdout, done.stderr.strip()) == (b"", b"")
    assert done.returncode == (130 if ending == signal.SIGINT else -ending)
