"""Shares, which a result leaves out when there is nothing to count."""

from collections.abc import Iterable


def rate(outcomes: Iterable[bool | None]) -> float | None:
    """The share of true among the outcomes that are known."""
    known = [outcome for outcome in outcomes if outcome is not None]
    return sum(known) / len(known) if known else None
