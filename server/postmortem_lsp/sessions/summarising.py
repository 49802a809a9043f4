"""Reading logs for a scan. This is what runs in the workers, so it returns only plain data."""

import re
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.snippets import one_line
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs import files
from postmortem_lsp.readers.recognition import UNDECODABLE, NotALogError
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions.analysis import Analysis
from postmortem_lsp.sessions.discovery import Found, agent_naming, may_be_log
from postmortem_lsp.sessions.sharing import shared_transcript
from postmortem_lsp.sessions.summary import Summary

_OUR_FAULT = Phrase(
    "postmortem failed on this log ({kind}); please report that",
    "postmortem 处理此日志时出错（{kind}），请反馈此问题",
)
_TITLE_WIDTH = 120
_PROJECT_WIDTH = 40
_UUID = r"(?:session-)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


class Reading(Struct, kw_only=True):
    """A summary without its path, and all else that it rests on. Paths appear only as keys."""

    # None for a file that is no log.
    summary: Summary | None = None
    created: float | None = None
    # The session's working directory, and each folder above it.
    folders: tuple[bytes, ...] = ()
    # The subagents' logs that were read, and the ids of those that were sought in vain.
    children: tuple[bytes, ...] = ()
    missing: tuple[str | None, ...] = ()
    # Whether the summary would change if one of the logs went idle.
    can_expire: bool = False
    has_excerpts: bool = True
    can_be_kept: bool = True


def key_of(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).digest()


def read_all(batch: list[Found], idle_minutes: float, excerpts: bool) -> list[Reading]:
    with files.remembering():
        return [_read(found, idle_minutes, excerpts) for found in batch]


def unreadable(found: Found, error: PostmortemError) -> Reading:
    ids = re.findall(_UUID, "/".join(Path(found.path).parts[-2:]))
    summary = Summary(
        session_id=ids[-1] if ids else "unknown",
        time=found.stamp.modified,
        error=Phrase(error.say("en"), error.say("zh")),
    )
    return Reading(summary=summary, can_be_kept=False)


def _read(found: Found, idle_minutes: float, excerpts: bool) -> Reading:
    path = Path(found.path)
    try:
        analysis = Analysis(shared_transcript(path), idle_minutes=idle_minutes)
        return _reading_of(analysis, found, excerpts)
    except PostmortemError as error:
        reading = unreadable(found, error) if _is_evidently_a_log(path, error) else Reading()
        reading.can_be_kept = not isinstance(error.__cause__, OSError)
        return reading
    except Exception as error:  # one log must not hide the others
        return unreadable(found, PostmortemError(_OUR_FAULT, {"kind": type(error).__name__}))


def _is_evidently_a_log(path: Path, error: PostmortemError) -> bool:
    if agent_naming(path.name):
        return True
    if isinstance(error, NotALogError):
        return ".jsonl" in path.name and error.phrase == UNDECODABLE
    if may_be_log(path.name):
        return True
    try:
        Transcript(path, opening_only=True)
    except PostmortemError:
        return False
    return True


def _reading_of(analysis: Analysis, found: Found, excerpts: bool) -> Reading:
    session, report = analysis.session, analysis.last_report
    first = report.findings[0] if report.findings else None
    directory, title = _texts(analysis.transcript, excerpts)
    time = report.turn.last_time or report.turn.time or session.created
    summary = Summary(
        agent=session.agent,
        session_id=session.id,
        parent_id=(session.parent or "unknown") if session.is_subagent else None,
        time=time / 1000 if time and 0 < time < 1e13 else found.stamp.modified,
        turn=report.turn.number,
        state=report.state if session.turns else "empty",
        decision=report.decision,
        cause=first.cause if first else None,
        variant=first.name if first and first.name != first.cause else None,
        findings=len(report.findings),
        title=one_line(title, _TITLE_WIDTH),
        project=_project_name(directory) if excerpts else "",
    )
    children, missing = analysis.child_logs(), analysis.missing_children()
    return Reading(
        summary=summary,
        created=session.created,
        folders=_folder_keys(directory),
        children=tuple(key_of(str(log)) for log in children),
        missing=tuple(missing.pop(analysis.path, ())),
        can_expire=report.turn.ending is None or report.is_torn or bool(children),
        has_excerpts=excerpts,
        can_be_kept=not missing,
    )


def _texts(transcript: Transcript, excerpts: bool) -> tuple[str, str]:
    """The working directory and the title, both raw."""
    session = transcript.session
    prompt = next((prompt for turn in session.turns for prompt in turn.prompts), None)
    events = [session.directory, (session.title or prompt) if excerpts else None]
    bodies = {event: text.body for event, text in transcript.texts(filter(None, events))}
    directory, title = (bodies.get(event, "") if event else "" for event in events)
    if excerpts and not title.strip():
        title = transcript.text(prompt).body
    return directory, title


@lru_cache(256)
def _project_name(directory: str) -> str:
    """Masked as a whole, since only the whole shows that its last part is a user's name."""
    masked = one_line(directory, 4096).replace("\\", "/").rstrip("/")
    return one_line(masked.rpartition("/")[2], _PROJECT_WIDTH)


@lru_cache(256)
def _folder_keys(directory: str) -> tuple[bytes, ...]:
    folder = Path(directory[:4096])
    return tuple(key_of(str(each)) for each in (folder, *folder.parents))
