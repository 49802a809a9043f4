"""`watch`: the report on each turn as it ends."""

import time
from typing import TYPE_CHECKING

import click

from postmortem_lsp.cli import terminal
from postmortem_lsp.cli.options import Preferences, with_preferences
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.outputs.report import report_text
from postmortem_lsp.settings import Notify

if TYPE_CHECKING:
    from postmortem_lsp.sessions import EndedTurn

_OFF = Phrase(
    "the notify setting is off; add --on detected or --on all",
    "notify 设置为 off；请加上 --on detected 或 --on all",
)
_WATCHING = {
    "detected": Phrase(
        "Watching for turns that end with something unresolved. Ctrl-C stops.",
        "正在监视：某一轮结束时若有未解决的问题，就会报告。按 Ctrl-C 停止。",
    ),
    "all": Phrase(
        "Watching for turns that end. Ctrl-C stops.",
        "正在监视：每一轮结束时都会报告。按 Ctrl-C 停止。",
    ),
}


@click.command()
@click.argument("places", metavar="[LOG|DIR]...", nargs=-1)
@click.option(
    "--on",
    type=click.Choice(list(_WATCHING)),
    help="Report turns with something unresolved, or all. Default: the notify setting.",
)
@with_preferences
def watch(preferences: Preferences, places: tuple[str, ...], on: Notify | None) -> None:
    """Print the report whenever a session's turn ends in failure.

    It follows the logs, session ids and folders that are named, or else the homes of DSH, Claude
    Code and Codex, new sessions included.
    """
    from postmortem_lsp.sessions import Watcher

    settings = preferences.settings
    notify = on or settings.notify
    if notify == "off":
        raise PostmortemError(_OFF)
    watcher = Watcher(*places, notify=notify, idle_minutes=settings.idle_minutes)
    try:
        click.echo(_WATCHING[notify].say(preferences.language), err=True)
        for ended in watcher:
            terminal.echo_prose(_announcement(ended, preferences, at_home=not places))
    except KeyboardInterrupt:
        return


def _announcement(ended: "EndedTurn", preferences: Preferences, *, at_home: bool) -> str:
    session, report = ended.analysis.session, ended.report
    heading = f"{time.strftime('%H:%M:%S')}  {session.agent}  {session.id}"
    is_named = at_home and not session.id.startswith(("sha256-", "unknown"))
    command = f"postmortem {{verb}} {session.id if is_named else 'LOG'} --turn {report.turn.number}"
    text = report_text([report], preferences.language, terminal.paint, command)
    return f"{terminal.paint(heading, 'dim')}\n{text}\n"
