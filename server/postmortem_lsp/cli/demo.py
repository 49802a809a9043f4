"""`demo`: any command, on the log that ships with the package."""

from pathlib import Path

import click

from postmortem_lsp.cli.target import COMMAND_KEY
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase

DEMO_LOG = Path(__file__).parents[1] / "demo" / "session.v4.jsonl.zstd"

_WITHOUT_LOG = ("explain", "eval", "lsp", "demo")
_TAKES_NO_LOG = Phrase(
    "that command takes no log; run it without `demo`", "该命令不需要日志，请去掉 `demo` 再运行"
)


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--path", is_flag=True, help="Print where the log is, to open it in an editor.")
@click.argument("arguments", metavar="[COMMAND] [OPTIONS]", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def demo(context: click.Context, path: bool, arguments: tuple[str, ...]) -> None:
    """Try the report, or another command, on a bundled failed run."""
    if path:
        click.echo(DEMO_LOG)
        return
    if arguments and arguments[0] in _WITHOUT_LOG:
        raise PostmortemError(_TAKES_NO_LOG)
    context.obj[COMMAND_KEY] = "postmortem demo {verb}"
    root = context.find_root().command
    with root.make_context("postmortem", [*arguments, str(DEMO_LOG)], obj=context.obj) as inner:
        root.invoke(inner)
