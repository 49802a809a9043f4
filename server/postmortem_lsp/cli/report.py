"""The commands that describe a turn: `report`, `next`, `export` and `feedback`."""

import click

from postmortem_lsp.cli import terminal
from postmortem_lsp.cli.target import Target, with_target
from postmortem_lsp.outputs.report import report_text


@click.command()
@with_target()
def report(target: Target) -> int:
    """Say what failed and what to do next (the default command).

    LOG is a file, a session folder, a session id or an exported zip. Left out, it is the newest
    session of this directory. The report holds no text from the log, so it is safe to share.
    """
    reports = target.reports
    terminal.echo_prose(report_text(reports, target.language, terminal.paint, target.command))
    return int(any(each.findings for each in reports))


@click.command("next")
@with_target()
def next_command(target: Target) -> None:
    """Give the one thing to do next, and how to tell that it worked."""
    from postmortem_lsp.outputs.next_step import next_step

    terminal.echo_prose(next_step(target.report, target.language, command=target.command))


@click.command()
@with_target()
def export(target: Target) -> None:
    """Print the report as JSON."""
    from postmortem_lsp.outputs.export import enveloped, report_record
    from postmortem_lsp.outputs.records import to_json

    records = [report_record(each, target.language) for each in target.reports]
    click.echo(to_json(enveloped(records, is_range=target.is_range)))


@click.command()
@with_target()
def feedback(target: Target) -> None:
    """Print an issue report about a wrong diagnosis. Nothing is uploaded."""
    from postmortem_lsp.outputs.feedback import feedback_text

    click.echo(feedback_text(target.reports, target.language))
