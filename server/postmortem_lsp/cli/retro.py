"""`retro`: the retrospective."""

import click
from msgspec import structs

from postmortem_lsp.cli.options import Preferences, with_preferences
from postmortem_lsp.retro.page import retrospective
from postmortem_lsp.sessions import analyse
from postmortem_lsp.settings import LEAST_BUDGET


@click.command()
@click.argument("log", required=False)
@click.option(
    "--model", is_flag=True, help="Send masked excerpts to your endpoint for a judgement."
)
@click.option("--dry-run", is_flag=True, help="Print what --model would send, and send nothing.")
@click.option(
    "--budget", type=click.IntRange(LEAST_BUDGET), metavar="TOKENS", help="The most to send."
)
@click.option("--ended", is_flag=True, help="The agent has stopped: an open turn is dead.")
@with_preferences
def retro(
    preferences: Preferences,
    log: str | None,
    model: bool,
    dry_run: bool,
    budget: int | None,
    ended: bool,
) -> None:
    """Print a Markdown retrospective of the whole session, failed or not.

    It quotes the log, with secrets masked. Nothing is sent without --model.
    """
    settings, language = preferences.settings, preferences.language
    analysis = analyse(log, ended=ended or None, idle_minutes=settings.idle_minutes)
    if not (model or dry_run):
        click.echo(retrospective(analysis, language, excerpts=settings.excerpts), nl=False)
        return
    from postmortem_lsp.retro import consulting

    if budget:
        limited = structs.replace(settings.model, budget_tokens=budget)
        settings = structs.replace(settings, model=limited)
    if dry_run:
        request = consulting.dry_run(analysis, settings, language)
        click.echo(request.body)
        click.echo(request.note, err=True)
        return
    consulted = consulting.with_judgement(analysis, settings, language)
    click.echo(consulted.markdown, nl=False)
    if consulted.error:
        click.echo(f"postmortem: {consulted.error.say(language)}", err=True)
