"""The actions on the turn under the cursor."""

from lsprotocol import types

from postmortem_lsp.language import Phrase
from postmortem_lsp.lsp.actions import commands_for
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.pages import NoticePage, Page, SessionPage, TextPage
from postmortem_lsp.lsp.protocol import TIMELINE_COMMAND, Connection

_OPEN_TIMELINE = Phrase("Open timeline", "打开时间线")
_KIND = types.CodeActionKind.QuickFix


def register(connection: Connection, documents: Documents) -> None:
    options = types.CodeActionOptions(code_action_kinds=[_KIND])

    @connection.on(types.TEXT_DOCUMENT_CODE_ACTION, options)
    async def code_actions(
        params: types.CodeActionParams,
    ) -> list[types.Command] | list[types.CodeAction]:
        uri, only = params.text_document.uri, params.context.only
        commands = await documents.ask(uri, lambda page: _commands(page, uri, params.range)) or []
        # Every client reads a bare command. One that asks for a kind needs the longer form.
        if not only:
            return commands
        wanted = commands if _KIND in only else []
        return [types.CodeAction(title=each.title, kind=_KIND, command=each) for each in wanted]


def _commands(page: Page, uri: str, selection: types.Range) -> list[types.Command]:
    commands = []
    if isinstance(page, SessionPage):
        spot = page.at(selection.start.line) or page.at(selection.end.line)
        commands = commands_for(page, spot.report, prominent_only=False) if spot else []
    is_file = uri.startswith("file:")
    is_log = isinstance(page, TextPage) or (isinstance(page, NoticePage) and page.is_compressed)
    if is_file and is_log:
        title = _OPEN_TIMELINE.say(page.editor.language)
        commands.append(types.Command(title=title, command=TIMELINE_COMMAND, arguments=[uri]))
    return commands
