"""Causes that several rules treat alike."""

# The call was turned down before its tool ran.
BAD_CALLS = ("invalid-args", "invalid-tool-json")
REFUSALS = ("approval-rejected", "approval-unavailable", "hook-denied", "needless-escalation")
DENIALS = ("permission-denied", "sandbox-denied")
NOT_ALLOWED = (*REFUSALS, *DENIALS, "sandbox-unavailable")
# Something that an install would have brought is not there.
LACKING = ("missing-dependency", "command-not-found")
# The command stopped for want of something, before its own work was done.
IN_WANT = ("missing-dependency", "file-not-found")
# The command never got as far as its own work.
MISSPELT = ("command-not-found", "command-syntax")
