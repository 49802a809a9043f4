"""One log as it now stands, on disk or in a buffer, and its pages. Used on one thread only."""

import time
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from lsprotocol import types

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.evidence import result_text
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs import files
from postmortem_lsp.lsp.addresses import PROBLEMS, View
from postmortem_lsp.lsp.buffer import Buffer
from postmortem_lsp.lsp.editor import Editor
from postmortem_lsp.lsp.faults import explained
from postmortem_lsp.lsp.pages import NoticePage, Page, ResultPage, TextPage, TimelinePage
from postmortem_lsp.readers.recognition import NotALogError
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.sessions.discovery import Stamp, stamp_of
from postmortem_lsp.sessions.locating import locate
from postmortem_lsp.sessions.views import Timeline, empty_timeline

_CANCELLED = Phrase(
    "reading was cancelled; close the log and open it again to read it",
    "已取消读取；关闭日志后重新打开即可读取",
)
_COMPRESSED = Phrase(
    'This session log is compressed. The code action "Open timeline" shows what it holds.',
    "此会话日志经过压缩。可用代码操作“打开时间线”查看内容。",
)
_NO_RESULT = Phrase("There is no result to show.", "没有可显示的结果。")
# How often to look at subagents' logs and the clock, and to search for logs that are missing.
_LOOK_SECONDS = 0.5
_SEARCH_SECONDS = 3

_serials = count(1)


class Source:
    """Another thread may set `editor` and `is_cancelled`, and read the numbers."""

    def __init__(self, path: Path, editor: Editor, buffer: Buffer | None = None) -> None:
        self.path = path
        self.editor = editor
        self.is_cancelled = False
        self.analysis: Analysis | None = None
        # `version` rises whenever a page may have changed; `serial` changes with the session.
        self.version = self.serial = self.lines_read = 0
        self._buffer = buffer
        # `path` may be a session's folder or a zip, which holds this.
        self._log = path
        self._error: PostmortemError | None = None
        self._pages: dict[View, Page] = {}
        self._timeline: Timeline | None = None
        # What the last reading rested on.
        self._editor: Editor | None = None
        self._stamp: Stamp | None = None
        self._is_edited = False
        self._read_at = self._looked_at = 0.0

    def edit(self, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        if self._buffer:
            for change in changes:
                self._buffer.apply(change)
            self._is_edited = True

    def update(self) -> None:
        editor, stamp = self.editor, self._stamp_now()
        if editor is self._editor and stamp == self._stamp and not self._has_other_news():
            return
        if not self._buffer and not _is_appended(self._stamp, stamp):
            self.analysis = None
        if editor is not self._editor:
            self._timeline = None
        self._editor, self._stamp, self._is_edited = editor, stamp, False
        self._read_at = time.time()
        self._pages.clear()
        self.version += 1
        try:
            self._read(editor)
        except Exception as error:
            self._fail(error)

    def page(self, view: View) -> Page:
        self.update()
        if view not in self._pages:
            try:
                self._pages[view] = self._page(view)
            except Exception as error:
                self._fail(error)
                self._pages[view] = self._page(view)
        return self._pages[view]

    def close(self) -> None:
        self._buffer = None
        self._fail(PostmortemError(_CANCELLED))

    def _stamp_now(self) -> Stamp | None:
        try:
            return stamp_of(files.status(self._log))
        except (PostmortemError, ValueError):
            return None

    def _has_other_news(self) -> bool:
        """Whether the buffer or a subagent's log has changed, or one of the logs has gone idle."""
        now, analysis = time.time(), self.analysis
        if self._is_edited or not analysis or abs(now - self._looked_at) < _LOOK_SECONDS:
            return self._is_edited
        self._looked_at = now
        children = analysis.child_logs()
        changes = (self._stamp.modified if self._stamp else 0, *children.values())
        is_seeking = analysis.is_live and bool(analysis.missing_children())
        return (
            any(self._read_at <= then + 60 * analysis.idle_minutes < now for then in changes)
            or any(files.modified(log) != then for log, then in children.items())
            or (is_seeking and now - self._read_at > _SEARCH_SECONDS)
        )

    def _read(self, editor: Editor) -> None:
        self._go_on()
        content = self._buffer.content if self._buffer else None
        before = self.analysis.session if self.analysis else None
        idle_minutes = editor.settings.idle_minutes
        if self.analysis:
            self.analysis.idle_minutes = idle_minutes
            self.analysis.refresh(content, self._go_on)
        else:
            self._log = self.path
            if not self._buffer:
                self._log = locate(self.path)
                self._stamp = self._stamp_now()
            transcript = Transcript(self._log, content, progress=self._go_on)
            self.analysis = Analysis(transcript, idle_minutes=idle_minutes)
        if self.analysis.session is not before:
            self.serial, self._timeline = next(_serials), None
        self._error = None

    def _go_on(self, lines: int | None = None) -> None:
        self.lines_read = lines or self.lines_read
        if self.is_cancelled:
            raise PostmortemError(_CANCELLED)

    def _fail(self, error: Exception) -> None:
        self.analysis = self._timeline = None
        self._error = explained(error)
        self._pages.clear()
        self.version += 1

    def _page(self, view: View) -> Page:
        editor, analysis = self._editor or self.editor, self.analysis
        if analysis is None:
            return self._notice(editor)
        if self._buffer:
            return TextPage(editor, analysis, self.serial, self._buffer)
        if view.kind == "result":
            return _result_page(editor, analysis, view)
        self._timeline = self._timeline or Timeline(
            analysis,
            editor.language,
            excerpts=editor.settings.excerpts,
            width=editor.abilities.subject_width,
        )
        problems_only = view == PROBLEMS
        rows = self._timeline.rows(analysis.reports, problems_only=problems_only, go_on=self._go_on)
        if rows:
            return TimelinePage(editor, analysis, self.serial, rows)
        message = empty_timeline(analysis.last_report, editor.language, problems_only=problems_only)
        return Page(editor, f"{message}\n")

    def _notice(self, editor: Editor) -> Page:
        if self._buffer and _is_compressed_log(self.path):
            return NoticePage(editor, _COMPRESSED.say(editor.language), is_compressed=True)
        if not self._error or (self._buffer and isinstance(self._error, NotALogError)):
            return Page(editor)
        return NoticePage(editor, self._error.say(editor.language))


def _is_appended(before: Stamp | None, now: Stamp | None) -> bool:
    """As far as stamps tell. The reader itself checks that a longer file starts as before."""
    if before is None or now is None:
        return False
    return before == now or (before.inode == now.inode and before.size < now.size)


def _is_compressed_log(path: Path) -> bool:
    try:
        return Transcript(path, opening_only=True).log.is_compressed
    except (PostmortemError, ValueError):
        return False


def _result_page(editor: Editor, analysis: Analysis, view: View) -> Page:
    calls = (call for turn in analysis.session.turns for call in turn.calls)
    call = next((call for call in calls if (call.line, call.part) == (view.line, view.part)), None)
    if call is None or not editor.settings.excerpts:
        return Page(editor, f"{_NO_RESULT.say(editor.language)}\n")
    return ResultPage(editor, f"{result_text(analysis.transcript, call)}\n", analysis, call)
