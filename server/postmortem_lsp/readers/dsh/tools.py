"""What one DSH call asks for, and what its result says."""

from typing import Any

from postmortem_lsp.logs.rows import as_object
from postmortem_lsp.readers import facts
from postmortem_lsp.readers.dsh import names
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.signals import outputs
from postmortem_lsp.signals.digests import digest
from postmortem_lsp.trace import UNKNOWN_TOOL, Call

# Arguments that built-in tools only show to people. Another tool's may be its real input.
_LABELS = frozenset(("description", "justification"))
# Refusals come with no code, nor do nested calls before v4: DSH's own sentences tell them apart.
_UNCODED = {
    "no sandbox backend is usable": "sandbox-unavailable",
    "[sandbox: file access denied": "sandbox-denied",
    "not strictly wider": "needless-escalation",
    "the user rejected": "approval-rejected",
    "no approval channel": "approval-unavailable",
    "subagent run failed": "subagent-failed",
    "tool call aborted": "call-aborted",
    "Error: invalid arguments": "invalid-args",
    "Error: unknown tool": "unknown-tool",
    "Error: old_string was not found": "edit-no-match",
    "Error: old_string matched": "edit-ambiguous",
    '": not found': "file-not-found",
    '": file changed since it was read': "edit-stale",
    '": file has not been read': "edit-without-read",
    "Error: edit requires reading": "edit-without-read",
}
_QUESTIONS = ("ask_user_question", "exit_plan_mode")


def arguments_in(raw: object) -> dict[str, Any] | None:
    """A call's arguments are the model's raw string, and a nested call's are an object."""
    if isinstance(raw, str):
        return as_object(raw)
    return raw if isinstance(raw, dict) else None


def describe(call: Call, name: str, raw: object) -> dict[str, Any]:
    """Fill in what `call` asks for, and return its arguments."""
    arguments = arguments_in(raw)
    call.tool, call.tool_key = names.public_tool(name), digest(name)
    call.action = names.ACTIONS.get(name, "other")
    if arguments is None:
        if raw and isinstance(raw, str):
            call.key, call.cause = digest((name, raw)), "invalid-tool-json"
        return {}
    line = string_at(arguments, "command")
    if line and (call.action == "shell" or not name):
        call.action = "shell"
        facts.describe_shell(call, line, string_at(arguments, "workdir") or None)
        return arguments
    if name == "str_replace_editor" and line == "view":
        call.action = "read"
    path, meant = string_at(arguments, "file_path", "path"), arguments
    if name in names.ACTIONS and not _LABELS.isdisjoint(arguments):
        meant = {key: value for key, value in arguments.items() if key not in _LABELS}
    facts.describe_tool(call, meant, [path] if path else [])
    has_payload = call.action in ("change", "delegate")
    if has_payload and (payload := string_at(arguments, "prompt", "old_string", "old_str")):
        call.payload = digest(payload.strip())
    return arguments


def judge_error(call: Call, text: str, code: str | None, refusal: str | None) -> None:
    """Record a result that DSH flagged. `refusal` is a hook's or an approval's, if one came."""
    call.error_code = code if code in names.TOOL_CAUSES else None
    cause = names.TOOL_CAUSES.get(code or "") or refusal or _cause_in(text[:400], call)
    if cause == "invalid-args" and call.cause == "invalid-tool-json":
        cause = call.cause
    elif cause == "unknown-tool":
        cause = "empty-tool-call" if call.tool == UNKNOWN_TOOL else cause
        call.tool = UNKNOWN_TOOL
    elif cause is None:
        cause = outputs.failure_cause(text, None, None) if call.action != "other" else None
    call.status, call.cause = "failed", cause or "tool-failed"
    call.failed = call.checks
    if cause == "call-aborted":
        call.status = "aborted"
    elif call.tool in _QUESTIONS and cause in (None, "approval-rejected"):
        call.status, call.cause = "no", None


def _cause_in(text: str, call: Call) -> str | None:
    cause = next((cause for sentence, cause in _UNCODED.items() if sentence in text), None)
    # Any plugin can say that something was not found.
    return None if cause == "file-not-found" and not call.files else cause
