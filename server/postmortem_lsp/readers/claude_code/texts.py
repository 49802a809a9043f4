"""The text of one event in a Claude Code log."""

from typing import Any

import msgspec

from postmortem_lsp.logs.rows import ROW_ERRORS
from postmortem_lsp.readers.agent import Text
from postmortem_lsp.readers.claude_code import failures, prompts, rows, tools
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.trace import Call, Ending, Event, Prompt

# An event's `part` is the index of its block, or one of these fields that many rows have.
DIRECTORY = -1
MODEL = -2
BLOCKED_PROMPT = "UserPromptSubmit operation blocked by hook"

# The argument that says best what a call works on.
_SUBJECTS = (
    *("command", "pattern", "file_path", "notebook_path", "path", "url", "query", "subject"),
    *("description", "skill", "task_id", "bash_id", "shell_id", "summary", "prompt", "plan"),
)


def text_of(row: dict[str, Any], event: Event) -> Text:
    if event.part == DIRECTORY:
        return Text(body=string_at(row, "cwd"))
    if event.part == MODEL:
        return Text(subject=string_at(row.get("message"), "model"))
    if row.get("type") in ("custom-title", "ai-title", "summary"):
        return Text(body=string_at(row, "customTitle", "aiTitle", "summary"))
    try:
        return _text_of(rows.decode(msgspec.json.encode(row)), event)
    except ROW_ERRORS:
        return Text()


def _text_of(row: rows.Row, event: Event) -> Text:
    if row.is_api_error_message or row.subtype == "api_error":
        return Text(body=failures.message_of(row))
    content: list[rows.Block] | str = row.content
    if row.message:
        content = row.message.content
    elif row.attachment:
        content = row.attachment.prompt or row.attachment.message
    if isinstance(event, Prompt):
        words = prompts.words_in(content)
        if words.startswith(BLOCKED_PROMPT):
            words = words.partition("\n\nOriginal prompt: ")[2]
        return Text(body=prompts.as_typed(words))
    if isinstance(event, Ending) and (event.outcome != "failed" or event.reason == "interrupted"):
        return Text()
    blocks = [] if isinstance(content, str) else content[event.part : event.part + 1]
    if blocks and blocks[0].type == "tool_result":
        return Text(body=tools.unwrapped(rows.text_in(blocks[0].content)))
    if not isinstance(event, Call):
        return Text(body=rows.text_in(content))
    if blocks and blocks[0].type == "tool_use":
        return _call_text(blocks[0])
    return Text(subject=prompts.tagged(rows.text_in(content), "summary"))


def _call_text(block: rows.Block) -> Text:
    body = msgspec.json.encode(block.input).decode() if block.input else ""
    return Text(block.name, string_at(block.input, *_SUBJECTS) or body, body)
