"""The real server, in a process of its own, behind a pytest-lsp client that acts like an editor."""

import asyncio
import os
import time
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from postmortem_lsp.lsp.addresses import path_of
from tests.support.cli import COMMAND
from tests.support.dsh import TESTS_FAIL, DshLog

# What a client of ours declares. With none of it, the client is like Helix.
OUR_CLIENT = {"clipboardCommand": "test.copy", "timelines": True}
KEY = "sk-" + "4fT9" * 8


def failed_run(**header):
    """A good turn; then one with a recovered failure, a failed test and a false claim."""
    log = DshLog(**header).turn("Where is the tax?").read("tax.py").reply("In tax.py.").end()
    log.turn("修复 PRIVATE 舍入 😀").edit("发票😀.py", "FS_EDIT_NOT_FOUND").edit("发票😀.py")
    log.bash(f"API_KEY={KEY} pytest -q", f"PRIVATE token {KEY}\n{TESTS_FAIL}", 1)
    return log.reply("All tests pass.").end()


def timeline_uri(log, suffix=".timeline"):
    return "postmortem" + Path(log).as_uri().removeprefix("file") + suffix


def append(path, log, rows_written):
    """Adds the rows that a `DshLog` has gained since it had `rows_written`."""
    whole, log.rows = log.rows, log.rows[rows_written:]
    with path.open("ab") as file:
        file.write(log.compressed() if path.suffix == ".zstd" else log.plain())
    log.rows = whole


async def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the server never got there"
        await asyncio.sleep(0.002)
    return value


def _document(uri):
    return types.TextDocumentIdentifier(uri=uri)


class Client(LanguageClient):
    def __init__(self):
        super().__init__(converter_factory=default_converter)
        self.texts, self.ended_turns = {}, []
        # Each is a question's parameters, and a future that takes the title of the answer.
        self.questions = asyncio.Queue()

        async def question(params):
            answer = asyncio.get_running_loop().create_future()
            self.questions.put_nowait((params, answer))
            title = await answer
            return title and types.MessageActionItem(title)

        async def refresh(params):
            if params.uri in self.texts:
                self.change(params.uri, await self.content(params.uri))

        ours = {
            types.WORKSPACE_TEXT_DOCUMENT_CONTENT_REFRESH: refresh,
            types.WINDOW_SHOW_MESSAGE_REQUEST: question,
            "postmortem/turnEnded": lambda params: self.ended_turns.append(params),
        }
        register_lsp_features(self, DEFAULT_CLIENT_FEATURES | ours)

    async def _server_exit(self):
        """pygls crashes if the server exits while one of our handlers is still at work."""
        await self._server.wait()
        pending = self.protocol._request_futures
        for key in [key for key, future in pending.items() if isinstance(future, asyncio.Task)]:
            pending.pop(key).cancel()
        await super()._server_exit()

    @property
    def process(self):
        return self._server

    @property
    def shown_file(self):
        return path_of(self.shown_documents[-1].uri, Path)

    async def answer(self, title):
        """Answers the next question, or dismisses it with None. Gives its text."""
        params, answer = await asyncio.wait_for(self.questions.get(), 90)
        assert title in (None, *(choice.title for choice in params.actions))
        answer.set_result(title)
        return params.message

    async def progress(self, title):
        """The token of a progress with this title, once there is one."""
        reports = self.progress_reports.items()
        return await until(lambda: next((t for t, r in reports if r and r[0].title == title), None))

    def cancel(self, token):
        self.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))

    def memory_mib(self, field="VmRSS"):
        """Linux only. `VmHWM` is the peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    async def content(self, uri):
        params = types.TextDocumentContentParams(uri=uri)
        return (await self.workspace_text_document_content_async(params)).text

    async def open(self, uri, text=None):
        """Fetches the text unless it is given, and waits for the first diagnostics."""
        self.texts[uri] = await self.content(uri) if text is None else text
        self.diagnostics.pop(uri, None)
        item = types.TextDocumentItem(uri=uri, language_id="", version=0, text=self.texts[uri])
        self.text_document_did_open(types.DidOpenTextDocumentParams(text_document=item))
        await until(lambda: uri in self.diagnostics)
        return uri

    async def open_timeline(self, log, suffix=".timeline"):
        return await self.open(timeline_uri(log, suffix))

    async def open_file(self, path):
        return await self.open(path.as_uri(), path.read_bytes().decode(errors="replace"))

    def change(self, uri, text, start=None, end=None):
        """Of the whole text, or from one (line, column) to another."""
        if start:
            span = types.Range(types.Position(*start), types.Position(*(end or start)))
            change = types.TextDocumentContentChangePartial(range=span, text=text)
        else:
            self.texts[uri] = text
            change = types.TextDocumentContentChangeWholeDocument(text=text)
        document = types.VersionedTextDocumentIdentifier(uri=uri, version=1)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, uri):
        del self.texts[uri]
        self.text_document_did_close(types.DidCloseTextDocumentParams(_document(uri)))

    def configure(self, **settings):
        params = types.DidChangeConfigurationParams(settings={"postmortem": settings})
        self.workspace_did_change_configuration(params)

    def causes(self, uri):
        return [diagnostic.code for diagnostic in self.diagnostics[uri]]

    def lines(self, uri):
        return self.texts[uri].split("\n")

    def line_with(self, uri, text):
        return next(number for number, line in enumerate(self.lines(uri)) if text in line)

    async def hover(self, uri, line, column=8):
        params = types.HoverParams(_document(uri), types.Position(line, column))
        hover = await self.text_document_hover_async(params)
        return hover and hover.contents.value

    async def actions(self, uri, line):
        """Each command by its title."""
        span = types.Range(types.Position(line, 0), types.Position(line, 0))
        params = types.CodeActionParams(_document(uri), span, types.CodeActionContext([]))
        actions = await self.text_document_code_action_async(params)
        return {action.title: action for action in actions}

    async def execute(self, command):
        params = types.ExecuteCommandParams(command=command.command, arguments=command.arguments)
        await self.workspace_execute_command_async(params)

    async def copy(self, command):
        return (await self.ask("postmortem/actionText", id=command.arguments[0])).text

    async def ask(self, method, **params):
        return await self.protocol.send_request_async(method, params)

    async def definition(self, uri, line):
        params = types.DefinitionParams(_document(uri), types.Position(line, 8))
        found = await self.text_document_definition_async(params) or []
        return [(location.uri, location.range.start.line) for location in found]

    async def lenses(self, uri):
        return await self.text_document_code_lens_async(types.CodeLensParams(_document(uri)))

    async def outline(self, uri):
        params = types.DocumentSymbolParams(_document(uri))
        return await self.text_document_document_symbol_async(params)

    async def folds(self, uri):
        params = types.FoldingRangeParams(_document(uri))
        return await self.text_document_folding_range_async(params)

    async def tokens(self, uri):
        params = types.SemanticTokensParams(_document(uri))
        return (await self.text_document_semantic_tokens_full_async(params)).data


@asynccontextmanager
async def running(options=OUR_CLIENT, *, encoding="utf-16", root=None, locale=None):
    client = Client()
    await client.start_io(*COMMAND, "lsp", "--stdio", env=dict(os.environ))
    capabilities = client_capabilities("neovim")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    started = await client.initialize_session(
        types.InitializeParams(
            capabilities=capabilities,
            initialization_options=options,
            root_uri=root and root.as_uri(),
            locale=locale,
        )
    )
    client.offered = started.capabilities
    try:
        yield client
    finally:
        if client.process.returncode is None:
            await asyncio.wait_for(client.shutdown_session(), 20)
        await client.stop()
