"""Carrying out an action: giving its text to the client, showing it, or running its errand."""

import re
from typing import Any

from lsprotocol import types

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.lsp.actions import ACTIONS, SHOW, Action
from postmortem_lsp.lsp.addresses import TIMELINE, Address
from postmortem_lsp.lsp.case import Case
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.errands.stage import Errand, Stage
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
_NO_TEXT = Phrase("that action has no text to copy", "该操作没有可复制的文本")


def register(connection: Connection, documents: Documents) -> None:
    @connection.on(ACTION_TEXT)
    async def action_text(params: Any) -> dict[str, str]:
        action_id = params.get("id") if isinstance(params, dict) else None
        action, text = await _prepare(documents, action_id)
        if not isinstance(text, str):
            raise PostmortemError(_NO_TEXT)
        copied = _COPIED_QUOTES if action.quotes_log else _COPIED
        return {"text": text, "message": copied.say(connection.editor.language, what=action.what)}

    @connection.on(types.WORKSPACE_EXECUTE_COMMAND)
    async def execute(params: types.ExecuteCommandParams) -> None:
        argument = params.arguments[0] if params.arguments else None
        try:
            await _execute(Stage(connection, documents), params.command, argument)
        except PostmortemError as error:
            # Some editors show nothing of a command that fails.
            connection.complain(error)


async def _execute(stage: Stage, command: str, argument: object) -> None:
    documents = stage.documents
    if command == TIMELINE_COMMAND:
        if not (log := documents.log_of(str(argument))):
            raise PostmortemError(_STALE)
        await stage.show(await documents.uri_for(Address(log, TIMELINE), str(argument)))
    elif command == ACTION_COMMAND:
        action, prepared = await _prepare(documents, argument)
        if not isinstance(prepared, str):
            await prepared(stage)
        elif action.verb is SHOW:
            stage.connection.tell(prepared)
        else:
            await stage.show_text(action.name, prepared)
    else:
        raise PostmortemError(_UNKNOWN)


async def _prepare(documents: Documents, action_id: object) -> tuple[Action, str | Errand]:
    parts = re.fullmatch(r"([0-9]{1,18}):([0-9]{1,18}):(.+):.+", str(action_id))
    action = next((each for each in ACTIONS if parts and each.name == parts[3]), None)
    if not (parts and action and (follower := documents.follower_of(int(parts[1])))):
        raise PostmortemError(_STALE)

    def prepare(source: Source) -> str | Errand:
        source.update()
        if analysis := source.analysis:
            for report in (each for each in analysis.reports if each.turn.line == int(parts[2])):
                case = Case(analysis, report, source.editor)
                if action.id_for(case, source.serial) == action_id and action.is_offered(case):
                    return action.prepare(case)
        raise PostmortemError(_STALE)

    return action, await follower.ask(prepare)
