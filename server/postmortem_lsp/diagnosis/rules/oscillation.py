"""Going back and forth between the same attempts: A, B, A, B."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis import cycles
from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.trace import Call

# With no failure among them, edits must swing for longer to be told from honest work.
_LEAST_CYCLES_OF_EDITS = 3


def find(case: Case) -> Iterator[Finding]:
    keys = [call.key for call in case.turn.calls if call.key is not None]
    if len(keys) - len(set(keys)) < 2:
        return
    failures = {failure.call: failure for failure in case.failures}
    calls = [call for call in case.turn.calls if call in failures or _is_attempt(call)]
    marks = [call if call.key is None else call.key for call in calls]
    if len(set(marks)) == len(marks):
        return
    progress = cycles.last_progress(case.turn.calls)
    for period in range(2, cycles.LONGEST_PERIOD + 1):
        for stretch in cycles.stretches(marks, period, 2):
            loop, cycle = calls[stretch], marks[stretch][:period]
            has_shorter_period = cycle[:2] == cycle[2:] or len(set(cycle)) == 1
            if has_shorter_period or any(call.waits for call in loop):
                continue
            if failed := [failures[call] for call in loop if call in failures]:
                is_resolved = all(failure.resolution for failure in failed)
                resolution = failed[-1].resolution if is_resolved else None
            elif _edits_swing(loop, period):
                resolution = cycles.escape_from(loop, progress)
            else:
                continue
            yield Finding(name="oscillation", events=tuple(loop), resolution=resolution)


def _is_attempt(call: Call) -> bool:
    return call.waits or not (call.only_looks or call.action == "note")


def _edits_swing(loop: list[Call], period: int) -> bool:
    edits = {call.key for call in loop if call.changes_files}
    return len(edits) > 1 and len(loop) >= period * _LEAST_CYCLES_OF_EDITS
