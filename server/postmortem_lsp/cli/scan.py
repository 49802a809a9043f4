"""`scan`: many sessions, and the causes that recur among them."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click
import msgspec

from postmortem_lsp.cli.explain import known_cause
from postmortem_lsp.cli.options import Preferences, with_preferences
from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.logs import files
from postmortem_lsp.outputs.records import SessionRecord

if TYPE_CHECKING:
    from postmortem_lsp.sessions import Summary
    from postmortem_lsp.sessions.scanning import ScanProgress

_BAD_TIME = Phrase(
    "--since takes a span such as 30m, 12h, 7d or 2w, or a date such as 2026-05-01",
    "--since 只接受时长（如 30m、12h、7d、2w）或日期（如 2026-05-01）",
)
_NO_MATCH = Phrase("No session matches.", "没有符合条件的会话。")
_NONE_THERE = Phrase("No session log is in there.", "其中没有会话日志。")
_NONE_AT_HOME = Phrase(
    "DSH, Claude Code and Codex have no sessions here. Name a folder, or try `postmortem demo`.",
    "没有找到 DSH、Claude Code 或 Codex 的会话。请指定文件夹，或试试 `postmortem demo`。",
)
_READING = Phrase("Reading logs", "正在读取日志")
_SECONDS = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_PATIENCE_SECONDS = 0.5


@click.command("scan")
@click.argument("places", metavar="[DIR]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="One shareable object a line.")
@click.option("--here", is_flag=True, help="Only the sessions of this project.")
@click.option("--since", metavar="7d|DATE", help="Only those active in this span, or since then.")
@click.option("--cause", "causes", multiple=True, metavar="CAUSE", help="Only this first cause.")
@click.option("--failed", is_flag=True, help="Only those with something unresolved.")
@click.option("--all", "every_row", is_flag=True, help="Every row, even on a terminal.")
@click.option("--paths", is_flag=True, help="Add each log's path to the table.")
@click.option("--no-cache", is_flag=True, help="Read every log, and store nothing.")
@with_preferences
def scan_command(
    preferences: Preferences,
    places: tuple[str, ...],
    as_json: bool,
    here: bool,
    since: str | None,
    causes: tuple[str, ...],
    failed: bool,
    every_row: bool,
    paths: bool,
    no_cache: bool,
) -> int:
    """List many sessions, and the causes that recur among them.

    Each is judged by its last turn. DIR is any folder or zip with logs in it. Left out, it is the
    homes of DSH, Claude Code and Codex. The table quotes titles, with secrets masked.
    """
    from postmortem_lsp.cli.scan_table import print_overview
    from postmortem_lsp.sessions import scan

    settings, language = preferences.settings, preferences.language
    with _progress_bar(language) as progress:
        rows = scan(
            *places,
            project=files.absolute(".") if here else None,
            since=None if since is None else _moment(since),
            causes=[known_cause(name).name for name in causes],
            failed_only=failed,
            excerpts=settings.excerpts and not as_json,
            idle_minutes=settings.idle_minutes,
            cache=not no_cache,
            progress=progress,
        )
    if not rows:
        nothing = _NONE_THERE if places else _NONE_AT_HOME
        is_filtered = here or since or causes or failed
        click.echo((_NO_MATCH if is_filtered else nothing).say(language), err=as_json)
    elif as_json:
        records = [_record(row, language) for row in rows]
        click.echo(msgspec.json.Encoder().encode_lines(records).decode(), nl=False)
    else:
        print_overview(rows, preferences, every_row=every_row, paths=paths, at_home=not places)
    return int(any(row.needs_attention for row in rows))


def _moment(text: str) -> float:
    if span := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)([mhdw])", text):
        return time.time() - float(span[1]) * _SECONDS[span[2]]
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError) as error:
        raise PostmortemError(_BAD_TIME) from error


def _record(row: "Summary", language: Language) -> SessionRecord:
    return SessionRecord(
        schema_version="1",
        session_id=row.session_id,
        parent_session_id=row.parent_id,
        agent=row.agent,
        time=datetime.fromtimestamp(int(row.time), UTC) if row.time else None,
        turn=row.turn,
        state=row.state,
        decision=row.decision,
        cause=row.cause,
        variant=row.variant,
        fixer=CAUSES[row.variant or row.cause].fixer if row.cause else None,
        findings=row.findings,
        error=row.error.say(language) if row.error else None,
    )


@contextmanager
def _progress_bar(language: Language) -> Iterator["ScanProgress | None"]:
    """Shows only on a terminal and once the work proves long, and leaves no line behind."""
    began, bar = time.monotonic(), None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - began > _PATIENCE_SECONDS:
            stack.callback(click.echo, "\x1b[A\x1b[2K", err=True, nl=False)
            label = _READING.say(language)
            bar = stack.enter_context(
                click.progressbar(length=total, label=label, file=sys.stderr, width=0)
            )
        if bar:
            bar.update(done - bar.pos)

    with ExitStack() as stack:
        yield advance if sys.stderr.isatty() else None
