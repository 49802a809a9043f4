"""Carrying out an action: giving its text to the client, showing it, or opening it."""

import re
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.lsp.actions import ACTIONS, SHOW, Action, Case
from postmortem_lsp.lsp.addresses import TIMELINE, Address
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.protocol import ACTION_COMMAND, TIMELINE_COMMAND, Connection
from postmortem_lsp.lsp.source import Source

ACTION_TEXT = "postmortem/actionText"

_STALE = Phrase(
    "that action no longer applies: its log has changed or is closed",
    "该操作已失效：日志已变化或已关闭",
)
_UNKNOWN = Phrase("there is no such command", "没有这个命令")
_COPIED = Phrase("Copied the {what}.", "已复制{what}。")
_COPIED_QUOTES = Phrase(
    "Copied the {what}. It quotes the log, with secrets masked.",
    "已复制{what}。其中引用了日志，密钥已隐去。",
)
_NOT_SHOWN = Phrase("Open this document: {uri}", "请打开此文档：{uri}")


def register(connection: Connection, documents: Documents) -> None:
    @connection.on(ACTION_TEXT)
    async def action_text(params: Any) -> dict[str, str]:
        action_id = params.get("id") if isinstance(params, dict) else None
        action, text = await _carry_out(documents, action_id)
        copied = _COPIED_QUOTES if action.quotes_log else _COPIED
        return {"text": text, "message": copied.say(connection.editor.language, what=action.what)}

    @connection.on(types.WORKSPACE_EXECUTE_COMMAND)
    async def execute(params: types.ExecuteCommandParams) -> None:
        argument = params.arguments[0] if params.arguments else None
        try:
            await _execute(connection, documents, params.command, argument)
        except PostmortemError as error:
            # Some editors show nothing of a command that fails.
            connection.complain(error)


async def _execute(
    connection: Connection, documents: Documents, command: str, argument: object
) -> None:
    if command == TIMELINE_COMMAND:
        if not (log := documents.log_of(str(argument))):
            raise PostmortemError(_STALE)
        await _show(connection, await documents.uri_for(Address(log, TIMELINE), str(argument)))
    elif command == ACTION_COMMAND:
        action, text = await _carry_out(documents, argument)
        if action.verb is SHOW:
            connection.tell(text)
        else:
            await _show(connection, documents.scratch.write(action.name, f"{text}\n").as_uri())
    else:
        raise PostmortemError(_UNKNOWN)


async def _carry_out(documents: Documents, action_id: object) -> tuple[Action, str]:
    parts = re.fullmatch(r"([0-9]{1,18}):([0-9]{1,18}):(.+)", str(action_id))
    action = next((each for each in ACTIONS if parts and each.name == parts[3]), None)
    if not (parts and action and (follower := documents.follower_of(int(parts[1])))):
        raise PostmortemError(_STALE)

    def text_from(source: Source) -> str:
        source.update()
        analysis, editor = source.analysis, source.editor
        if analysis and source.serial == int(parts[1]):
            for report in analysis.reports:
                if report.turn.line == int(parts[2]) and action.is_offered(report, editor):
                    return action.text(Case(analysis, report, editor.language))
        raise PostmortemError(_STALE)

    return action, await follower.ask(text_from)


async def _show(connection: Connection, uri: str) -> None:
    """Helix can show a document although it does not say so."""
    params = types.ShowDocumentParams(uri=uri, take_focus=True)
    try:
        is_shown = (await connection.window_show_document_async(params)).success
    except JsonRpcException:
        is_shown = False
    if not is_shown:
        connection.tell(_NOT_SHOWN.say(connection.editor.language, uri=uri))
