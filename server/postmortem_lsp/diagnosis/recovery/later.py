"""What the later steps of a turn achieved. It is filled from the turn's end backwards."""

from collections import deque
from collections.abc import Hashable, Iterator

from postmortem_lsp.diagnosis.causes.families import BAD_CALLS, IN_WANT, MISSPELT, NOT_ALLOWED
from postmortem_lsp.diagnosis.finding import Resolution
from postmortem_lsp.diagnosis.recovery.coverage import Passes
from postmortem_lsp.signals.commands import ASKS_LOCALLY, RUNS_SCRATCH
from postmortem_lsp.signals.programs import KILLERS
from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call, Command, File

_NOT_STARTED = (*BAD_CALLS, *NOT_ALLOWED, *MISSPELT, "runtime-killed", "call-aborted")
_SEARCHERS = ("ls", "dir", "find", "fd", "tree", "grep", "rg", "get-childitem", "git")
# These tell of a file, or change who may use it, and leave its content alone.
LISTERS = ("ls", "dir", "stat", "file", "find", "test", "get-childitem", "get-item")
MODE_CHANGERS = ("chmod", "chown")
_REMOVERS = ("rm", "remove-item")
# That these work does not show that the project does.
_ERRANDS = ("git", "gh", "curl", "wget", "ssh", "tar", "unzip", *KILLERS)
_NEARBY_COMMANDS = 8


class Later:
    def __init__(self) -> None:
        self._nearest: dict[Hashable, Call] = {}
        self.passes = Passes()
        self.commands: deque[tuple[Command, Call]] = deque(maxlen=_NEARBY_COMMANDS)
        self.good_steps = 0

    def first(self, *deeds: Hashable) -> Call | None:
        """The nearest call that did the first of these deeds that was done at all."""
        return next((self._nearest[deed] for deed in deeds if deed in self._nearest), None)

    def aiming(self, command: Command, deed: str) -> Call | None:
        """The nearest call that did this deed with the command's own aim."""
        return self.first(*((deed, goal) for goal in command.goals[-1:]))

    def changing(self, file: File) -> Call | None:
        if file.folder is None:
            return self.first(("changed", file.name))
        return self.first(("changed", file.name, file.folder), ("changed", file.name, None))

    def add(self, call: Call, credited: Call) -> None:
        """`credited` is the call itself, or the call that had a subagent make it."""
        for check in call.passed:
            self.passes.add(check, credited)
            self._nearest["pass"] = self._nearest["ran", check.kind] = credited
        deeds = self._deeds(call) if call.status in ("ok", "no") else self._attempts(call)
        self._nearest.update(dict.fromkeys(deeds, credited))
        if call is credited and (call.passed or call.changes_files):
            self._nearest["own-work"] = call
        if call.status == "ok" and call.command and not call.only_looks:
            self.commands.appendleft((call.command, credited))

    def _deeds(self, call: Call) -> Iterator[Hashable]:
        yield from _acceptance(call)
        yield "same", call.key
        if call.status == "no" and not call.only_looks:
            return
        yield "tool", call.tool_key
        yield "action", call.action
        if call.command:
            yield "purpose", call.command.purpose
            yield from (("goal", goal) for goal in call.command.goals)
            yield from (("ran", check.kind) for check in call.command.checks)
            yield from (("formatted", program) for program in call.command.formatters)
            yield from call.command.words & {ASKS_LOCALLY, RUNS_SCRATCH}
            if call.command.purpose == "run" and call.command.program not in _ERRANDS:
                yield "ran-project"
        if call.ends_child:
            yield "finished", call.origins[0] if call.origins else call.child or call
            # A notice or a poll may tell of a sibling that was at work all along.
            if call.key is not None and not call.origins:
                yield "delegated"
        if call.action not in ("read", "note", "poll"):
            yield "work"
        if call.status == "ok":
            yield from self._deeds_on_files(call)

    def _deeds_on_files(self, call: Call) -> Iterator[Hashable]:
        command = call.command
        changed = command.writes if command else call.files if call.action == "change" else ()
        program = command.program if command else None
        if program in MODE_CHANGERS:
            return
        if changed or call.action == "change":
            yield "change"
            yield "replaced", call.payload
        for file in changed:
            yield "removed" if program in _REMOVERS else "written", file.name
            yield "changed", file.name
            yield "changed", file.name, file.folder
        yield from (("saw", file.stem) for file in call.files)
        if program not in LISTERS:
            yield from (("opened", file.name) for file in call.files)
        searches = call.action == "search" or program in _SEARCHERS
        if searches and call.only_looks:
            if self.first("read"):
                yield "search-then-read"
        elif call.only_looks and call.files:
            yield "read"

    def _attempts(self, call: Call) -> Iterator[Hashable]:
        """Even a call that failed, or is still running, shows that earlier obstacles are gone."""
        if call.status in ("background", "relayed"):
            yield "accepted", call.tool_key
            if self.first(("finished", call), ("finished", call.child)):
                yield "delegated"
        if call.status == "background" and call.command:
            yield "launch"
            yield from (("launched", goal) for goal in call.command.goals)
            if self.first(("purpose", "run"), "pass", ("action", "web")):
                yield from (("served", goal) for goal in call.command.goals)
        if call.status == "failed" and call.cause not in BAD_CALLS:
            yield from _headway(call)


def fixed(by: Call | None) -> Resolution | None:
    return Resolution("fixed", by) if by else None


def around(by: Call | None) -> Resolution | None:
    return Resolution("worked-around", by) if by else None


def _acceptance(call: Call) -> Iterator[Hashable]:
    yield "accepted", call.tool_key
    yield from (("accepted", call.action, file.name) for file in call.files)


def _headway(call: Call) -> Iterator[Hashable]:
    """How far a call got before it failed."""
    yield from _acceptance(call)
    if call.cause in CHECK_CAUSES:
        yield "ran", CHECK_CAUSES[call.cause]
        yield from (("verdict", check.kind, call.cause) for check in call.failed)
    if call.cause in ("edit-no-match", "edit-ambiguous"):
        yield from (("searched", file.name) for file in call.files)
    if call.command and call.cause not in _NOT_STARTED:
        for goal in call.command.goals[-1:]:
            yield "started", goal
            if call.cause not in IN_WANT:
                yield "under-way", goal
