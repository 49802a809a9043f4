"""The retrospective with a model: the request, and the page that its answer adds to."""

from collections.abc import Callable
from functools import partial

import msgspec
from msgspec import Struct

from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.model.client import ask
from postmortem_lsp.model.endpoint import endpoint_from, host_of, model_name, server_of
from postmortem_lsp.model.failure import ModelError
from postmortem_lsp.model.request import Question, body_of
from postmortem_lsp.retro.digest import Digest
from postmortem_lsp.retro.judged import coverage, judged
from postmortem_lsp.retro.judgement import checked_judgement, question_for
from postmortem_lsp.retro.page import retrospective
from postmortem_lsp.retro.setbacks import setbacks_in
from postmortem_lsp.retro.statements import Joined, Statement, said, section
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.settings import Settings

_TITLE = Phrase("Model's judgement", "模型的评判")
_NONE = Phrase(
    "There is none: {why}. All of the above stands without it.",
    "没有模型的评判：{why}。以上内容不受影响。",
)
_NO_TURNS = Phrase(
    "the session has no turns, so nothing was sent", "会话没有任何轮次，因此未发送任何内容"
)
_WOULD_GO = Phrase(
    "Nothing was sent. With --model, this goes to {host}.",
    "未发送任何内容。加上 --model 后，它会发往 {host}。",
)
_NOWHERE = Phrase("Nothing was sent, and no endpoint is set.", "未发送任何内容，也尚未设置端点。")


class DryRun(Struct, frozen=True):
    # The JSON body of the request.
    body: str
    # Where it would go, and what it leaves out.
    note: str


class Consulted(Struct, frozen=True):
    markdown: str
    # Why the page has no judgement. It says so itself, too.
    error: ModelError | None = None


def dry_run(analysis: Analysis, settings: Settings, language: Language) -> DryRun:
    """Sends nothing, and needs no endpoint. Raises `ModelError` if there is nothing to send."""
    model = settings.model
    question, _, covered = _prepared(analysis, settings, language)
    body = body_of(question, model_name(model, analysis.transcript), server_of(model))
    where = Statement(_WOULD_GO, host=host_of(model.base_url)) if model.base_url else _NOWHERE
    return DryRun(
        msgspec.json.format(msgspec.json.encode(body), indent=2).decode(),
        said(Joined([where, covered], "\n"), language),
    )


def with_judgement(analysis: Analysis, settings: Settings, language: Language) -> Consulted:
    """Sends one request to the user's endpoint, and blocks until it is answered or late."""
    return consultation(analysis, settings, language)()


def consultation(
    analysis: Analysis, settings: Settings, language: Language
) -> Callable[[], Consulted]:
    """Sends nothing yet. What it gives does, on any thread, and no longer needs the analysis."""
    page = retrospective(analysis, language, excerpts=settings.excerpts)
    try:
        endpoint = endpoint_from(settings.model, analysis.transcript)
        question, digest, covered = _prepared(analysis, settings, language)
    except ModelError as error:
        return partial(_without_judgement, page, error, language)

    def consult() -> Consulted:
        try:
            answer = ask(endpoint, question, settings.model.retro_seconds)
            lines = list(judged(checked_judgement(answer, digest), endpoint, covered))
        except ModelError as error:
            return _without_judgement(page, error, language)
        return Consulted(page + said(Joined(section(_TITLE, lines), "\n"), language) + "\n")

    return consult


def _without_judgement(page: str, error: ModelError, language: Language) -> Consulted:
    lines = section(_TITLE, [Statement(_NONE, why=error.say(language))])
    return Consulted(page + said(Joined(lines, "\n"), language) + "\n", error)


def _prepared(
    analysis: Analysis, settings: Settings, language: Language
) -> tuple[Question, Digest, Joined]:
    if not analysis.session.turns:
        raise ModelError("not_set_up", _NO_TURNS)
    budget, excerpts = settings.model.budget_tokens, settings.excerpts
    setbacks = setbacks_in(analysis.reports)
    question, digest = question_for(analysis, setbacks, budget, language, excerpts=excerpts)
    return question, digest, coverage(digest, budget, excerpts=excerpts)
