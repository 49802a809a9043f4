"""Finding sessions, since their logs lie outside the workspace."""

import asyncio
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.outcomes import STATES
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.lsp.addresses import uri_of
from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.progress import Progress
from postmortem_lsp.lsp.protocol import Connection
from postmortem_lsp.outputs.titles import general_title
from postmortem_lsp.sessions.locating import newest_in
from postmortem_lsp.sessions.scanning import scan
from postmortem_lsp.sessions.summary import Summary

LAST_SESSION = "postmortem/lastSession"
SESSIONS = "postmortem/sessions"

_BAD_PARAMETERS = Phrase("the parameters are not valid: {reason}", "参数无效：{reason}")
_CANCELLED = Phrase("the search was cancelled", "已取消查找")
_SCANNING = Phrase("Reading session logs", "正在读取会话日志")
_EMPTY = Phrase("no turns", "没有轮次")


class _Query(Struct, frozen=True, rename="camel"):
    directory: str | None = None
    everywhere: bool = False
    failed_only: bool = False
    # Of sessions at the top level.
    limit: Annotated[int, Meta(ge=1)] = 200


def register(connection: Connection, documents: Documents) -> None:
    def directory_of(query: _Query) -> Path:
        return Path(query.directory or next(iter(connection.folders), ".")).absolute()

    @connection.on(LAST_SESSION)
    async def last_session(params: Any) -> dict[str, str]:
        directory = directory_of(_query(params))
        log = await asyncio.to_thread(lambda: newest_in(directory.resolve()).path)
        return {"uri": uri_of(log.absolute())}

    @connection.on(SESSIONS)
    async def sessions(params: Any) -> list[dict[str, object]]:
        query, rows, tops = _query(params), [], 0
        for summary in await _scan(connection, query, directory_of(query)):
            if (tops := tops + (summary.depth == 0)) > query.limit:
                break
            rows.append(_row(summary, connection.editor.language))
        return rows


def _query(params: object) -> _Query:
    try:
        return msgspec.convert(params or {}, _Query)
    except msgspec.ValidationError as error:
        raise PostmortemError(_BAD_PARAMETERS, {"reason": str(error)}) from error


async def _scan(connection: Connection, query: _Query, directory: Path) -> list[Summary]:
    """The scan sees that there are threads, and so spawns its processes rather than forks them."""
    settings, state, is_cancelled = connection.editor.settings, "", False

    def go_on(done: int, total: int) -> None:
        nonlocal state
        state = f"{done}/{total}"
        if is_cancelled:
            raise PostmortemError(_CANCELLED)

    def cancel() -> None:
        nonlocal is_cancelled
        is_cancelled = True

    try:
        with Progress(connection, _SCANNING, lambda: state, cancel):
            return await asyncio.to_thread(
                scan,
                project=None if query.everywhere else directory,
                failed_only=query.failed_only,
                excerpts=settings.excerpts,
                idle_minutes=settings.idle_minutes,
                progress=go_on,
            )
    finally:
        cancel()


def _row(summary: Summary, language: Language) -> dict[str, object]:
    if summary.cause:
        outcome = general_title(CAUSES[summary.variant or summary.cause], language)
    else:
        outcome = (summary.error or STATES.get(summary.state, _EMPTY)).say(language)
    return {
        "uri": uri_of(summary.path.absolute()),
        "id": summary.session_id,
        "agent": summary.agent,
        "depth": summary.depth,
        "time": round(1000 * summary.time),
        "title": summary.title,
        "project": summary.project,
        "turn": summary.turn,
        "state": summary.state,
        "failed": summary.needs_attention,
        "cause": summary.cause,
        "outcome": outcome,
    }
