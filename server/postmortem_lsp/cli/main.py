"""The `postmortem` command."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from postmortem_lsp import __version__
from postmortem_lsp.cli.options import LANGUAGE_KEY
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs.limits import NO_MEMORY
from postmortem_lsp.settings import locale_language

# Each command and its module, in the order of `--help`.
_MODULES = {
    "report": "report",
    "show": "show",
    "next": "report",
    "repair": "repair",
    "handoff": "repair",
    "plan": "repair",
    "recover": "recover",
    "recovery": "recover",
    "export": "report",
    "feedback": "report",
    "scan": "scan",
    "watch": "watch",
    "retro": "retro",
    "eval": "evaluate",
    "explain": "explain",
    "demo": "demo",
    "lsp": "lsp",
}
_NO_SUCH_COMMAND = Phrase(
    "there is no such log or command; did you mean `postmortem {nearest}`?",
    "没有这个日志或命令；你是想用 `postmortem {nearest}` 吗？",
)
_NO_JSON = Phrase(
    "this command has no --json; `postmortem export` prints the report as JSON",
    "此命令没有 --json 选项；`postmortem export` 会以 JSON 输出报告",
)
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"postmortem_lsp.cli.{_MODULES[cmd_name]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The command is `report` unless one is named, and its options may come before it."""
        if args[:1] == ["help"]:
            args = [*args[1:2], "--help"]
        if args[:1] not in (["--help"], ["-h"], ["--version"]):
            named = next((word for word in args if word in _MODULES), None)
            if named:
                args.remove(named)
            elif args:
                _refuse_typo(args[0])
            args.insert(0, named or "report")
        return super().parse_args(ctx, args)


def _refuse_typo(word: str) -> None:
    if word.isalpha() and not os.path.lexists(word):
        from difflib import get_close_matches

        if nearest := get_close_matches(word, _MODULES, 1):
            raise PostmortemError(_NO_SUCH_COMMAND, {"nearest": nearest[0]})


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="postmortem-lsp %(version)s")
def postmortem() -> None:
    """Find out why a run of DSH, Claude Code or Codex failed, and what to check next.

    \b
    postmortem                    the last turn of this directory's newest session
    postmortem LOG --turn all     a log file, session folder, session id or exported zip
    postmortem demo               a bundled failed run

    \b
    Exit status: 0 done; 1 from report and scan when something is unresolved;
    2 for wrong usage, an unreadable log, or no failure to work on.
    """


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal shows only its own encoding. Programs expect UTF-8.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
    shared = {LANGUAGE_KEY: locale_language()}
    try:
        sys.exit(postmortem.main(obj=shared, prog_name="postmortem", standalone_mode=False))
    except PostmortemError as error:
        _fail(error.say(shared[LANGUAGE_KEY]))
    except click.ClickException as error:
        wants_json = isinstance(error, click.NoSuchOption) and error.option_name == "--json"
        _fail(_NO_JSON.say(shared[LANGUAGE_KEY]) if wants_json else error.format_message())
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except MemoryError:
        pass  # leaving this block frees what was read
    finally:
        gc.freeze()  # or Python spends 10 ms on a last search for garbage
    _fail(NO_MEMORY.say(shared[LANGUAGE_KEY]))


def _fail(message: str) -> NoReturn:
    click.echo(f"postmortem: {' '.join(message.split())}", err=True)
    sys.exit(2)
