"""The text of one event in a DSH log."""

from typing import Any

import msgspec

from postmortem_lsp.readers.agent import Text
from postmortem_lsp.readers.dsh import endings, rows
from postmortem_lsp.readers.dsh.tools import arguments_in
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.trace import Call, Event

# The argument that says best what a call works on.
_SUBJECTS = (
    *("command", "pattern", "file_path", "path", "url", "query", "description", "prompt"),
    *("job_id", "name", "code", "message", "objective"),
)


def text_of(row: dict[str, Any], event: Event) -> Text:
    data = row.get("data")
    kind = row.get("type")
    if kind == "session":
        return Text(body=string_at(row, "cwd"))
    if not isinstance(data, dict):
        return Text()
    if kind == "request/context":
        return Text(string_at(data, "provider"), string_at(data, "model"))
    if kind in ("session/title", "compaction/end"):
        return Text(body=string_at(data, "title", "error"))
    if kind in ("turn/end", "llm/retry", "assistant/attempt", "assistant/chunk"):
        return Text(body=_error_in(kind, data))
    if isinstance(event, Call) and "arguments" in data:
        return _call_text(string_at(data, "name"), data["arguments"])
    content = msgspec.convert(data.get("message") or data, rows.Message).content
    if not isinstance(event, Call):
        return Text(body=rows.text_in(content))
    if kind == "assistant/message" and not isinstance(content, str):
        blocks = content[event.part : event.part + 1]
        return _call_text(blocks[0].name or "", blocks[0].arguments) if blocks else Text()
    # A notice, or a result whose call is lost.
    return Text(subject=rows.text_in(content).partition("\n")[0] if kind == "user/message" else "")


def _call_text(name: str, raw: object) -> Text:
    arguments = arguments_in(raw)
    if arguments is None:
        return Text(name, raw, raw) if isinstance(raw, str) else Text(name)
    body = msgspec.json.encode(arguments).decode()
    keys = ("path",) if name == "str_replace_editor" else _SUBJECTS
    return Text(name, string_at(arguments, *keys) or (body if arguments else ""), body)


def _error_in(kind: str, data: dict[str, Any]) -> str:
    if kind == "llm/retry":
        return string_at(data.get("failure"), "message")
    reason: rows.Reason | str | None
    if kind == "turn/end":
        reason = msgspec.convert(data, rows.EndData).reason
    else:
        stream = msgspec.convert(data, rows.AttemptData).stream
        chunk = (stream[-1] if stream else msgspec.convert(data, rows.StreamItem)).chunk
        reason = chunk.reason if chunk else None
    return (endings.failure_in(reason).message or "") if isinstance(reason, rows.Reason) else ""
