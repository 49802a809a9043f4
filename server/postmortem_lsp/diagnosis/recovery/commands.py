"""The later deeds that make good a failed command that is no check, look or change."""

from functools import cache

from postmortem_lsp.diagnosis.causes.families import IN_WANT, MISSPELT, NOT_ALLOWED
from postmortem_lsp.diagnosis.finding import Resolution
from postmortem_lsp.diagnosis.recovery.later import Later, around, fixed
from postmortem_lsp.signals.commands import ASKS_LOCALLY, RUNS_SCRATCH, command_of
from postmortem_lsp.trace import Call, Command, Digest

# Another spelling of the command can get round these.
_AVOIDABLE = (*MISSPELT, *IN_WANT, "permission-denied")
# With these the fault may lie in an argument, so the same program can get round them.
_IN_THE_ARGUMENTS = ("command-syntax", "file-not-found")


def of_command(command: Command, cause: str, later: Later) -> Resolution | None:
    if done := later.aiming(command, "goal") or _got_further(command, cause, later):
        return fixed(done)
    if cause == "git-conflict" and (concluded := _end_of_merge(command, later)):
        return fixed(concluded)
    if cause == "nonzero-exit" and (pushed := _push_after_red_ci(command, later)):
        return around(pushed)
    if cause == "port-in-use" and (on_another := later.first("launch")):
        return around(on_another)
    is_server_down = cause == "network-failure" and ASKS_LOCALLY in command.words
    if is_server_down and (answered := later.first(ASKS_LOCALLY)):
        return around(answered)
    # A job has no time limit. Any other obstacle is gone only once the job has been of use.
    deed = "launched" if cause == "timeout" else "served"
    if launched := later.aiming(command, deed):
        return around(launched)
    return around(_respelt(command, cause, later)) or _of_means(command, cause, later)


def _got_further(command: Command, cause: str, later: Later) -> Call | None:
    """A later try failed too, but only after it had passed this obstacle."""
    if cause in MISSPELT:
        return later.aiming(command, "started")
    return later.aiming(command, "under-way") if cause in (*IN_WANT, *NOT_ALLOWED) else None


def _end_of_merge(command: Command, later: Later) -> Call | None:
    merges = _git_goals("merge", "pull", "rebase", "cherry-pick", "revert", "stash")
    if set(command.goals).isdisjoint(merges):
        return None
    return later.first(*(("goal", goal) for goal in _git_goals("commit", "merge", "rebase")))


def _push_after_red_ci(command: Command, later: Later) -> Call | None:
    """CI's verdict was on a commit that has since been mended, checked and replaced."""
    if command.program != "gh" or command.goals != command_of("gh pr checks").goals:
        return None
    is_mended = later.first("change") and later.first("pass")
    return later.first(*(("goal", goal) for goal in _git_goals("push"))) if is_mended else None


@cache
def _git_goals(*subcommands: str) -> list[Digest]:
    return [goal for name in subcommands for goal in command_of(f"git {name}").goals]


def _respelt(command: Command, cause: str, later: Later) -> Call | None:
    """A command soon after that has most of the same words."""
    for other, call in later.commands if cause in _AVOIDABLE else ():
        is_same_program = command.program is not None and other.program == command.program
        is_alike = 2 * len(other.words & command.words) >= len(other.words | command.words)
        is_other_job = is_same_program and not other.words >= command.words
        if is_alike and (cause in _IN_THE_ARGUMENTS or not is_other_job):
            return call
    return None


def _of_means(command: Command, cause: str, later: Later) -> Resolution | None:
    """A throwaway script, a download and an install are only means to some other end."""
    went_on = None
    if command.purpose == "inline" and cause not in NOT_ALLOWED:
        went_on = later.first("pass", "change", ("purpose", "inline"), ("purpose", "run"))
    elif command.purpose == "install":
        went_on = later.first("pass", "ran-project")
        # Another package may stand in for one that is at fault, but not for one out of reach.
        if cause not in ("network-failure", "disk-full", *NOT_ALLOWED):
            went_on = went_on or later.first(("purpose", "install"))
    elif command.program in ("curl", "wget"):
        went_on = later.first(*(("written", word) for word in command.words))
    elif cause == "program-crashed" and later.first("pass"):
        went_on = later.first(*(("removed", word) for word in command.words))
    if not went_on and RUNS_SCRATCH in command.words and cause not in NOT_ALLOWED:
        # With no change since, tests that pass say nothing of what the script showed.
        went_on = later.first(RUNS_SCRATCH) or (later.first("change") and later.first("pass"))
    return Resolution("harmless", went_on) if went_on else None
