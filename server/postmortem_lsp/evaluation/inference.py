"""Intervals and exact tests for paired outcomes. SciPy is needed only when one is computed."""

from collections.abc import Sequence
from importlib.util import find_spec
from math import isnan, sqrt
from typing import cast

from postmortem_lsp.outputs.records import Record

CONFIDENCE = 0.95


class Interval(Record):
    low: float
    high: float


def is_available() -> bool:
    return find_spec("scipy") is not None


def sign_test(differences: Sequence[float]) -> float:
    """The exact two-sided p-value. On successes and failures this is McNemar's exact test."""
    from scipy.stats import binomtest

    rises = [difference > 0 for difference in differences if difference]
    return float(binomtest(sum(rises), len(rises)).pvalue) if rises else 1.0


def median_interval(differences: Sequence[float]) -> Interval | None:
    """From order statistics, so it assumes no distribution. Five pairs are too few for one."""
    from scipy.stats import quantile_test

    test = quantile_test([float(each) for each in differences])
    # SciPy's stubs take the interval for one float.
    low, high = cast("tuple[float, float]", test.confidence_interval(CONFIDENCE))
    return None if isnan(low) or isnan(high) else Interval(float(low), float(high))


def rate_difference_interval(both: int, wins: int, losses: int, neither: int) -> Interval:
    """Newcombe's square-and-add interval for paired proportions (1998, method 10).

    Unlike Wald's or a bootstrap's, it keeps its width when few pairs differ, or none.
    """
    pairs = both + wins + losses + neither
    treated_below, treated_above = _wilson_margins(both + wins, pairs)
    baseline_below, baseline_above = _wilson_margins(both + losses, pairs)
    association: float = both * neither - wins * losses
    if association > 0:
        association = max(0, association - pairs / 2)
    totals = (both + wins) * (losses + neither) * (both + losses) * (wins + neither)
    correlation = association / sqrt(totals) if totals else 0

    def combined(one: float, other: float) -> float:
        return sqrt(one**2 + other**2 - 2 * correlation * one * other)

    delta = (wins - losses) / pairs
    return Interval(
        max(-1.0, delta - combined(treated_below, baseline_above)),
        min(1.0, delta + combined(treated_above, baseline_below)),
    )


def _wilson_margins(successes: int, trials: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(successes, trials).proportion_ci(CONFIDENCE, method="wilson")
    return successes / trials - float(low), float(high) - successes / trials
