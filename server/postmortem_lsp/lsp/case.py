"""The turn that an action is about, and what the user's settings allow for it."""

from contextlib import suppress
from functools import cached_property

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.lsp.editor import Editor
from postmortem_lsp.sessions import Analysis


class Case:
    def __init__(self, analysis: Analysis, report: Report, editor: Editor) -> None:
        self.analysis = analysis
        self.report = report
        self.settings = editor.settings
        self.language = editor.language

    @cached_property
    def host(self) -> str:
        """That of the user's endpoint. Empty if there is none that can be used."""
        if url := self.settings.model.base_url:
            from postmortem_lsp.model.endpoint import host_of

            with suppress(PostmortemError):
                return host_of(url)
        return ""

    @property
    def can_be_reviewed(self) -> bool:
        if not (self.host and self.report.can_be_repaired):
            return False
        from postmortem_lsp.model.review import is_reviewable

        return is_reviewable(self.report)

    @cached_property
    def can_be_recovered(self) -> bool:
        if not self.report.can_be_repaired or self.analysis.last_report.is_live:
            return False
        from postmortem_lsp.recovery.availability import can_recover

        return can_recover(self.analysis.transcript)
