"""Asking the user's model. Each request is made ready from the analysis, and sent without it."""

from functools import partial

from msgspec import structs

from postmortem_lsp.language import Phrase
from postmortem_lsp.lsp.case import Case
from postmortem_lsp.lsp.errands.stage import Errand, Stage
from postmortem_lsp.model.endpoint import endpoint_from
from postmortem_lsp.model.review import reviews_of
from postmortem_lsp.model.review_output import review_text
from postmortem_lsp.retro.consulting import consultation

_WAITING = Phrase("Waiting for the model", "正在等待模型")


def judgement(case: Case) -> Errand:
    consult = consultation(case.analysis, case.settings, case.language)

    async def run(stage: Stage) -> None:
        if consulted := await stage.wait_for(_WAITING, case.host, consult):
            await stage.show_text("retrospective.md", consulted.markdown)
            if consulted.error:
                raise consulted.error

    return run


def review(case: Case) -> Errand:
    reports, transcript, model = [case.report], case.analysis.transcript, case.settings.model
    # Once the model is named, a review reads nothing from the log.
    model = structs.replace(model, name=endpoint_from(model, transcript).model)
    ask = partial(reviews_of, reports, transcript, model, case.language)

    async def run(stage: Stage) -> None:
        if reviews := await stage.wait_for(_WAITING, case.host, ask):
            if reviews[0].error:
                raise reviews[0].error
            # As plain text: a message or Markdown would make links of the model's words.
            await stage.show_text("model-review.txt", review_text(reports, reviews, case.language))

    return run
