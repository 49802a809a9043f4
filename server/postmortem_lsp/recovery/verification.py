"""The user's own check: the only thing that makes a task passed or failed."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from msgspec import structs

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.recovery import store
from postmortem_lsp.recovery.availability import directory_of
from postmortem_lsp.recovery.status import Status, log_of, status_of

_STANDARD_ERROR = 2
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 3

_BLANK = Phrase("--verify needs a command", "--verify 需要一条命令")
_RUNNING = Phrase(
    "the attempt is still running; verify it when it has ended", "该尝试仍在运行；请在结束后再验证"
)
_NO_LOG = Phrase(
    "the recovery session's log is gone, so the directory for the check is unknown",
    "恢复会话的日志已不存在，无法确定在哪个目录中运行检查",
)
_NOT_RUN = Phrase("the check could not be started: {reason}", "无法启动检查：{reason}")


def require_command(command: str) -> None:
    """A shell would pass an empty one, as from a variable that is not set."""
    if not command.strip():
        raise PostmortemError(_BLANK)


def verify(status: Status, command: str, is_stopped: Callable[[], bool]) -> Status:
    """Runs `command`, which must be the user's own, in a shell in the attempt's directory.

    Its output goes to standard error. A check that is stopped decides nothing.
    """
    require_command(command)
    if status.state == "running":
        raise PostmortemError(_RUNNING)
    # The log that DSH wrote for this attempt, and never one that merely bears its id.
    if (log := log_of(status.entry)) is None:
        raise PostmortemError(_NO_LOG)
    directory = directory_of(Transcript(log, opening_only=True))
    try:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=directory,
            stdin=subprocess.DEVNULL,
            stdout=_STANDARD_ERROR,
            start_new_session=True,
        )
    except OSError as error:
        raise PostmortemError(_NOT_RUN, {"reason": error.strerror}) from error
    try:
        while process.poll() is None and not is_stopped():
            time.sleep(_POLL_SECONDS)
    finally:
        if process.poll() is None:
            _end(process)
    if is_stopped():
        return status
    verdict = store.Verdict(exit_code=process.returncode, time=time.time())
    store.save(structs.replace(status.entry, verdict=verdict))
    return status_of(status.entry.id)


def _end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        for number in (signal.SIGINT, signal.SIGKILL):
            with suppress(OSError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(_GRACE_SECONDS)
    process.wait()
