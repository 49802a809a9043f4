"""The retrospective that the log supports by itself, as Markdown."""

from postmortem_lsp.excerpts.labels import Labels
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.retro.courses import courses
from postmortem_lsp.retro.decisions import decisions
from postmortem_lsp.retro.header import header
from postmortem_lsp.retro.pitfalls import pitfalls
from postmortem_lsp.retro.practices import practices
from postmortem_lsp.retro.setbacks import setbacks_in
from postmortem_lsp.retro.statements import Joined, said, section
from postmortem_lsp.retro.summary import summary
from postmortem_lsp.sessions import Analysis

_QUOTE_WIDTH = 100
_SUMMARY = Phrase("Summary", "总结")
_COURSE = Phrase("Course", "经过")
_DECISIONS = Phrase("Decision points", "决策点")
_PITFALLS = Phrase("Pitfalls", "踩过的坑")
_PRACTICES = Phrase("Practices that worked", "可复用的做法")


def retrospective(analysis: Analysis, language: Language = "en", *, excerpts: bool = True) -> str:
    """Sends nothing. Without `excerpts` it is shareable."""
    reports = analysis.reports
    setbacks = setbacks_in(reports)
    sections = {
        _SUMMARY: summary(reports, setbacks, language, excerpts=excerpts),
        _COURSE: courses(reports if analysis.session.turns else [], excerpts=excerpts),
        _DECISIONS: decisions(reports, setbacks),
        _PITFALLS: pitfalls(analysis, setbacks, excerpts=excerpts),
        _PRACTICES: practices(reports, setbacks),
    }
    lines = list(header(analysis, excerpts=excerpts))
    for title, content in sections.items():
        lines += section(title, list(content))
    labels = Labels(analysis.transcript, _QUOTE_WIDTH, excerpts=excerpts)
    return said(Joined(lines, "\n"), language, labels) + "\n"
