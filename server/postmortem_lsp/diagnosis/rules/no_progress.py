"""Long loops of calls that succeed and change nothing. Waiting for a job is no such loop."""

from collections.abc import Hashable, Iterator

from postmortem_lsp.diagnosis import cycles
from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.trace import Call

_LEAST_REPEATS = 6
_LEAST_CYCLES = 4
# Calls that differ in a number are honest paging, unless there are many and each gains little.
_LEAST_NEAR_REPEATS = 25
_LITTLE_OUTPUT = 500


def find(case: Case) -> Iterator[Finding]:
    calls = case.turn.calls
    if len(calls) < _LEAST_REPEATS:
        return
    stretches = list(_stretches(calls))
    progress = cycles.last_progress(calls) if stretches else None
    seen: set[Call] = set()
    for stretch in stretches:
        loop = calls[stretch]
        edits = {call.key for call in loop if call.changes_files}
        if seen.isdisjoint(loop) and len(edits) < 2 and not _was_polling(calls, stretch):
            seen.update(loop)
            resolution = cycles.escape_from(loop, progress)
            yield Finding(name="no-progress", events=tuple(loop), resolution=resolution)


def _stretches(calls: list[Call]) -> Iterator[slice]:
    # Counting the repeats first spares most turns the parsing of their commands.
    if len(calls) - len({(call.key, call.output) for call in calls}) >= _LEAST_CYCLES - 1:
        exact = [(call.key, call.output) if _is_idle(call) else call for call in calls]
        for period in range(1, cycles.LONGEST_PERIOD + 1):
            least = _LEAST_REPEATS if period == 1 else _LEAST_CYCLES
            yield from cycles.stretches(exact, period, least)
    if any(cycles.stretches([call.shape for call in calls], 1, _LEAST_NEAR_REPEATS)):
        yield from cycles.stretches(list(map(_likeness, calls)), 1, _LEAST_NEAR_REPEATS)


def _was_polling(calls: list[Call], stretch: slice) -> bool:
    """The same question was put until its answer changed."""
    last = calls[stretch.stop - 1]
    after = calls[stretch.stop : stretch.stop + 1]
    return any(call.key == last.key and call.output != last.output for call in after)


def _is_idle(call: Call) -> bool:
    return call.status in ("ok", "no") and call.key is not None and not call.waits


def _likeness(call: Call) -> Hashable:
    if not _is_idle(call) or call.nested or call.changes_files:
        return call
    if call.only_looks and call.output_size < _LITTLE_OUTPUT:
        # A shell command's operands hold its counter, as in `sed -n 7p`.
        return call.shape, call.files[-1:]
    return call.shape, call.output
