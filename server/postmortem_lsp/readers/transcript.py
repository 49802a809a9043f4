"""One log of any agent: recognised by its content, read as it grows, and asked for text."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.logs import limits
from postmortem_lsp.logs.log import Batch, Log, numbered
from postmortem_lsp.logs.rows import ROW_ERRORS, as_object
from postmortem_lsp.readers.agent import Text
from postmortem_lsp.readers.feeding import feed
from postmortem_lsp.readers.recognition import recognise
from postmortem_lsp.trace import Event, Session

# Told the number of lines read so far, now and then. It may raise to stop the reading.
Progress = Callable[[int], object]

# By then each agent has said which session this is, and where it runs.
_OPENING_LINES = 20


class Transcript:
    """Reads on creation, and raises `PostmortemError` if the log cannot be understood at all.

    `content` stands in for the file. With `opening_only`, only enough is read to know the
    session's id, parent and directory.
    """

    def __init__(
        self,
        path: Path,
        content: bytes | None = None,
        *,
        progress: Progress | None = None,
        opening_only: bool = False,
    ) -> None:
        self.path = path
        self._start(Log(path, content), progress, opening_only)

    @property
    def session(self) -> Session:
        return self._reader.session

    def update(self, content: bytes | None = None, progress: Progress | None = None) -> None:
        """Read what was appended. A log that was cut or replaced gives a new `session`."""
        previous, self.log.content = self.log.content, content
        is_edited = previous is not None and not (content or b"").startswith(previous)
        if is_edited or self.log.was_rewritten():
            self._start(Log(self.path, content), progress)
        else:
            self._feed(self.log.new_batches(), progress)

    def texts(self, events: Iterable[Event]) -> Iterator[tuple[Event, Text]]:
        """The raw text of each event, in the order of the log. It may leave only by `excerpts`."""
        by_line: defaultdict[int, list[Event]] = defaultdict(list)
        for event in events:
            by_line[event.line].append(event)
        for number, line in self.log.lines_at(by_line):
            row = as_object(line) or {}
            for event in by_line.get(number, ()):
                try:
                    yield event, self.agent.text_of(row, event)
                except ROW_ERRORS:
                    yield event, Text()

    def text(self, event: Event | None) -> Text:
        return next((text for _, text in self.texts([event] if event else [])), Text())

    def directory(self) -> str:
        """The session's working directory, raw as any other text."""
        return self.text(self.session.directory).body

    def _start(self, log: Log, progress: Progress | None, opening_only: bool = False) -> None:
        later = log.new_batches()
        agent, taken = recognise(log, later)
        self.log, self.agent, self._reader = log, agent, agent.reader()
        if not opening_only:
            self._feed(taken, None)  # the log counts these as given, so none may be left
            self._feed(later, progress)
            return
        for number, line in islice(numbered(chain(taken, later)), len(taken) + _OPENING_LINES):
            self._feed([(number, [line])], None)
            if self.session.directory:
                break

    def _feed(self, batches: Iterable[Batch], progress: Progress | None) -> None:
        try:
            return self._feed_each(batches, progress)
        except MemoryError:
            pass
        # Free the trace at once: with no memory at all, Python can hang on its way to a handler.
        del self._reader
        gc.collect()
        self.log, self._reader = Log(self.path, self.log.content), self.agent.reader()
        raise PostmortemError(limits.NO_MEMORY)

    def _feed_each(self, batches: Iterable[Batch], progress: Progress | None) -> None:
        for first, lines in batches:
            feed(self.agent, self._reader, first, lines)
            limits.check(len(self.session.turns), limits.TURNS, limits.TOO_MANY_TURNS)
            if progress:
                progress(self.log.line_count)
