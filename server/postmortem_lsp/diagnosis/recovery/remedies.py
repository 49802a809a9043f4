"""For each sort of failed call, the later deeds that make it good."""

from postmortem_lsp.diagnosis.causes.families import BAD_CALLS, MISSPELT, NOT_ALLOWED
from postmortem_lsp.diagnosis.finding import Resolution
from postmortem_lsp.diagnosis.recovery.later import Later
from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call, Command

# Another spelling of the command can get round these.
_AVOIDABLE = (*MISSPELT, "file-not-found", "missing-dependency", "permission-denied")
# A failed look that this many good steps follow held nothing up.
_STEPS_TO_MOVE_ON = 4


def remedy(call: Call, cause: str, later: Later) -> Resolution | None:
    if cause in BAD_CALLS:
        return _of_bad_call(call, cause, later)
    if cause in ("unknown-tool", "empty-tool-call"):
        return _around(later.first("work"))
    if call.failed:
        return _of_check(call, cause, later)
    if call.key is not None and (same := later.first(("same", call.key))):
        return _fixed(same)
    if call.only_looks:
        return _of_look(call, cause, later)
    if call.action == "change" or (call.command and call.command.purpose == "change"):
        return _of_change(call, cause, later)
    if call.command:
        return _of_command(call.command, cause, later)
    return _of_other_tool(call, later)


def _of_bad_call(call: Call, cause: str, later: Later) -> Resolution | None:
    if accepted := later.first(("accepted", call.tool_key)):
        return _fixed(accepted)
    return _of_look(call, cause, later) if call.only_looks else _around(later.first("change"))


def _of_check(call: Call, cause: str, later: Later) -> Resolution | None:
    passes = [later.passes.covering(check) for check in call.failed]
    if all(passes):
        return _fixed(passes[-1])
    if cause == "test-failure":
        return None
    # What kept the check from running is gone if it later got as far as a verdict.
    kind = call.failed[-1].kind
    if cause in CHECK_CAUSES:
        return _fixed(later.first(("verdict", kind, "test-failure")))
    if cause in (*MISSPELT, "file-not-found"):
        return _around(later.first(("ran", kind)))
    return _fixed(later.first(*(("verdict", kind, verdict) for verdict in CHECK_CAUSES)))


def _of_look(call: Call, cause: str, later: Later) -> Resolution | None:
    if seen := later.first(*(("saw", file.stem) for file in call.files)):
        return _fixed(seen)
    goals = call.command.goals if call.command and cause != "file-not-found" else ()
    other_way = later.first(*(("goal", goal) for goal in goals))
    if call.action in ("search", "web"):
        other_way = later.first(("action", call.action))
    if cause not in NOT_ALLOWED:
        other_way = other_way or later.first("search-then-read")
    if other_way:
        return _around(other_way)
    if went_on := later.first("change", "pass"):
        return Resolution("harmless", went_on)
    return Resolution("harmless") if later.good_steps >= _STEPS_TO_MOVE_ON else None


def _of_change(call: Call, cause: str, later: Later) -> Resolution | None:
    changes = [later.changing(file) for file in call.files]
    if changes and all(changes):
        return _fixed(changes[-1])
    if call.command and not call.files:
        return _fixed(later.first(*(("goal", goal) for goal in call.command.goals[-1:])))
    elsewhere = later.first(("replaced", call.payload)) if call.payload else None
    if cause in (*NOT_ALLOWED, "file-not-found"):
        elsewhere = elsewhere or later.first(*(("changed", file.name) for file in call.files))
    if elsewhere:
        return _around(elsewhere)
    if cause not in NOT_ALLOWED and later.first("change") and (passed := later.first("pass")):
        return Resolution("harmless", passed)
    return None


def _of_command(command: Command, cause: str, later: Later) -> Resolution | None:
    aims = command.goals[-1:]
    if done := later.first(*(("goal", goal) for goal in aims)):
        return _fixed(done)
    if cause in MISSPELT and (started := later.first(*(("started", goal) for goal in aims))):
        return _fixed(started)
    if cause == "timeout" and (launched := later.first(*(("launched", goal) for goal in aims))):
        return _around(launched)
    if cause in _AVOIDABLE:
        for words, call in later.commands:
            if 2 * len(words & command.words) >= len(words | command.words):
                return _around(call)
    # A throwaway script and an install are only means to some other end.
    if command.purpose == "inline" and cause not in NOT_ALLOWED:
        went_on = later.first("pass", "change", ("purpose", "inline"), ("purpose", "run"))
    elif command.purpose == "install":
        went_on = later.first("pass", ("purpose", "run"), ("purpose", "install"))
    else:
        return None
    return Resolution("harmless", went_on) if went_on else None


def _of_other_tool(call: Call, later: Later) -> Resolution | None:
    if call.action == "delegate":
        return _around(later.first("delegated", "change", "pass"))
    if again := later.first(("tool", call.tool_key)):
        return _fixed(again)
    if call.action in ("note", "poll") and (went_on := later.first("work", "read")):
        return Resolution("harmless", went_on)
    return None


def _fixed(by: Call | None) -> Resolution | None:
    return Resolution("fixed", by) if by else None


def _around(by: Call | None) -> Resolution | None:
    return Resolution("worked-around", by) if by else None
