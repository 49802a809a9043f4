"""How an attempt stands, from disk alone, and which attempt a user means."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs import files
from postmortem_lsp.readers.dsh import layout
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.recovery import store
from postmortem_lsp.sessions.locating import locate, project_folders, ran_in

# DSH's own words for a turn that was stopped, and for one whose process died.
STOPPED = "aborted"
INTERRUPTED = "interrupted"

_PREFIX = "postmortem-recovery-"
_NONE_AT_ALL = Phrase(
    "no recovery has been attempted; `postmortem recover` starts one",
    "还没有进行过恢复尝试；可用 `postmortem recover` 启动",
)
_NONE_HERE = Phrase(
    "no recovery was attempted in this directory; for the latest, run `postmortem recovery {id}`",
    "此目录下没有恢复尝试；查看最近一次请运行 `postmortem recovery {id}`",
)
_NONE_FOR_LOG = Phrase(
    "there is no record of a recovery attempt for that session; `postmortem recover` starts one",
    "没有该会话的恢复尝试记录；可用 `postmortem recover` 启动",
)


class Status(Struct, frozen=True):
    entry: store.Entry
    # None while it runs.
    end: store.End | None

    @property
    def state(self) -> Literal["running", "completed", "failed"]:
        if self.end is None:
            return "running"
        return "completed" if self.end.reason == "completed" else "failed"

    @property
    def task_success(self) -> Literal["unverified", "passed", "failed"]:
        if self.entry.verdict is None:
            return "unverified"
        return "failed" if self.entry.verdict.exit_code else "passed"

    @property
    def recurring(self) -> list[str] | None:
        """The original causes that are unresolved again. None if the turn was not judged."""
        return self._causes(original=True)

    @property
    def new_causes(self) -> list[str] | None:
        return self._causes(original=False)

    @property
    def went_well(self) -> bool:
        """The user's check decides. Without one, it completed with nothing unresolved."""
        if self.entry.verdict:
            return self.task_success == "passed"
        return self.state == "completed" and not (self.recurring or self.new_causes)

    def _causes(self, *, original: bool) -> list[str] | None:
        if self.end is None or self.end.causes is None:
            return None
        return [cause for cause in self.end.causes if (cause in self.entry.causes) == original]


def status_of(attempt_id: str) -> Status:
    # In this order, because an attempt saves its end before it gives up its lock.
    is_running = store.is_running(attempt_id)
    entry = store.load(attempt_id)
    return Status(entry, entry.end or (None if is_running else store.End(reason=INTERRUPTED)))


def find_status(log: str | None = None) -> Status:
    """Of a recovery session, else of the newest attempt on a session or in this directory."""
    if log is None:
        return status_of(_newest_in(files.absolute(".")).id)
    # An attempt's id is enough, even when its log is gone.
    named = [each for each in store.ids() if each.startswith((log, _PREFIX + log))]
    if len(named) == 1 and len(log.removeprefix(_PREFIX)) >= len(short_id(named[0])):
        return status_of(named[0])
    session_id = Transcript(locate(log), opening_only=True).session.id
    if session_id in store.ids():
        return status_of(session_id)
    for entry in store.entries():
        if entry.source_id == session_id:
            return status_of(entry.id)
    raise PostmortemError(_NONE_FOR_LOG)


def short_id(attempt_id: str) -> str:
    return attempt_id.removeprefix(_PREFIX)[:8]


def log_of(entry: store.Entry) -> Path | None:
    root = Path(entry.root)
    logs = (layout.log_in(root / project / entry.id) for project in files.names_in(root))
    return next(filter(None, logs), None)


def _newest_in(directory: Path) -> store.Entry:
    entries, folders = store.entries(), project_folders(directory)
    if not entries:
        raise PostmortemError(_NONE_AT_ALL)
    for entry in entries:
        if log := log_of(entry):
            with suppress(PostmortemError):
                opening = Transcript(log, opening_only=True)
                if any(ran_in(opening, folder) for folder in folders):
                    return entry
    raise PostmortemError(_NONE_HERE, {"id": short_id(entries[0].id)})
