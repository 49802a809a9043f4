"""One pass over a turn, from its last step to its first, that lists and judges its failures."""

from collections.abc import Callable, Hashable, Iterator
from itertools import groupby

from postmortem_lsp.diagnosis.case import Failure
from postmortem_lsp.diagnosis.causes.families import LACKING
from postmortem_lsp.diagnosis.finding import ChildFinding, Finding, Report, Resolution
from postmortem_lsp.diagnosis.recovery.later import LISTERS, Later
from postmortem_lsp.diagnosis.recovery.remedies import remedy
from postmortem_lsp.signals.commands import ASKS_LOCALLY
from postmortem_lsp.signals.digests import digest
from postmortem_lsp.signals.programs import KILLERS
from postmortem_lsp.trace import Call, Command, Digest, Turn

# The report on the subagent's turn whose end a call learns, if its log is at hand.
ChildReports = Callable[[Call], Report | None]

_RM = digest("rm")
_STOPS = frozenset(map(digest, ("stop", "down")))


def failures_in(turn: Turn, child_report: ChildReports) -> list[Failure]:
    children = {call: child_report(call) for call in turn.calls if call.ends_child}
    failed = {
        call: found
        for call in turn.calls
        if (call.cause or call.ends_child) and (found := _failures(call, turn, children.get(call)))
    }
    later = Later()
    was_cancelled = turn.ending is not None and turn.ending.outcome == "cancelled"
    # What the failures that stay unresolved, among the later ones, were in want of.
    wanted: set[Hashable] = set()
    left = len(failed)
    checks = (call.line for call, found in failed.items() if any(f.attempt.failed for f in found))
    first_failed_check = next(checks, turn.last_line)
    for _, group in groupby(reversed(turn.calls), key=_moment):
        if not left:
            break
        calls = list(group)
        failures = [failure for call in calls for failure in failed.get(call, ())]
        for failure in failures:
            _judge(failure, later, wanted, is_mending=first_failed_check < failure.call.line)
            # An agent that was stopped had no chance to look again.
            if was_cancelled and failure.is_minor and not failure.resolution:
                failure.resolution = Resolution("harmless")
        for failure in failures:
            if failure.resolution is None:
                wanted.update(_wants(failure))
        for call in calls:
            left -= call in failed
            if child := children.get(call):
                for made in reversed(child.turn.calls):
                    later.add(made, call)
            if not (child and call in failed):
                later.add(call, call)
        later.good_steps += not failures
    failures = [failure for found in failed.values() for failure in found]
    _spare_proofs_of_removal(failures, turn)
    _spare_proofs_of_stop(failures, turn)
    return failures


def _spare_proofs_of_removal(failures: list[Failure], turn: Turn) -> None:
    """After `rm x`, an `ls x` that finds nothing has the answer that it hoped for."""
    misses = {f.call: f for f in failures if f.cause == "file-not-found" and not f.resolution}
    removed: set[Digest] = set()
    for call in turn.calls if misses else ():
        if not (command := call.command):
            continue
        if call in misses and command.program in LISTERS:
            if removed and command.words - {digest(command.program)} <= removed:
                misses[call].resolution = Resolution("harmless")
        elif call.status == "ok" and command.program in ("rm", "git") and _RM in command.words:
            removed |= command.words
        elif not (call.only_looks or {check.kind for check in call.checks} == {"test"}):
            removed.clear()  # it may have been meant to make the file anew


def _spare_proofs_of_stop(failures: list[Failure], turn: Turn) -> None:
    """Right after a `kill`, a local server is meant not to answer."""
    refused = {f.call: f for f in failures if f.cause == "network-failure" and not f.resolution}
    is_stopped = False
    for call in turn.calls if refused else ():
        if not (command := call.command):
            continue
        if is_stopped and call in refused and ASKS_LOCALLY in command.words:
            if len(command.goals) == 1:
                refused[call].resolution = Resolution("harmless")
        elif _stops_a_server(command) or not call.only_looks:
            is_stopped = _stops_a_server(command) and call.status == "ok"


def _stops_a_server(command: Command) -> bool:
    is_container = command.program == "docker" and not _STOPS.isdisjoint(command.words)
    return is_container or command.program in KILLERS


def _moment(call: Call) -> Hashable:
    """The calls of a step are made blind to each other, but a program makes its own in turn."""
    return call if call.nested else call.step


def _failures(call: Call, turn: Turn, child: Report | None) -> list[Failure]:
    if child:
        passed_on = [finding for finding in child.findings if _concerns_parent(finding, child)]
        if passed_on or child.decision == "cancelled":
            return [Failure(call, f.name, ChildFinding(child.session, f)) for f in passed_on]
    if call.status == "aborted":
        counts = turn.ending is not None and turn.ending.outcome == "failed"
    elif call.status == "overdue":
        counts = turn.ending is not None and turn.ending.outcome != "cancelled"
    elif call.cause == "killed-by-signal" and call.step == turn.step:
        # Stopping a turn kills the command that it is in.
        counts = turn.ending is None or turn.ending.outcome != "cancelled"
    else:
        counts = call.status == "failed"
    return [Failure(call, call.cause)] if counts and call.cause else []


def _concerns_parent(finding: Finding, child: Report) -> bool:
    """A child that was sent to look around misses often. That matters only if it gave up there."""
    last = finding.events[-1]
    if isinstance(last, Call) and last.only_looks and finding.severity == "warning":
        return not any(call.status == "ok" and call.step > last.step for call in child.turn.calls)
    return finding.code not in ("compat_mismatch", "model_retry")


def _judge(failure: Failure, later: Later, wanted: set[Hashable], *, is_mending: bool) -> None:
    attempt = failure.attempt
    resolution = remedy(attempt, failure.cause, later, is_mending=is_mending)
    if resolution and resolution.how != "fixed" and not wanted.isdisjoint(_supplies(attempt)):
        resolution = None
    failure.resolution = resolution
    if resolution is None and attempt.failed:
        failure.passed_in_part = later.passes.of_kind.get(attempt.failed[-1].kind)


def _wants(failure: Failure) -> Iterator[Hashable]:
    yield from (file.name for file in failure.attempt.files)
    if failure.cause == "file-not-found" and (command := failure.attempt.command):
        yield from command.words
    if failure.cause in LACKING:
        yield "install"


def _supplies(call: Call) -> Iterator[Hashable]:
    yield from (file.name for file in call.files)
    if call.command:
        yield call.command.purpose
