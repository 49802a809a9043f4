"""The log and the turns that a command works on."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from postmortem_lsp.cli.options import Handler, Preferences, with_preferences
from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.sessions import Analysis, analyse
from postmortem_lsp.sessions.selection import select
from postmortem_lsp.settings import Settings

# Set by `demo`: how its reader would run another command.
COMMAND_KEY = "command"

_TWO_SELECTORS = Phrase(
    "give --turn or --last-failed, not both", "--turn 和 --last-failed 只能二选一"
)
_ONE_TURN = Phrase("this command takes one turn, not a range", "此命令只接受单独一轮，不接受范围")
_ONE_LOG = Phrase(
    "this command takes one log; choose a turn with --turn, or list many with `postmortem scan`",
    "此命令只接受一个日志；选择轮次请用 --turn，查看多个日志请用 `postmortem scan`",
)
_DESCRIPTORS = ("/dev/stdin", "/dev/fd/", "/proc/self/fd/")


class Target(Struct, kw_only=True):
    analysis: Analysis
    reports: list[Report]
    is_range: bool
    settings: Settings
    language: Language
    # Another command on the same turns, with `{verb}` for its name. It never holds the log's path.
    command: str

    @property
    def report(self) -> Report:
        if self.is_range:
            raise PostmortemError(_ONE_TURN)
        return self.reports[0]


def with_target(*, default_turn: str | None = None) -> Callable[[Handler], Handler]:
    """Adds LOG, the turn selectors and the preferences, and passes `Target` first."""
    default = default_turn or "the last"

    def decorate(handler: Handler) -> Handler:
        @click.argument("logs", metavar="[LOG]", nargs=-1)
        @click.option("--turn", metavar="N|A-B|all", help=f"Which turns. Default: {default}.")
        @click.option(
            "--last-failed", is_flag=True, help="The last turn with something unresolved."
        )
        @click.option("--ended", is_flag=True, help="The agent has stopped: an open turn is dead.")
        @with_preferences
        @wraps(handler)
        def command(
            preferences: Preferences,
            logs: tuple[str, ...],
            turn: str | None,
            last_failed: bool,
            ended: bool,
            **others: Any,
        ) -> int | None:
            if turn is not None and last_failed:
                raise PostmortemError(_TWO_SELECTORS)
            if len(logs) > 1:
                raise PostmortemError(_ONE_LOG)
            settings = preferences.settings
            log = _on_disk(logs[0]) if logs else None
            analysis = analyse(log, ended=ended or None, idle_minutes=settings.idle_minutes)
            selection = select(
                analysis, default_turn if turn is None else turn, last_failed=last_failed
            )
            base = click.get_current_context().obj.get(COMMAND_KEY)
            # A part of the session's id is as shareable as the whole.
            names = [name if name in analysis.session.id and name[7:] else "LOG" for name in logs]
            words = [base] if base else ["postmortem {verb}", *names]
            words += ["--last-failed"] * last_failed + [f"--turn {turn}"] * bool(turn)
            target = Target(
                analysis=analysis,
                reports=selection.reports,
                is_range=selection.is_range,
                settings=settings,
                language=preferences.language,
                command=" ".join(words + ["--ended"] * ended),
            )
            return handler(target, **others)

        return command

    return decorate


def _on_disk(log: str) -> str | Path:
    if log != "-" and not log.startswith(_DESCRIPTORS):
        return log
    from postmortem_lsp.cli.piped import saved

    return click.get_current_context().with_resource(saved(log))
