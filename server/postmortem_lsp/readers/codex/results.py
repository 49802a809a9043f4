"""What the text that Codex hands back to the model says. The log keeps no success flag."""

import re

from msgspec import Struct

from postmortem_lsp.logs.rows import as_object
from postmortem_lsp.readers.codex import rows
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.signals import outputs
from postmortem_lsp.signals.signatures import compiled

_HEADER = re.compile(
    r"(?:Command: .*?\n(?=Chunk ID: |Wall time: )|(?=Chunk ID: |Exit code: |Wall time: ))"
    r"(?>(?:Exit code:|Process exited with code) (-?\d{1,10})\r?\n"
    r"|Process running with session ID (\d{1,20})\r?\n"
    r"|[A-Z][^\n]{1,200}+\n){1,10}?Output:\r?\n?",
    re.DOTALL,
)
# How each message starts that Codex gives in place of a tool's output.
_REFUSAL = (
    r"(?:Wall time:? [\d.]+ seconds\n)?(?:command )?aborted(?: by user|$)"
    r"|unsupported (?:custom tool )?call|failed to parse |apply_patch verification failed"
    r"|(?:exec command |patch )?rejected|approval (?:policy|request)|execution error"
    r"|(?:exec_command|write_stdin|unified exec|collab \w+|tool call) (?:failed|error)"
    r"|failed in sandbox|sandbox error|(?:Command|Tool call) blocked by|This action was rejected"
    r"|user (?:rejected|cancelled)|MCP tool call |unable to |failed to |err: |error: "
    r"|`[^\n]{1,2000}` rejected: |invalid agent id|agent with id"
    r"|\w+ (?:is unavailable|was cancelled)"
)
_CAUSES = {
    "aborted by user": "call-aborted",
    "was cancelled before": "call-aborted",
    "unsupported call": "unknown-tool",
    "unsupported custom tool call": "unknown-tool",
    "failed to parse function arguments": "invalid-args",
    "invalid agent id": "invalid-args",
    "blocked by PreToolUse hook": "hook-denied",
    "rejected by user approval settings": "sandbox-denied",
    "rejected by user": "approval-rejected",
    "user rejected": "approval-rejected",
    "user cancelled": "approval-rejected",
    "was rejected due to": "approval-rejected",
    "` rejected: ": "approval-rejected",
    "approval policy is Never": "approval-unavailable",
    "approval policy is never": "approval-unavailable",
    # Under the other policies Codex asks the user by itself, and refuses only the request to.
    "approval policy is": "invalid-args",
    "approval request failed": "approval-unavailable",
    "Unknown process id": "invalid-args",
    "stdin is closed": "invalid-args",
    "LandlockSandboxExecutableNotProvided": "sandbox-unavailable",
    "LandlockRestrict": "sandbox-unavailable",
    "windows sandbox: ": "sandbox-unavailable",
    "Sandbox(Denied": "sandbox-denied",
    "SandboxDenied": "sandbox-denied",
    "Sandbox(Timeout": "timeout",
    "Sandbox(Signal": "killed-by-signal",
    "timed out": "timeout",
    "(os error 2)": "file-not-found",
    "kind: NotFound": "file-not-found",
}


class Run(Struct, gc=False):
    """A command's output, apart from what Codex wrapped it in."""

    output: str
    exit_code: int | None = None
    # The session in which it is still running.
    session: str | None = None


def run_in(text: str) -> Run | None:
    if text.startswith("{"):
        return _run_in_json(text)
    header = _HEADER.match(text)
    if header is None:
        return None
    output, (code, session) = text[header.end() :], header.groups()
    if code is not None:
        return Run(output, int(code))
    if session is not None:
        return Run(output, None, session)
    # A patch that was sent as a command has the patch tool's answer inside the command's.
    is_wrapped = output.startswith(("{", "Exit code: "))
    return (run_in(output) if is_wrapped else None) or Run(output)


def _run_in_json(text: str) -> Run | None:
    fields = as_object(text) or {}
    output, metadata = fields.get("output"), fields.get("metadata")
    code = (metadata if isinstance(metadata, dict) else fields).get("exit_code")
    session = fields.get("session_id")
    if isinstance(output, str) and type(code) is int:
        return Run(output, code)
    if isinstance(output, str) and isinstance(session, int | str):
        return Run(output, None, str(session))
    return None


def is_refusal(text: str) -> bool:
    return compiled(_REFUSAL).match(text) is not None


def refusal_cause(text: str) -> str:
    if text.strip() == "aborted":
        return "call-aborted"
    # The command is quoted in some of them, and its words say nothing of the cause.
    start = compiled(r"(?s)^(\w+ failed for )`.*?`: ").sub(r"\1", text)[:2500]
    cause = next((cause for words, cause in _CAUSES.items() if words in start), None)
    return cause or outputs.failure_cause(text, None, None) or "tool-failed"


def mcp_outcome(row: rows.McpEnd | rows.McpItem) -> tuple[bool, str]:
    """Whether an MCP call failed, and its text."""
    result = row.result if isinstance(row.result, dict) else {}
    error = string_at(result, "Err")
    if isinstance(row, rows.McpItem):
        error = string_at(row.error, "message")
    elif isinstance(result.get("Ok"), dict):
        result = result["Ok"]
    content = result.get("content")
    parts = content if isinstance(content, list) else []
    is_flagged = isinstance(row, rows.McpItem) and row.status == "failed"
    text = error or "\n".join(string_at(part, "text") for part in parts)
    return bool(error or is_flagged or result.get("isError")), text
