"""What one Codex call asks for."""

import shlex
from typing import Any

import msgspec
from msgspec import Struct

from postmortem_lsp.logs.rows import as_object
from postmortem_lsp.readers import facts
from postmortem_lsp.readers.codex import names, patches, rows
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.signals.digests import digest
from postmortem_lsp.trace import Call

# Arguments that built-in tools only show to people, or that only bound how long they wait.
_LABELS = ("justification", "explanation", "yield_time_ms", "max_output_tokens", "timeout_ms")
_SHELLS = ("bash", "zsh", "sh", "dash", "fish", "pwsh", "powershell", "cmd")
_SCRIPT_FLAGS = ("-lc", "-c", "-command", "/c")
_MODEL_CALLS = (rows.FunctionCall, rows.CustomCall)


class Request(Struct, gc=False):
    name: str
    arguments: dict[str, Any] = {}
    # The input of a tool that takes free text, or arguments that are not JSON.
    text: str = ""
    is_malformed: bool = False

    @classmethod
    def of(cls, row: rows.Payload) -> "Request":
        if isinstance(row, _MODEL_CALLS):
            name, raw = names.full_name(row.name, row.namespace), row.arguments
            if not isinstance(raw, str):
                return cls(name, _object(raw))
            if isinstance(row, rows.CustomCall):
                return cls(name, text=raw)
            arguments = as_object(raw)
            return cls(name, {}, raw, bool(raw)) if arguments is None else cls(name, arguments)
        return cls._of_other(row)

    @classmethod
    def _of_other(cls, row: rows.Payload) -> "Request":
        match row:
            case rows.LocalShellCall():
                return cls("local_shell", row.action)
            case rows.WebSearch():
                return cls("web_search", _object(row.action))
            case rows.ToolSearch():
                return cls("tool_search", _object(row.arguments))
            case rows.ImageGeneration():
                return cls("image_generation")
            case rows.CommandEnd():
                return cls("exec_command", {"command": row.command})
            case rows.PatchEnd():
                return cls("apply_patch", text=patches.outline(row.changes))
            case rows.McpItem():
                return cls(f"mcp__{row.server}__{row.tool}", _object(row.arguments))
            case rows.McpEnd():
                asked = _object(row.invocation)
                name = f"mcp__{string_at(asked, 'server')}__{string_at(asked, 'tool')}"
                return cls(name, _object(asked.get("arguments")))
        return cls("")

    def command_line(self) -> str:
        """As the model would have typed it, without the shell that Codex wraps it in."""
        arguments = self.arguments
        command = arguments.get("cmd") or arguments.get("command") or arguments.get("input")
        if isinstance(command, str):
            return command
        if not isinstance(command, list) or not all(isinstance(word, str) for word in command):
            return ""
        if len(command) > 2 and command[-2].lower() in _SCRIPT_FLAGS:
            program = command[0].replace("\\", "/").rpartition("/")[2].lower()
            if program.removesuffix(".exe") in _SHELLS:
                return str(command[-1])
        return shlex.join(command)

    def patch(self) -> str:
        """The patch that it applies and does nothing besides, through the tool or the shell."""
        if self.name == "apply_patch":
            return self.text or string_at(self.arguments, "input", "patch")
        is_shell = names.ACTIONS.get(self.name) == "shell"
        return patches.patch_in(self.command_line()) if is_shell else ""

    def is_escalated(self) -> bool:
        return bool(
            self.arguments.get("sandbox_permissions") == "require_escalated"
            or self.arguments.get("with_escalated_permissions")
            or "require_escalated" in self.text
        )


def describe(call: Call, request: Request) -> None:
    name, arguments = request.name, request.arguments
    action = names.ACTIONS.get(name, "other")
    line = request.command_line() if action == "shell" else ""
    patch = patches.patch_in(line) if line else request.patch()
    if patch:
        name, action = "apply_patch", "change"
    call.tool, call.tool_key, call.action = names.public_tool(name), digest(name), action
    if patch:
        patches.describe(call, patch)
    elif line:
        facts.describe_shell(
            call, line, string_at(arguments, "workdir", "working_directory") or None
        )
    else:
        labels = _LABELS if name in names.ACTIONS else ()
        meant = {key: value for key, value in arguments.items() if key not in labels}
        path = string_at(arguments, "path", "file_path", "dir_path")
        try:
            facts.describe_tool(call, meant or {"": request.text}, [path] if path else [])
        except (RecursionError, msgspec.EncodeError):
            call.key = None  # nested too deep to compare
        if action == "delegate" and (prompt := string_at(arguments, "message")):
            call.payload = digest(prompt.strip())


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
