"""`show`: the timeline."""

import click

from postmortem_lsp.cli import terminal
from postmortem_lsp.cli.target import Target, with_target
from postmortem_lsp.excerpts.timeline import SUBJECT_WIDTH, Row
from postmortem_lsp.language import Phrase
from postmortem_lsp.outputs.headlines import headline_of
from postmortem_lsp.sessions.views import Timeline

_NO_PROBLEMS = Phrase("No unresolved failure.", "没有未解决的问题。")
_OTHER_COLUMNS = 60
_NARROWEST, _WIDEST = 24, 100


@click.command()
@with_target(default_turn="all")
@click.option("--problems", is_flag=True, help="Only the steps with an unresolved failure.")
def show(target: Target, problems: bool) -> None:
    """Print the timeline: a line for each prompt, call and reply.

    It quotes the log, with secrets masked.
    """
    columns, language = terminal.columns(), target.language
    width = min(max(columns - _OTHER_COLUMNS, _NARROWEST), _WIDEST) if columns else SUBJECT_WIDTH
    timeline = Timeline(target.analysis, language, excerpts=target.settings.excerpts, width=width)
    if rows := timeline.rows(target.reports, problems_only=problems):
        click.echo("\n".join(_painted(row) if columns else row.text for row in rows))
    else:
        click.echo(
            _NO_PROBLEMS.say(language) if problems else headline_of(target.reports[0], language)
        )


def _painted(row: Row) -> str:
    left = len(row.text)
    pieces = []
    for style, text in row.cells:
        if left > 0:
            pieces.append(terminal.paint(text[:left], style))
        left -= len(text)
    return "".join(pieces)
