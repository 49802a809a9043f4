"""The commands that prepare another attempt: `repair`, `handoff` and `plan`."""

import click

from postmortem_lsp.cli.target import Target, with_target
from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.outputs.plan import handoff_of, plan_of, plans_of
from postmortem_lsp.outputs.records import to_json
from postmortem_lsp.outputs.repair import repair_prompt, repairable

_NO_EXCERPTS = Phrase(
    "--with-context quotes the log, but excerpts are turned off",
    "--with-context 需要引用日志，但摘录功能已关闭",
)
_TURN = Phrase("--- Turn {number} ---", "--- 第 {number} 轮 ---")

context_option = click.option(
    "--with-context",
    is_flag=True,
    help="Add the task, changed files and failed commands, masked. No longer safe to share.",
)


def require_excerpts(target: Target) -> None:
    if not target.settings.excerpts:
        raise PostmortemError(_NO_EXCERPTS)


def prompt_for(target: Target, report: Report, with_context: bool) -> str:
    if not with_context:
        return repair_prompt(report, target.language)
    require_excerpts(target)
    from postmortem_lsp.sessions.views import prompt_with_context

    return prompt_with_context(target.analysis, report, target.language)


@click.command()
@with_target()
@context_option
def repair(target: Target, with_context: bool) -> None:
    """Print a recovery prompt to paste into a new attempt."""
    prompts = []
    for report in repairable(target.reports):
        if target.is_range:
            prompts.append(_TURN.say(target.language, number=report.turn.number))
        prompts.append(prompt_for(target, report, with_context))
    click.echo("\n\n".join(prompts))


@click.command()
@with_target()
@context_option
def handoff(target: Target, with_context: bool) -> None:
    """Print the recovery prompt as JSON, tied to its session and turn."""
    [report] = repairable([target.report])
    prompt = prompt_for(target, report, with_context)
    click.echo(to_json(handoff_of(report, prompt, target.language)))


@click.command()
@with_target()
def plan(target: Target) -> None:
    """Print the repair plan as JSON. Nothing is run."""
    reports, language = repairable(target.reports), target.language
    record = (
        plans_of(target.reports, language) if target.is_range else plan_of(reports[0], language)
    )
    click.echo(to_json(record))
