"""The question before an attempt, and each way in which one can be cut short."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from datasets.recorder.model import Reply
from postmortem_lsp.recovery.proposal import propose
from postmortem_lsp.sessions import analyse
from tests.support.cli import COMMAND, json_from, postmortem, refusal_of
from tests.support.runtime import bash, logs, processes_of, rows_in, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")
SLOW = "touch begun; sleep 100"


@contextmanager
def started(*arguments, **options):
    """The command in a process group of its own, as a shell would run it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(command, process_group=0, **pipes | options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize(("answer", "sessions"), [(b"y\n", 1), (b"n\n", 0), (b"\n", 0)])
def test_it_shows_what_it_will_do_and_asks(serve, project, failed, tmp_path, answer, sessions):
    serve([Reply("Done.")])
    log = failed().turn("Fix \x1b]0;title\x07it\nDirectory    /elsewhere").fail("SERVER")
    ours, theirs = os.openpty()
    arguments = ("recover", log.write(tmp_path), "--with-context")
    with started(*arguments, stdin=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"[y/N]" not in shown:
            shown += os.read(ours, 4096)
        assert logs() == []
        os.write(ours, answer)
        process.communicate(timeout=90)
    os.close(ours)

    lines = shown.decode().splitlines()
    assert b"\x1b" not in shown and "| Fix it" in lines
    assert [line for line in lines if line.startswith("Directory")] == [f"Directory    {project}"]
    assert "Model        deepseek-official / deepseek-v4-flash" in lines
    assert (len(logs()), process.returncode) == (sessions, 1 - sessions)


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.killpg, signal.SIGHUP), (os.kill, signal.SIGTERM)],
    ids=["ctrl-c", "hang-up", "terminate"],
)
@pytest.mark.parametrize("sandbox", ["workspace-write", "danger-full-access"])
def test_a_signal_stops_it_cleanly(
    serve, project, failed, tmp_path, home, monkeypatch, send, number, sandbox
):
    serve([bash(SLOW)])
    monkeypatch.setenv("DSH_PERMISSION_MODE", sandbox)
    old = failed(sandbox=sandbox).write(tmp_path)
    with started("recover", old, "--yes", "--verify", "touch verified") as process:
        assert any(SLOW in line for line in process.stdout)
        wait_until((project / "begun").exists)
        assert len(processes_of(home)) > 2
        send(process.pid, number)
        output, errors = process.communicate(timeout=90)
        assert processes_of(home) == []

    assert process.returncode == 130 and "Traceback" not in errors
    assert "Execution was stopped" in output
    assert not (project / "verified").exists()
    assert rows_in(*logs(), "turn/end")[0]["data"]["reason"]["kind"] == "aborted"
    record = json_from("recovery", old, "--json")
    assert (record["state"], record["endReason"]) == ("failed", "aborted")


def test_ctrl_c_during_the_start(serve, failed, tmp_path, home):
    model = serve()
    with started("recover", failed().write(tmp_path), "--yes") as process:
        wait_until(lambda: len(processes_of(home)) > 1)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=90)
        assert processes_of(home) == []
    assert (process.returncode, errors.splitlines()[-1]) == (130, "Nothing was started.")
    assert (logs(), model.requests) == ([], [])


@pytest.mark.parametrize("victim", ["command", "runtime"])
def test_a_dead_attempt_is_not_running(serve, project, failed, tmp_path, home, victim):
    serve([bash(SLOW)])
    old = failed().write(tmp_path)
    with started("recover", old, "--yes") as process:
        wait_until((project / "begun").exists)
        assert json_from("recovery", old, "--json")["state"] == "running"
        assert "still running" in refusal_of("recover", old, "--yes")
        assert "still running" in refusal_of("recovery", old, "--verify", "true")
        runtime = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        os.kill(process.pid if victim == "command" else runtime, signal.SIGKILL)
        process.communicate(timeout=90)
        wait_until(lambda: not processes_of(home))

    record = json_from("recovery", old, "--json")
    assert (record["state"], record["endReason"]) == ("failed", "interrupted")
    assert "recurringCauses" not in record


def test_of_two_attempts_that_start_together_one_runs(serve, project, failed, tmp_path):
    serve([bash(SLOW)])
    old = failed().write(tmp_path)
    with started("recover", old, "--yes") as one, started("recover", old, "--yes") as other:
        wait_until((project / "begun").exists)
        wait_until(lambda: one.poll() or other.poll())
        refused, running = (one, other) if other.poll() is None else (other, one)
        assert refused.poll() == 2 and "attempt on this session" in refused.communicate()[1]
        assert len(logs()) == 1
        running.send_signal(signal.SIGINT)
        running.communicate(timeout=90)


def test_a_stopped_check_decides_nothing(serve, project, failed, tmp_path, home):
    serve([Reply("Done.")])
    old = failed().write(tmp_path)
    postmortem("recover", old, "--yes")
    with started("recovery", old, "--verify", "sleep 100 & " + SLOW) as process:
        wait_until((project / "begun").exists)
        os.killpg(process.pid, signal.SIGINT)
        process.communicate(timeout=90)
        wait_until(lambda: not processes_of(home))
    assert process.returncode == 130
    assert json_from("recovery", old, "--json")["taskSuccess"] == "unverified"


def test_another_thread_can_stop_it(serve, project, failed, tmp_path):
    from postmortem_lsp.recovery.attempt import Attempt

    serve([bash(SLOW)])
    analysis = analyse(failed().write(tmp_path))
    attempt = Attempt(propose(analysis, analysis.last_report), excerpts=False)
    rows, results = [], []
    thread = threading.Thread(target=lambda: results.append(attempt.run(rows.append)))
    thread.start()
    wait_until((project / "begun").exists)
    attempt.stop()
    thread.join()

    assert (results[0].end.reason, [attempt.log]) == ("aborted", logs())
    told = "\n".join(row.text for row in rows)
    assert "bash" in told and "begun" not in told
