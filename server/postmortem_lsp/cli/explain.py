"""`explain`: the catalogue of causes."""

from difflib import get_close_matches

import click

from postmortem_lsp.cli import terminal
from postmortem_lsp.cli.options import Preferences, with_preferences
from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.outputs.explain import page_of
from postmortem_lsp.outputs.titles import general_title

_UNKNOWN = Phrase(
    "there is no such cause; the nearest is {nearest}, and `postmortem explain` lists them all",
    "没有这个原因；最接近的是 {nearest}，`postmortem explain` 可列出全部",
)


@click.command()
@click.argument("cause", required=False)
@with_preferences
def explain(preferences: Preferences, cause: str | None) -> None:
    """Explain a cause, such as test-failure, or list them all."""
    language = preferences.language
    if cause is None:
        width = max(map(len, CAUSES))
        for name, entry in CAUSES.items():
            click.echo(
                f"{terminal.paint(name.ljust(width), 'tool')}  {general_title(entry, language)}"
            )
    else:
        terminal.echo_prose(page_of(known_cause(cause), language))


def known_cause(name: str) -> Cause:
    if name not in CAUSES:
        raise PostmortemError(_UNKNOWN, {"nearest": get_close_matches(name, CAUSES, 1, 0)[0]})
    return CAUSES[name]
