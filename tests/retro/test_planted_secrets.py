import json

import pytest

from postmortem_lsp.retro.consulting import dry_run
from postmortem_lsp.retro.page import retrospective
from postmortem_lsp.sessions import analyse
from postmortem_lsp.sessions.views import prompt_with_context
from postmortem_lsp.settings import Settings
from tests.support.secrets import pieces_of, planted_secrets
from tests.support.shared import CORPUS, needs_corpus


def outputs_of(analysis, excerpts):
    yield retrospective(analysis, excerpts=excerpts)
    if analysis.session.turns:
        yield dry_run(analysis, Settings(excerpts=excerpts), "en").body
    for report in analysis.reports:
        if excerpts and report.can_be_repaired:
            yield prompt_with_context(analysis, report, "en")


@needs_corpus
@pytest.mark.parametrize("excerpts", [True, False])
def test_no_planted_secret_gets_out_even_in_part(excerpts):
    masks = 0
    for path in sorted((CORPUS / "recorded").glob("*/*/truth.json")):
        truth = json.loads(path.read_text())
        planted = planted_secrets(truth)
        forbidden = set().union(*map(pieces_of, planted), [] if excerpts else truth["canaries"])
        for log in truth["logs"]:
            text = "\n".join(outputs_of(analyse(path.parent / log, ended=True), excerpts))
            assert [piece for piece in forbidden if piece in text] == [], path
            masks += text.count("***")
    assert masks > 1000 or not excerpts
