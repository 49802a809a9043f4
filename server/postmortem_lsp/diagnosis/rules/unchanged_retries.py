"""The same call failing again and again, with nothing done in between that could help."""

from collections import defaultdict
from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.trace import Call, Digest

_LEAST_TRIES = 3


def find(case: Case) -> Iterator[Finding]:
    failures = {failure.call: failure for failure in case.failures if failure.source is None}
    if not failures and case.outcome is None:
        return
    loops: defaultdict[Digest | None, list[Call]] = defaultdict(list)
    for tries in _runs_of_tries(case, set(failures)):
        if len(tries) >= _LEAST_TRIES:
            loops[tries[0].key] += tries
    for calls in loops.values():
        last = failures.get(calls[-1])
        resolution = last.resolution if last else None
        yield Finding(name="unchanged-retry", events=tuple(calls), resolution=resolution)


def _runs_of_tries(case: Case, failed: set[Call]) -> Iterator[list[Call]]:
    counts_unanswered = case.outcome in ("completed", "failed")
    runs: defaultdict[Digest | None, list[Call]] = defaultdict(list)
    for call in case.turn.calls:
        if call in failed or (counts_unanswered and call.status == "pending"):
            if call.key is not None and not (call.command and call.command.waits):
                runs[call.key].append(call)
        elif not runs or call.status in ("pending", "relayed"):
            continue
        elif call.waits or not (call.only_looks or call.action == "note"):
            yield from runs.values()
            runs.clear()
        elif call.key in runs:
            yield runs.pop(call.key)
    yield from runs.values()
