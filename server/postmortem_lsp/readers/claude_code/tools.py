"""What one Claude Code call asks for, and what its error says. Errors have no codes, only words."""

from typing import Any

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.claude_code import names
from postmortem_lsp.readers.claude_code.prompts import INTERRUPTED
from postmortem_lsp.readers.claude_code.rows import Block
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.signals import outputs
from postmortem_lsp.signals.digests import digest, shareable_id
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import UNKNOWN_TOOL, Call

# The user said no, or a call was dropped for another's sake. Neither is a fault of the call.
_DECLINED = (
    "The user doesn't want to ",
    "The agent proposed a plan that was rejected",
    "Permission for this tool use was denied. The tool use was rejected",
    "User rejected ",
    "Cancelled: parallel tool call",
    "Sibling tool call errored",
    "Error: Streaming fallback",
)
_INTERRUPTED = (INTERRUPTED, "Interrupted by user")
_STOP = "STOP what you are doing and wait for the user"

# Each is matched at the start of an error, because what follows can quote a file or a command.
_NOT_RUN = {
    "invalid-args": r"InputValidationError|Blocked: ",
    "unknown-tool": r"(?:Error: )?No such tool available",
    "hook-denied": (
        r"(?:Error: )?(?:PreToolUse:\S+ hook |Hook \S+ denied|Blocked by hook"
        r"|\S+ operation blocked by hook|Execution stopped by \w+ hook|Permission denied by hook)"
    ),
    "approval-unavailable": (
        r"Claude requested permissions? to|This (?:\w+ )?command (?:requires|contains|uses) "
        r"|Permission for this tool use was denied[.:] [Ii]t requires|Command contains "
        r"|Permission to use (?s:.*)(?:don't ask mode|auto-denied|prompts unavailable)"
        r"|.* so auto mode cannot determine|Auto mode could not evaluate"
    ),
    "approval-rejected": (
        r"Permission (?:to (?:use|read|edit) (?s:.*)denied|for this (?:action|tool use) )"
        r"|File is in a directory that is denied"
    ),
    "sandbox-denied": r"[^\n]* was blocked\. For security, Claude Code may only",
    "runtime-killed": r"\[Tool result missing due to internal error",
}
_OF_BUILT_IN_TOOLS = {
    "edit-no-match": r"String (?:to replace )?not found in file",
    "edit-ambiguous": r"Found \d+ matches of the string to replace",
    "edit-stale": r"File (?:content )?has (?:been (?:unexpectedly )?modified|changed)",
    "edit-without-read": r"File has not been read yet",
    "file-not-found": r"(?:File|Path|Directory|Notebook file) does not exist|ENOENT",
    "permission-denied": r"EACCES|EPERM",
    "disk-full": r"ENOSPC",
    "timeout": r"Ripgrep search timed out|timeout of \d+ms exceeded",
    "network-failure": r"Request failed with status code|Unable to verify if domain",
    "web-provider-failed": r"API Error|Web search error",
    "invalid-args": (
        r"No changes to make|File content \([^)]*\) exceeds maximum|EISDIR|Path is not a "
        r"|Cannot create new file|This tool cannot read binary|File is a Jupyter|Invalid "
        r"|Agent type .* not found|Unknown (?:skill|slash command)|No (?:task|shell) found"
        r"|Missing required parameter"
    ),
}
_HEAD = 2000


def describe(call: Call, block: Block, directory: str | None) -> dict[str, Any]:
    """Fill in what `call` asks for, and return its arguments."""
    name = block.name
    arguments = block.input if isinstance(block.input, dict) else {}
    call.id = shareable_id(block.id, names.CALL_ID)
    call.tool, call.tool_key = names.public_tool(name), digest(name)
    call.action = action = names.ACTIONS.get(name, "other")
    if action == "shell" and (line := string_at(arguments, "command")):
        facts.describe_shell(call, line, directory)
        return arguments
    path = string_at(arguments, "file_path", "notebook_path", "path")
    facts.describe_tool(call, arguments, (path,) if path else ())
    if action == "change":
        edits = arguments.get("edits")
        first = edits[0] if edits and isinstance(edits, list) else arguments
        call.payload = _payload(string_at(first, "old_string"))
    elif action == "delegate":
        call.payload = _payload(string_at(arguments, "prompt"))
    return arguments


def _payload(text: str) -> int | None:
    return digest(text.strip()) if text else None


def unwrapped(error: str) -> str:
    return error.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")


def stops_the_turn(error: str) -> bool:
    """Whether the user pressed Escape, or refused a call without saying what to do instead."""
    return error.startswith(_INTERRUPTED) or (error.startswith(_DECLINED) and _STOP in error)


def judge_refusal(call: Call, error: str) -> bool:
    """Record an error that is not the tool's own, and say whether this is one."""
    if error.startswith(_DECLINED):
        call.status = "no"
    elif error.startswith(_INTERRUPTED):
        call.status = "aborted"
    elif cause := _cause_in(error, _NOT_RUN):
        fail(call, cause)
        if cause == "unknown-tool":
            call.cause = "empty-tool-call" if call.tool == UNKNOWN_TOOL else cause
            call.tool = UNKNOWN_TOOL
    return call.status != "pending"


def judge_error(call: Call, error: str) -> None:
    cause = None
    if call.action != "other":
        cause = _cause_in(error, _OF_BUILT_IN_TOOLS) or outputs.failure_cause(error, None, None)
    if call.action == "delegate" and cause != "invalid-args":
        cause, call.ends_child = "subagent-failed", True
    fail(call, cause or "tool-failed")


def fail(call: Call, cause: str) -> None:
    call.status, call.cause = "failed", cause
    call.failed = call.checks


def _cause_in(error: str, patterns: dict[str, str]) -> str | None:
    return next(
        (cause for cause, start in patterns.items() if compiled(start).match(error, 0, _HEAD)), None
    )
