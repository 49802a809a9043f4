"""`recover` and `recovery`: another attempt in a fresh session, and how it went."""

import signal
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from postmortem_lsp.cli import terminal
from postmortem_lsp.cli.options import Preferences, with_preferences
from postmortem_lsp.cli.repair import context_option, require_excerpts
from postmortem_lsp.cli.show import painted, subject_width
from postmortem_lsp.cli.target import Target, with_target
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Language, Phrase

# `--help` imports every command's module, so the feature itself waits until it is used.
if TYPE_CHECKING:
    from postmortem_lsp.recovery.proposal import Proposal
    from postmortem_lsp.recovery.status import Status

_NOBODY_TO_ASK = Phrase(
    "nothing was started: there is no terminal to ask in; add --yes to start without asking",
    "没有启动任何会话：没有可供确认的终端；如需不经确认直接启动，请加上 --yes",
)
_PROMPT = Phrase(
    "A new DSH session gets this as its only message:", "新的 DSH 会话只会收到这条消息："
)
_QUESTION = Phrase("Start it?", "是否启动？")
_NOT_STARTED = Phrase("Nothing was started.", "没有启动任何会话。")
_STARTING = Phrase("Starting DSH. Ctrl-C stops the attempt.", "正在启动 DSH。按 Ctrl-C 可停止。")
_QUOTE = "| "

_verify_option = click.option(
    "--verify",
    "check",
    metavar="CMD",
    help="Your own check, for a shell in the session's directory. It passes if it exits 0.",
)


@click.command()
@with_target()
@click.option("--task", default="", metavar="TEXT", help="What the new session is to achieve.")
@context_option
@_verify_option
@click.option("--yes", "-y", is_flag=True, help="Start without asking.")
def recover(target: Target, task: str, with_context: bool, check: str | None, yes: bool) -> int:
    """Try a failed turn again in one fresh, linked DSH session.

    It first shows the prompt, directory, model and permissions, and asks. It exits 0 if your check
    passes or, with no check, if the attempt completes with nothing unresolved.
    """
    from postmortem_lsp.recovery.proposal import propose
    from postmortem_lsp.recovery.verification import require_command

    language = target.language
    if with_context:
        require_excerpts(target)
    if check is not None:
        require_command(check)
    proposal = propose(
        target.analysis,
        target.report,
        language,
        task=task,
        with_context=with_context,
        command=target.command,
    )
    if not (yes or (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())):
        raise PostmortemError(_NOBODY_TO_ASK)
    # Nobody can agree to what they have not seen, whatever the settings.
    if target.settings.excerpts or not yes:
        _describe(proposal, language)
    if notice := proposal.notice(language):
        click.echo(terminal.paint(terminal.wrap(notice), "warning") + "\n", err=True)
    if not (yes or click.confirm(_QUESTION.say(language), err=True)):
        click.echo(_NOT_STARTED.say(language), err=True)
        return 1

    status, is_stopped = _attempt(proposal, target)
    if check is not None and not is_stopped:
        status, is_stopped = _verified(status, check)
    click.echo()
    _echo_status(status, language)
    if is_stopped:
        raise click.Abort
    return int(not status.went_well)


@click.command()
@click.argument("log", required=False)
@_verify_option
@click.option("--json", "as_json", is_flag=True, help="Print the state as JSON.")
@with_preferences
def recovery(preferences: Preferences, log: str | None, check: str | None, as_json: bool) -> int:
    """Say how a recovery attempt went, or verify it.

    LOG is the failed session or the recovery session. Left out, it is the newest attempt in this
    directory. It exits 1 if the check given with --verify fails.
    """
    from postmortem_lsp.outputs.records import to_json
    from postmortem_lsp.recovery.records import state_record
    from postmortem_lsp.recovery.status import find_status

    status = find_status(log)
    if check is not None:
        status, is_stopped = _verified(status, check)
        if is_stopped:
            raise click.Abort
    if as_json:
        click.echo(to_json(state_record(status)))
    else:
        _echo_status(status, preferences.language)
    return int(check is not None and not status.went_well)


def _describe(proposal: "Proposal", language: Language) -> None:
    quoted = (terminal.wrap(line, _QUOTE) for line in proposal.handoff.prompt.split("\n"))
    # The facts come last, where a long prompt cannot push them off the screen.
    lines = [_PROMPT.say(language), *quoted, "", *proposal.facts(language), ""]
    click.echo("\n".join(lines), err=True)


def _attempt(proposal: "Proposal", target: Target) -> tuple["Status", bool]:
    from postmortem_lsp.recovery.attempt import Attempt
    from postmortem_lsp.recovery.runtime import StartError

    language, excerpts = target.language, target.settings.excerpts
    attempt = Attempt(proposal, language, excerpts=excerpts, width=subject_width())
    _on_interruption(attempt.stop)
    click.echo(terminal.paint(_STARTING.say(language), "dim"))
    try:
        status = attempt.run(lambda row: click.echo(painted(row)))
    except StartError as error:
        if excerpts:
            click.echo("\n".join(_QUOTE + line for line in error.excerpt.split("\n")), err=True)
        raise
    if status is None:
        click.echo(_NOT_STARTED.say(language), err=True)
        raise click.Abort
    return status, attempt.is_stopped


def _verified(status: "Status", check: str) -> tuple["Status", bool]:
    from postmortem_lsp.recovery.verification import verify

    stop = threading.Event()
    _on_interruption(stop.set)
    return verify(status, check, stop.is_set), stop.is_set()


def _on_interruption(stop: Callable[[], None]) -> None:
    """In place of an exception, which a second Ctrl-C would throw into the cleaning up."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: stop())


def _echo_status(status: "Status", language: Language) -> None:
    from postmortem_lsp.recovery.text import details, headline

    heading = terminal.paint(headline(status, language), "heading")
    terminal.echo_prose("\n".join([heading, *details(status, language)]))
