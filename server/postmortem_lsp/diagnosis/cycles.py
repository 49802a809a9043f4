"""Stretches of calls that repeat with a short period."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from operator import eq

from postmortem_lsp.diagnosis.finding import Resolution
from postmortem_lsp.trace import Call

LONGEST_PERIOD = 4


def stretches(marks: Sequence[Hashable], period: int, least_cycles: int) -> Iterator[slice]:
    """Each longest stretch in which the marks go round at least `least_cycles` times."""
    start = 0
    for repeats, group in groupby(map(eq, marks, marks[period:])):
        length = sum(1 for _ in group)
        if repeats and length >= period * (least_cycles - 1):
            yield slice(start, start + length + period)
        start += length


def last_progress(calls: list[Call]) -> Call | None:
    """The last call that changed a file or passed a check."""
    return next((call for call in reversed(calls) if call.passed or call.changes_files), None)


def escape_from(loop: Sequence[Call], progress: Call | None) -> Resolution | None:
    if progress and progress.step > loop[-1].step:
        return Resolution("worked-around", progress)
    return None
