"""`lsp`: the language server."""

import click


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="The default, and the only way.")
@click.option("--clientProcessId", expose_value=False, hidden=True)
def lsp() -> None:
    """Run the language server on standard input and output. Your editor starts it."""
    from postmortem_lsp.lsp.server import serve

    serve()
