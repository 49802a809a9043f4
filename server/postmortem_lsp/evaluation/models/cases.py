"""The reports that models are asked to review, each with the answer that counts as right."""

from collections.abc import Iterator

from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.evaluation.annotations import Reference
from postmortem_lsp.evaluation.corpus import report_on, split_of
from postmortem_lsp.evaluation.models.settings import RunSettings
from postmortem_lsp.evaluation.reading import read
from postmortem_lsp.evaluation.records import DatasetRecord
from postmortem_lsp.language import Phrase
from postmortem_lsp.model.review import is_reviewable

_NO_CASES = Phrase(
    "no record of the {split} split has a failure to review", "{split} 划分中没有可供评审的失败记录"
)


class Case(Struct, frozen=True):
    record: DatasetRecord
    report: Report
    reference: Reference


def cases_for(settings: RunSettings, reviewed: list[Reference]) -> list[Case]:
    """A reference from `reviewed` takes the place of a record's own labels."""
    cases = list(_cases(settings, {reference.record_id: reference for reference in reviewed}))
    if not cases:
        raise PostmortemError(_NO_CASES, {"split": settings.split})
    return cases[: settings.limit or None]


def _cases(settings: RunSettings, reviewed: dict[str, Reference]) -> Iterator[Case]:
    for entry in read(settings.records, DatasetRecord):
        record = entry.record
        if record.expected.decision == "detected" and split_of(record.id) == settings.split:
            report = report_on(record)
            if report and is_reviewable(report):
                yield Case(record, report, reviewed.get(record.id) or _own(record, report))


def _own(record: DatasetRecord, report: Report) -> Reference:
    codes = record.expected.finding_codes
    steps = [finding.step for finding in report.findings if finding.code in codes[:1]]
    return Reference(record.id, "seed", codes[0] if codes else "none", steps[:1])
