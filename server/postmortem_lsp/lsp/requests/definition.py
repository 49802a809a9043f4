"""From a call to its subagent's log, to the source that its traceback names, and to its result."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from postmortem_lsp.excerpts.source_lines import source_lines
from postmortem_lsp.lsp.addresses import TIMELINE, Address, View
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.pages import Page, ResultPage, SessionPage, TextPage
from postmortem_lsp.lsp.positions import span
from postmortem_lsp.lsp.protocol import Connection
from postmortem_lsp.trace import Call, Event

_MOST_SOURCE_LINES = 3


class _Elsewhere(NamedTuple):
    """A document of ours, whose URI depends on the client."""

    address: Address
    # The event whose row to go to, as another reading of its log has it.
    event: Event | None = None


_Target = types.Location | _Elsewhere


def register(connection: Connection, documents: Documents) -> None:
    @connection.on(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        uri, line, folders = params.text_document.uri, params.position.line, connection.folders
        targets = await documents.ask(uri, lambda page: _targets(page, uri, line, folders))
        return [await _location(documents, target, uri) for target in targets or []] or None


def _targets(page: Page, uri: str, line: int, folders: list[Path]) -> list[_Target]:
    if isinstance(page, ResultPage):
        shown = "".join(page.text.split("\n")[line : line + 1])
        named = source_lines(page.analysis.transcript, page.call, folders, shown)
        return [_source(*each) for each in named[:_MOST_SOURCE_LINES]]
    spot = page.at(line) if isinstance(page, SessionPage) else None
    if not (isinstance(page, SessionPage) and spot and isinstance(spot.event, Call)):
        return []
    if child := _child(page, spot.event):
        return [child]
    return list(_outcomes(page, uri, line, spot.event, folders))


def _child(page: SessionPage, call: Call) -> _Elsewhere | None:
    is_about_child = call.action == "delegate" or call.ends_child
    child = page.analysis.child_of(call) if is_about_child else None
    if child is None or child.path == page.analysis.path:
        return None
    sources = (finding.source for finding in page.findings_on(call) if finding.source)
    failed_at = next((source.finding.events[-1] for source in sources), None)
    return _Elsewhere(Address(child.path, TIMELINE), failed_at)


def _outcomes(
    page: SessionPage, uri: str, line: int, call: Call, folders: list[Path]
) -> Iterator[_Target]:
    analysis, can_quote = page.analysis, page.editor.settings.excerpts
    if can_quote and call.status == "failed":
        named = source_lines(analysis.transcript, call, folders)
        yield from (_source(*each) for each in named[:_MOST_SOURCE_LINES])
    # A job's outcome comes with a later call.
    later = (other for turn in analysis.session.turns[::-1] for other in turn.calls[::-1])
    carrier = next((other for other in later if call in other.origins), None)
    if carrier and (there := page.line_of(carrier)) is not None:
        yield types.Location(uri=uri, range=page.range_at(there))
    elif call.result and isinstance(page, TextPage):
        other_half = call if line == page.line_of(call.result) else call.result
        yield types.Location(uri=uri, range=page.range_at(page.line_of(other_half)))
    elif call.result and can_quote:
        yield _Elsewhere(Address(analysis.path, View("result", call.line, call.part)))


def _place(event: Event) -> object:
    """A reply and its calls can share a line of the log."""
    return type(event), event.line, event.part


def _source(file: Path, line: int) -> types.Location:
    return types.Location(uri=file.as_uri(), range=span(line - 1))


async def _location(documents: Documents, target: _Target, asking: str) -> types.Location:
    if isinstance(target, types.Location):
        return target

    def row_in(page: Page) -> int:
        if not (isinstance(page, SessionPage) and target.event):
            return 0
        events = (event for report in page.reports for event in report.turn.events())
        place = _place(target.event)
        return next((page.line_of(event) or 0 for event in events if _place(event) == place), 0)

    line = await documents.ask_about(target.address, row_in) if target.event else 0
    return types.Location(uri=await documents.uri_for(target.address, asking), range=span(line))
