"""Made-up reviews of the corpus, which agree and disagree by design. No person reviewed it."""

from collections.abc import Iterator
from typing import Any

Labels = tuple[str, list[int], str]

_REVIEWERS = ("script-a", "script-b")
_AGREED: dict[str, Labels] = {
    "edit-finds-no-match": ("tool_error", [2], "actionable"),
    "sandbox-refuses-a-write": ("tool_error", [1], "actionable"),
    "plugin-fails-without-a-code": ("tool_error", [1], "insufficient_evidence"),
    "key-is-refused": ("turn_failed", [1], "actionable"),
    "call-is-never-answered": ("missing_result", [2], "partly_actionable"),
    "retry-is-pending": ("model_retry", [1], "not_actionable"),
    "read-then-edit": ("none", [], "not_actionable"),
    "user-stops-a-command": ("cancelled", [], "not_actionable"),
}
_DISPUTED: dict[str, tuple[Labels, Labels]] = {
    "same-edit-fails-thrice": (
        ("tool_error", [1], "actionable"),
        ("retry_loop", [1, 2, 3], "actionable"),
    ),
    "provider-fails-after-a-failed-edit": (
        ("turn_failed", [2], "actionable"),
        ("tool_error", [1], "actionable"),
    ),
    "abort-has-no-cause": (
        ("turn_failed", [1], "insufficient_evidence"),
        ("cancelled", [], "not_actionable"),
    ),
    "quota-is-spent": (
        ("turn_failed", [1], "actionable"),
        ("turn_failed", [1], "partly_actionable"),
    ),
}
# Each ruling sides with the first review. The last names a reviewer who gave none.
_RULINGS = {
    "same-edit-fails-thrice": _REVIEWERS,
    "provider-fails-after-a-failed-edit": _REVIEWERS,
    "abort-has-no-cause": ("script-a", "script-d"),
}


def annotations() -> Iterator[dict[str, Any]]:
    for name, reviews in ({key: (both, both) for key, both in _AGREED.items()} | _DISPUTED).items():
        for reviewer, labels in zip(_REVIEWERS, reviews, strict=True):
            yield _record(name, labels, reviewerId=reviewer)
    yield _record("context-overflows", ("turn_failed", [1], "actionable"), reviewerId="script-a")


def adjudications() -> Iterator[dict[str, Any]]:
    for name, reviewers in _RULINGS.items():
        yield _record(name, _DISPUTED[name][0], adjudicatorId="script-c", reviewerIds=reviewers)


def _record(name: str, labels: Labels, **who: object) -> dict[str, Any]:
    fields = dict(zip(("primaryIssue", "evidenceSteps", "actionability"), labels, strict=True))
    return {"schemaVersion": "1", "recordId": name} | who | fields
