"""The text of one event in a rollout."""

from typing import Any

import msgspec

from postmortem_lsp.logs.rows import ROW_ERRORS
from postmortem_lsp.readers.agent import Text
from postmortem_lsp.readers.codex import endings, names, patches, prompts, results, rows, scripts
from postmortem_lsp.readers.codex.jobs import session_of
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.trace import Call, Ending, Event, Fault, Prompt

# The argument that says best what a call works on.
_SUBJECTS = (
    *("path", "file_path", "dir_path", "pattern", "query", "url", "uri", "task_name", "message"),
    *("target", "objective", "explanation"),
)


def text_of(row: dict[str, Any], event: Event) -> Text:
    try:
        payload = rows.decode(msgspec.json.encode(row)).payload
        if isinstance(event, Call):
            return _call_text(payload, event.part)
    except ROW_ERRORS:
        return Text()
    if isinstance(event, Fault):
        is_silent = isinstance(event, Ending) and event.outcome != "failed"
        return Text(body="" if is_silent else _error_in(payload))
    if isinstance(payload, rows.Meta | rows.Context):
        model = payload.model if isinstance(payload, rows.Context) else None
        return Text(subject=_string(model), body=_string(payload.cwd))
    if isinstance(payload, rows.Message | rows.UserMessage | rows.AgentMail):
        if isinstance(event, Prompt):
            return Text(body=prompts.typed_text(payload) or "")
        text = rows.text_in(payload.content)
        return Text(body=prompts.directory_in(text) or text)
    return Text(body=_body_of(payload))


def _error_in(payload: object) -> str:
    error = endings.error_of(payload) if isinstance(payload, rows.TurnComplete) else payload
    return endings.message_of(error) if isinstance(error, rows.Error) else ""


def _body_of(payload: object) -> str:
    match payload:
        case rows.Output():
            return "\n".join(filter(None, map(_unwrapped, rows.texts_in(payload.output))))
        case rows.CommandEnd():
            return payload.output()
        case rows.PatchEnd():
            return payload.stderr or payload.stdout or ""
        case rows.McpEnd() | rows.McpItem():
            return results.mcp_outcome(payload)[1]
        case rows.Renamed():
            return payload.thread_name or ""
    return ""


def _unwrapped(text: str) -> str:
    run = results.run_in(text)
    return run.output if run else text


def _call_text(payload: Any, part: int) -> Text:
    request = Request.of(payload)
    if not request.name and not isinstance(payload, rows.FunctionCall | rows.CustomCall):
        return Text("wait_agent", payload.author if isinstance(payload, rows.AgentMail) else "")
    if part and (inner := scripts.requests_in(request.text)[part - 1 : part]):
        request = inner[0]
    if patch := request.patch():
        return Text("apply_patch", " ".join(patches.paths_in(patch)), patch)
    arguments = request.arguments
    body = request.text or (
        msgspec.json.encode(arguments, order="sorted").decode() if arguments else ""
    )
    if request.name == "write_stdin":
        typed = string_at(arguments, "chars")
        keys = msgspec.json.encode(typed).decode() if typed else ""
        return Text(request.name, f"session {session_of(request)} {keys}".strip(), body)
    line = request.command_line() if names.ACTIONS.get(request.name) == "shell" else ""
    return Text(request.name, line or string_at(arguments, *_SUBJECTS) or body, body)


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""
