"""`python -m datasets.recorder [SCENARIO...]`"""

import shutil
from pathlib import Path

import click

from .record import LOG_NAME, OffScriptError, record
from .scenarios import DEMO, SCENARIOS

REPOSITORY = Path(__file__).parents[2]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SCENARIOS)), metavar="[SCENARIO]...")
def main(names: tuple[str, ...]) -> None:
    """Record the named scenarios, or all, into datasets/recorded."""
    failed = []
    for name in names or SCENARIOS:
        try:
            log = record(SCENARIOS[name], REPOSITORY / "datasets/recorded")
        except OffScriptError as error:
            click.echo(f"{name}: {error}", err=True)
            failed.append(name)
            continue
        if name == DEMO.name:
            shutil.copyfile(log, REPOSITORY / "server/postmortem_lsp/demo" / LOG_NAME)
        click.echo(f"{name}: {log.stat().st_size:,} bytes")
    if failed:
        raise click.ClickException(f"Not saved, as they left the script: {', '.join(failed)}")


main()
