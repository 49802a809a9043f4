"""The commands that describe a turn: `report`, `next`, `export` and `feedback`."""

from typing import TYPE_CHECKING

import click

from postmortem_lsp.cli import terminal
from postmortem_lsp.cli.target import Target, with_target
from postmortem_lsp.outputs.report import report_text

if TYPE_CHECKING:
    from postmortem_lsp.model.review import Review

_review_option = click.option(
    "--review", is_flag=True, help="Send the findings, without log text, to your model's endpoint."
)


@click.command()
@with_target()
@_review_option
def report(target: Target, review: bool) -> int:
    """Say what failed and what to do next (the default command).

    LOG is a file, a session folder, a session id or an exported zip. Left out, it is the newest
    session of this directory. The report holds no text from the log, so it is safe to share.
    """
    reports = target.reports
    terminal.echo_prose(report_text(reports, target.language, terminal.paint, target.command))
    if review:
        _echo_review(target)
    return int(any(each.findings for each in reports))


@click.command("next")
@with_target()
@_review_option
def next_command(target: Target, review: bool) -> None:
    """Give the one thing to do next, and how to tell that it worked."""
    from postmortem_lsp.outputs.next_step import next_step
    from postmortem_lsp.recovery.availability import can_recover

    is_able = can_recover(target.analysis.transcript)
    terminal.echo_prose(
        next_step(target.report, target.language, can_recover=is_able, command=target.command)
    )
    if review:
        _echo_review(target)


@click.command()
@with_target()
@_review_option
def export(target: Target, review: bool) -> None:
    """Print the report as JSON."""
    from postmortem_lsp.outputs.export import enveloped, report_record
    from postmortem_lsp.outputs.records import to_json

    records = [report_record(each, target.language) for each in target.reports]
    if review:
        from postmortem_lsp.model.review_output import with_review

        pairs = zip(records, _reviews(target), strict=True)
        records = [with_review(record, each, target.language) for record, each in pairs]
    click.echo(to_json(enveloped(records, is_range=target.is_range)))


@click.command()
@with_target()
def feedback(target: Target) -> None:
    """Print an issue report about a wrong diagnosis. Nothing is uploaded."""
    from postmortem_lsp.outputs.feedback import feedback_text

    click.echo(feedback_text(target.reports, target.language))


def _reviews(target: Target) -> "list[Review]":
    from postmortem_lsp.model.review import reviews_of

    transcript = target.analysis.transcript
    return reviews_of(target.reports, transcript, target.settings.model, target.language)


def _echo_review(target: Target) -> None:
    from postmortem_lsp.model.review_output import review_text

    terminal.echo_prose("\n" + review_text(target.reports, _reviews(target), target.language))
