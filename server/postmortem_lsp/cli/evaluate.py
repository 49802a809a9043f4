"""`eval`: measure the diagnosis, its advice and a model's reviews. Results are JSON."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec import Struct

from postmortem_lsp.cli.options import Preferences, with_preferences
from postmortem_lsp.errors import how_to_install
from postmortem_lsp.evaluation import datasets, inference
from postmortem_lsp.evaluation.annotations import evaluate_annotations
from postmortem_lsp.evaluation.corpus import evaluate_corpus
from postmortem_lsp.evaluation.paired import PairedResult, evaluate_paired, evaluate_verified
from postmortem_lsp.excerpts.snippets import one_line
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.records import to_json

if TYPE_CHECKING:
    from postmortem_lsp.evaluation.models.attempts import Attempt

_NO_STATISTICS = Phrase(
    "intervals and p-values need SciPy: {install}", "置信区间和 p 值需要 SciPy：{install}"
)
_PATH = click.Path(path_type=Path, readable=False)


@click.group("eval", invoke_without_command=True)
@click.pass_context
def evaluate(context: click.Context) -> None:
    """Measure the diagnosis, its advice, or a model's reviews.

    Results are JSON. A file holds JSONL or a JSON array; a folder stands for its records.jsonl.
    """
    if not context.invoked_subcommand:
        click.echo(context.get_help())


@evaluate.command()
@click.argument("file", type=_PATH)
@with_preferences
def paired(preferences: Preferences, file: Path) -> None:
    """Compare attempts with the advice and without it."""
    file, language = datasets.file_in(file), preferences.language
    _print_pairs(evaluate_paired(file, language), file, language)


@evaluate.command()
@click.argument("file", type=_PATH)
@with_preferences
def verified(preferences: Preferences, file: Path) -> None:
    """Compare only pairs that ran under the same conditions.

    Both runs of a pair must state the same protocol, task, environment and success check.
    """
    file, language = datasets.file_in(file), preferences.language
    _print_pairs(evaluate_verified(file, language), file, language)


@evaluate.command()
@click.argument("file", type=_PATH, default=datasets.OWN_CORPUS)
@with_preferences
def corpus(preferences: Preferences, file: Path) -> None:
    """Score the diagnosis on labelled turns, and validate them.

    Without FILE, it is the bundled scripted set.
    """
    file = datasets.file_in(file)
    _print(evaluate_corpus(file, preferences.language), file)


@evaluate.command()
@click.argument("file", type=_PATH, default=datasets.OWN_ANNOTATIONS)
@click.argument("adjudications", type=_PATH, required=False)
@with_preferences
def annotations(preferences: Preferences, file: Path, adjudications: Path | None) -> None:
    """Settle reviewers' labels, and measure their agreement.

    A folder stands for its annotations.jsonl and adjudications.jsonl. Without FILE, it is the
    bundled scripted set, which no person labelled.
    """
    file = datasets.file_in(file, datasets.ANNOTATIONS)
    _print(evaluate_annotations(file, adjudications, preferences.language), file)


@evaluate.command()
@click.option(
    "--annotations",
    "labels",
    type=_PATH,
    help="Mark against these settled labels, for the records that have them.",
)
@with_preferences
def models(preferences: Preferences, labels: Path | None) -> None:
    """Compare models' reviews, at an endpoint that you name.

    \b
    POSTMORTEM_EVAL_BASE_URL     an OpenAI-compatible endpoint (required)
    POSTMORTEM_EVAL_API_KEY      its key; any word if it needs none (required)
    POSTMORTEM_EVAL_MODELS       names, with commas between them (required)
    POSTMORTEM_EVAL_RECORDS      a corpus; by default the bundled one
    POSTMORTEM_EVAL_SPLIT        development (default) or holdout
    POSTMORTEM_EVAL_LIMIT        the most cases; 0 (default) is all
    POSTMORTEM_EVAL_CONCURRENCY  requests at once, over all models (2)
    POSTMORTEM_EVAL_TIMEOUT_MS   for each request (10000)
    POSTMORTEM_EVAL_PREFLIGHT    false keeps a model that fails the first case
    """
    from postmortem_lsp.evaluation.models.comparison import compare_models
    from postmortem_lsp.evaluation.models.settings import settings_from_environment

    settings, language = settings_from_environment(), preferences.language
    settled = evaluate_annotations(labels, language=language) if labels else None
    _print(compare_models(settings, settled, _print_attempt, language), settings.records)


def _print_pairs(result: PairedResult, file: Path, language: Language) -> None:
    _print(result, file)
    if not inference.is_available():
        message = _NO_STATISTICS.say(language, install=how_to_install("eval"))
        click.echo(f"postmortem: {message}", err=True)


def _print(result: Struct, file: Path) -> None:
    """A synthetic set's numbers come with its own word on what they are."""
    click.echo(to_json(result))
    manifest = datasets.manifest_of(file)
    if manifest.purpose:
        click.echo(one_line(f"{manifest.name or file.name}: {manifest.purpose}", 400), err=True)


def _print_attempt(attempt: "Attempt") -> None:
    if attempt.status != "skipped":
        outcome = attempt.failure_code or attempt.status
        click.echo(one_line(f"{attempt.model} {attempt.record_id}: {outcome}", 200), err=True)
