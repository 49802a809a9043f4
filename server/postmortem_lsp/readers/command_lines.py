"""A command line, kept as it is until its call is judged or asked about."""

from functools import lru_cache

from postmortem_lsp.signals.commands import command_of
from postmortem_lsp.signals.errands import is_errand
from postmortem_lsp.trace import Command, Unparsed

# Agents run the same few commands again and again.
_known_command = lru_cache(512)(command_of)
_LONGEST_KNOWN = 1000
_LONGEST_KEPT = 10_000


class _Line:
    __slots__ = ("_directory", "_line", "is_errand", "size")

    def __init__(self, line: str, directory: str | None, size: int) -> None:
        self._line, self._directory, self.size = line, directory, size
        # An errand is kept without taking room in a backlog, so a long one does not count as one.
        self.is_errand = size <= _LONGEST_KNOWN and is_errand(line)

    def command(self) -> Command:
        parse = _known_command if self.size <= _LONGEST_KNOWN else command_of
        return parse(self._line, self._directory)

    def __repr__(self) -> str:
        return repr(self.command())


def intent_of(line: str, directory: str | None) -> Command | Unparsed:
    size = len(line) + len(directory or "")
    return _Line(line, directory, size) if size <= _LONGEST_KEPT else command_of(line, directory)
