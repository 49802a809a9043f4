"""A scan needs a subagent's log twice: for its own row, and for its parent's."""

from collections import OrderedDict
from pathlib import Path

from postmortem_lsp.logs import files
from postmortem_lsp.readers.transcript import Transcript

# The second use never comes if another worker has the parent, or only an earlier turn names it.
_MOST_LINES = 100_000


class _Spares:
    def __init__(self) -> None:
        self._kept: OrderedDict[Path, Transcript] = OrderedDict()
        self._lines = 0

    def take(self, log: Path) -> Transcript | None:
        if transcript := self._kept.pop(log, None):
            self._lines -= transcript.log.line_count
        return transcript

    def keep(self, transcript: Transcript) -> None:
        self._kept[transcript.path] = transcript
        self._lines += transcript.log.line_count
        while self._kept and self._lines > _MOST_LINES:
            self.take(next(iter(self._kept)))


_spares = files.remembered(_Spares)


def shared_transcript(log: Path) -> Transcript:
    """Inside `files.remembering`, a subagent's is read once for two uses."""
    spares = _spares()
    if transcript := spares.take(log):
        return transcript
    transcript = Transcript(log)
    if transcript.session.is_subagent:
        spares.keep(transcript)
    return transcript
