"""Every speed figure and its target, as Markdown: `python -m tests.benchmarks [PART]...`."""

import os
import platform
import tempfile
from pathlib import Path

import click

from tests.benchmarks import commands, scan, server, table
from tests.benchmarks.logs.shelf import Shelf

_PARTS = {
    part.__name__: part
    for part in (
        *(commands.small, commands.large, commands.tenfold, commands.shapes, commands.agents),
        *(scan.scan, server.server),
    )
}
_OWN_SETTINGS = ("POSTMORTEM_", "XDG_", "DSH_", "CLAUDE_", "CODEX_")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
@click.option("--keep", type=Path, help="A folder in which to keep the logs for next time.")
def main(parts, keep):
    """Time the named parts, or all of them. Needs Linux or macOS, and 2 GB of disk."""
    with tempfile.TemporaryDirectory() as scratch:
        _isolate(scratch)
        shelf = Shelf((keep or Path(scratch, "logs")).absolute())
        print(
            f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores,",
            f"Python {platform.python_version()}.",
            f"The large logs are {'recorded' if shelf.has_corpus else 'generated'}.",
        )
        for name in parts or _PARTS:
            print(f"\n### {_PARTS[name].__doc__}\n\n{table.HEADER}")
            for row in _PARTS[name](shelf):
                print(row, flush=True)


def _isolate(scratch):
    """Away from the user's logs, cache and settings, and with bytecode as an installation has."""
    for name in [name for name in os.environ if name.startswith(_OWN_SETTINGS)]:
        del os.environ[name]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ |= {"HOME": scratch, "PYTHONPYCACHEPREFIX": str(Path(scratch, "bytecode"))}


if __name__ == "__main__":
    main()
