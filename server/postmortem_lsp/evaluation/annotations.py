"""Reference labels from double review and adjudication, and how well the reviewers agree."""

from collections import defaultdict
from collections.abc import Hashable
from pathlib import Path
from typing import Literal, TypeVar

from postmortem_lsp.evaluation.agreement import cohen_kappa, krippendorff_alpha
from postmortem_lsp.evaluation.datasets import ADJUDICATIONS, ANNOTATIONS, file_in, manifest_of
from postmortem_lsp.evaluation.rates import rate
from postmortem_lsp.evaluation.reading import Entry, read
from postmortem_lsp.evaluation.records import Adjudication, Annotation, Labels, PrimaryIssue
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.records import Actionability, Record

L = TypeVar("L", bound=Labels)
Source = Literal["seed", "human_agreement", "human_adjudication"]

_REPEATED_STEP = Phrase("evidenceSteps repeats a step", "evidenceSteps 中有重复的步骤")
_NOT_TWO = Phrase(
    "needs one review from each of two reviewers, or an adjudication",
    "需要两位评审各一条评审，或一条裁定",
)
_DISAGREEMENT = Phrase(
    "the reviewers disagree, and no valid adjudication settles it",
    "评审意见不一致，且没有有效的裁定",
)
_DUPLICATE = Phrase(
    "duplicate adjudication; where they differ, none is used", "裁定重复；若彼此不同，则都不采用"
)
_NO_REVIEWS = Phrase("the adjudication has no reviews", "该裁定没有对应的评审")
_OTHER_REVIEWERS = Phrase(
    "the adjudication's reviewerIds are not two reviewers of this record",
    "裁定的 reviewerIds 不是该记录的两位评审",
)


class Reference(Record):
    record_id: str
    source: Source
    primary_issue: PrimaryIssue
    evidence_steps: list[int]
    actionability: Actionability | None = None


class RecordIssue(Record):
    record_id: str
    reason: str


class Corrected(Record):
    cohen_kappa: float | None = None
    krippendorff_alpha: float | None = None


class ChanceCorrected(Record):
    primary_issue: Corrected
    actionability: Corrected
    evidence_steps: Corrected


class AnnotationResult(Record, kw_only=True):
    # How the labels were made, if their dataset says.
    label_status: str | None = None
    double_reviewed_records: int
    exact_agreement_records: int
    primary_issue_agreement: float | None = None
    actionability_agreement: float | None = None
    evidence_step_agreement: float | None = None
    chance_corrected: ChanceCorrected | None = None
    references: list[Reference]
    issues: list[RecordIssue]


def evaluate_annotations(
    path: Path, adjudications: Path | None = None, language: Language = "en"
) -> AnnotationResult:
    """`path` is a file of annotations, or a folder with one and perhaps with its adjudications."""
    file = file_in(path, ANNOTATIONS)
    if adjudications is None and file.name == ANNOTATIONS:
        adjudications = next(file.parent.glob(ADJUDICATIONS), None)
    panel = _Panel(language)
    reviews = panel.by_record(read(file, Annotation, keep_flawed=True))
    rulings = panel.by_record(
        read(
            file_in(adjudications, ADJUDICATIONS), Adjudication, keep_flawed=True, may_be_empty=True
        )
        if adjudications
        else []
    )
    settled = [panel.settle(key, reviews[key], rulings[key]) for key in sorted(reviews | rulings)]
    doubles = [pair for group in reviews.values() if (pair := _double_review(group))]
    result = AnnotationResult(
        label_status=manifest_of(file).label_status,
        double_reviewed_records=len(doubles),
        exact_agreement_records=sum(_verdict(one) == _verdict(other) for one, other in doubles),
        references=[reference for reference in settled if reference],
        issues=panel.issues,
    )
    if doubles:
        _add_agreement(result, doubles)
    return result


class _Panel:
    """Settles each record's labels, and notes what stands in the way."""

    def __init__(self, language: Language) -> None:
        self.issues: list[RecordIssue] = []
        self._language = language

    def by_record(self, entries: list[Entry[L]]) -> defaultdict[str, list[L]]:
        groups: defaultdict[str, list[L]] = defaultdict(list)
        for entry in entries:
            record_id, steps = entry.record.record_id, entry.record.evidence_steps
            if flaw := entry.flaw or (len(set(steps)) < len(steps) and _REPEATED_STEP):
                self.issues.append(RecordIssue(record_id, entry.blame(flaw, self._language)))
            else:
                groups[record_id].append(entry.record)
        return groups

    def settle(
        self, record_id: str, reviews: list[Annotation], rulings: list[Adjudication]
    ) -> Reference | None:
        if not reviews:
            self._note(record_id, _NO_REVIEWS)
        elif ruling := self._ruling(record_id, reviews, rulings):
            return _reference(ruling, "human_adjudication")
        elif not _double_review(reviews):
            self._note(record_id, _NOT_TWO)
        elif _verdict(reviews[0]) != _verdict(reviews[1]):
            self._note(record_id, _DISAGREEMENT)
        else:
            return _reference(reviews[0], "human_agreement")
        return None

    def _ruling(
        self, record_id: str, reviews: list[Annotation], rulings: list[Adjudication]
    ) -> Adjudication | None:
        reviewers = {review.reviewer_id for review in reviews}
        valid = [each for each in rulings if len(reviewers.intersection(each.reviewer_ids)) == 2]
        if len(valid) < len(rulings):
            self._note(record_id, _OTHER_REVIEWERS)
        if len(valid) > 1:
            self._note(record_id, _DUPLICATE)
        return valid[0] if len(set(map(_verdict, valid))) == 1 else None

    def _note(self, record_id: str, reason: Phrase) -> None:
        self.issues.append(RecordIssue(record_id, reason.say(self._language)))


def _double_review(reviews: list[Annotation]) -> tuple[Annotation, Annotation] | None:
    """In the order of the reviewers' ids, so that each keeps to one side."""
    if len(reviews) != 2 or reviews[0].reviewer_id == reviews[1].reviewer_id:
        return None
    first, second = sorted(reviews, key=lambda review: review.reviewer_id)
    return first, second


def _verdict(labels: Labels) -> tuple[Hashable, Hashable, Hashable]:
    return labels.primary_issue, labels.actionability, frozenset(labels.evidence_steps)


def _reference(labels: Labels, source: Source) -> Reference:
    steps = sorted(labels.evidence_steps)
    return Reference(labels.record_id, source, labels.primary_issue, steps, labels.actionability)


def _add_agreement(result: AnnotationResult, doubles: list[tuple[Annotation, Annotation]]) -> None:
    verdicts = [(_verdict(one), _verdict(other)) for one, other in doubles]
    by_label = [[(one[label], other[label]) for one, other in verdicts] for label in range(3)]
    (
        result.primary_issue_agreement,
        result.actionability_agreement,
        result.evidence_step_agreement,
    ) = (rate(one == other for one, other in ratings) for ratings in by_label)
    is_same_two = len({review.reviewer_id for pair in doubles for review in pair}) == 2
    result.chance_corrected = ChanceCorrected(
        *(
            Corrected(cohen_kappa(ratings) if is_same_two else None, krippendorff_alpha(ratings))
            for ratings in by_label
        )
    )
