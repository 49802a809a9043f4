"""For each sort of failed call, the later deeds that make it good."""

from msgspec import structs

from postmortem_lsp.diagnosis.causes.families import BAD_CALLS, MISSPELT, NOT_ALLOWED
from postmortem_lsp.diagnosis.finding import Resolution
from postmortem_lsp.diagnosis.recovery.commands import of_command
from postmortem_lsp.diagnosis.recovery.later import LISTERS, MODE_CHANGERS, Later, around, fixed
from postmortem_lsp.signals.commands import SKIPS_HOOKS
from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call, Check

# A failed look that this many good steps follow held nothing up.
_STEPS_TO_MOVE_ON = 4


def remedy(call: Call, cause: str, later: Later, *, is_mending: bool) -> Resolution | None:
    """`is_mending` says that a check had failed before the call, so its goal is likely a pass."""
    if cause in BAD_CALLS:
        return _of_bad_call(call, cause, later)
    if cause in ("unknown-tool", "empty-tool-call"):
        return around(later.first("work", *(("saw", file.stem) for file in call.files)))
    if call.failed:
        return _of_check(call, cause, later)
    if call.key is not None and (same := later.first(("same", call.key))):
        return fixed(same)
    if call.only_looks:
        return _of_look(call, cause, later)
    if call.action == "change" or (call.command and call.command.purpose == "change"):
        return _of_change(call, cause, later, is_mending)
    if call.command:
        return of_command(call.command, cause, later)
    return _of_other_tool(call, later)


def _of_bad_call(call: Call, cause: str, later: Later) -> Resolution | None:
    if call.action == "change" and call.files:
        file = call.files[0]
        return fixed(later.first(("accepted", "change", file.name)) or later.changing(file))
    if accepted := later.first(("accepted", call.tool_key)):
        return fixed(accepted)
    return _of_look(call, cause, later) if call.only_looks else around(later.first("change"))


def _of_check(call: Call, cause: str, later: Later) -> Resolution | None:
    passes = [_clearing(check, cause, later) for check in call.failed]
    if all(passes):
        return fixed(passes[-1])
    # A script or a commit that ran a check of its own has passed it once it succeeds.
    done = later.aiming(call.command, "goal") if call.command and not call.checks else None
    if done and not (done.command and SKIPS_HOOKS in done.command.words):
        return fixed(done)
    if cause == "test-failure":
        return None
    # What kept the check from running is gone if it later got as far as a verdict.
    kind = call.failed[-1].kind
    if cause in CHECK_CAUSES:
        return fixed(later.first(("verdict", kind, "test-failure")))
    if cause in (*MISSPELT, "file-not-found", "no-tests-ran"):
        return around(later.first(("ran", kind)))
    return fixed(later.first(*(("verdict", kind, verdict) for verdict in CHECK_CAUSES)))


def _clearing(check: Check, cause: str, later: Later) -> Call | None:
    if passed := later.passes.covering(check):
        return passed
    if (check.kind, cause) == ("lint", "build-failure"):
        # The linter got no further than compiling.
        return later.passes.covering(structs.replace(check, kind="build"))
    # A formatter that has rewritten the files has nothing left to object to.
    return later.first(("formatted", check.program)) if check.formats else None


def _of_look(call: Call, cause: str, later: Later) -> Resolution | None:
    command = call.command
    if cause in NOT_ALLOWED and not (command and command.program in LISTERS):
        sights = [("opened", file.name) for file in call.files]
    else:
        sights = [("saw", file.stem) for file in call.files]
    if seen := later.first(*sights):
        return fixed(seen)
    # The same program on another file is another goal.
    is_about_a_file = cause == "file-not-found" or (cause in NOT_ALLOWED and call.files)
    goals = command.goals if command and not is_about_a_file else ()
    other_way = later.first(*(("goal", goal) for goal in goals))
    if call.action in ("search", "web"):
        other_way = later.first(("action", call.action))
    if cause not in NOT_ALLOWED:
        other_way = other_way or later.first("search-then-read")
    if other_way:
        return around(other_way)
    if went_on := later.first("change", "pass"):
        return Resolution("harmless", went_on)
    return Resolution("harmless") if later.good_steps >= _STEPS_TO_MOVE_ON else None


def _of_change(call: Call, cause: str, later: Later, is_mending: bool) -> Resolution | None:
    changes = [later.changing(file) for file in call.files]
    if changes and all(changes):
        return fixed(changes[-1])
    if call.command and (not call.files or call.command.program in MODE_CHANGERS):
        return fixed(later.aiming(call.command, "goal"))
    # An edit that later got as far as the file's text was no longer refused.
    searched = later.first(*(("searched", file.name) for file in call.files))
    if searched and cause in ("edit-without-read", "edit-stale", *NOT_ALLOWED):
        return fixed(searched)
    may_be_wrong_file = cause in ("edit-no-match", "file-not-found")
    elsewhere = (
        later.first(("replaced", call.payload)) if call.payload and may_be_wrong_file else None
    )
    if cause in (*NOT_ALLOWED, "file-not-found"):
        elsewhere = elsewhere or later.first(*(("changed", file.name) for file in call.files))
    if elsewhere:
        return around(elsewhere)
    # Checks that passed all along say nothing of a change that was never made.
    is_dispensable = cause == "file-not-found" or (is_mending and cause not in NOT_ALLOWED)
    if is_dispensable and later.first("change") and (passed := later.first("pass")):
        return Resolution("harmless", passed)
    return None


def _of_other_tool(call: Call, later: Later) -> Resolution | None:
    if call.action == "delegate":
        return around(later.first(("finished", call.child), "delegated", "own-work"))
    if again := later.first(("tool", call.tool_key)):
        return fixed(again)
    if call.action in ("note", "poll") and (went_on := later.first("work", "read")):
        return Resolution("harmless", went_on)
    return None
