"""Causes that several rules treat alike."""

# The call was turned down before its tool ran.
BAD_CALLS = ("invalid-args", "invalid-tool-json")
REFUSALS = ("approval-rejected", "approval-unavailable", "hook-denied", "needless-escalation")
DENIALS = ("permission-denied", "sandbox-denied")
NOT_ALLOWED = (*REFUSALS, *DENIALS, "sandbox-unavailable")
# The command never got as far as its own work.
MISSPELT = ("command-not-found", "command-syntax")
