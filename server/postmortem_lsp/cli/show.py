"""`show`: the timeline."""

import click

from postmortem_lsp.cli import terminal
from postmortem_lsp.cli.target import Target, with_target
from postmortem_lsp.excerpts.timeline import SUBJECT_WIDTH, Row
from postmortem_lsp.sessions.views import Timeline, empty_timeline

_OTHER_COLUMNS = 60
_NARROWEST, _WIDEST = 24, 100


@click.command()
@with_target(default_turn="all")
@click.option("--problems", is_flag=True, help="Only the steps with an unresolved failure.")
def show(target: Target, problems: bool) -> None:
    """Print the timeline: a line for each prompt, call and reply.

    It quotes the log, with secrets masked.
    """
    columns, language, width = terminal.columns(), target.language, subject_width()
    timeline = Timeline(target.analysis, language, excerpts=target.settings.excerpts, width=width)
    if rows := timeline.rows(target.reports, problems_only=problems):
        click.echo("\n".join(painted(row) if columns else row.text for row in rows))
    else:
        click.echo(empty_timeline(target.reports[0], language, problems_only=problems))


def subject_width() -> int:
    columns = terminal.columns()
    return min(max(columns - _OTHER_COLUMNS, _NARROWEST), _WIDEST) if columns else SUBJECT_WIDTH


def painted(row: Row) -> str:
    left = len(row.text)
    pieces = []
    for style, text in row.cells:
        if left > 0:
            pieces.append(terminal.paint(text[:left], style))
        left -= len(text)
    return "".join(pieces)
