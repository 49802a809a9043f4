"""Against values that were not computed here."""

from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postmortem_lsp.evaluation.agreement import cohen_kappa, krippendorff_alpha
from postmortem_lsp.evaluation.inference import (
    Interval,
    median_interval,
    rate_difference_interval,
    sign_test,
)

counts = st.integers(0, 40)


def test_the_interval_is_that_of_the_r_package_contingencytables():
    # Its tests give these limits for the table of Cavo et al. (2012).
    interval = rate_difference_interval(59, 6, 16, 80)
    assert (interval.low, interval.high) == pytest.approx((-0.1186, -0.0046), abs=5e-5)


@given(counts, counts, counts, counts.map(lambda count: count + 1))
def test_the_interval_has_width_holds_the_estimate_and_mirrors(both, wins, losses, neither):
    interval = rate_difference_interval(both, wins, losses, neither)
    mirrored = rate_difference_interval(both, losses, wins, neither)
    assert -1 <= interval.low < (wins - losses) / (both + wins + losses + neither) < interval.high
    assert (interval.low, interval.high) == pytest.approx((-mirrored.high, -mirrored.low))


@pytest.mark.parametrize(
    ("wins", "losses", "p"), [(6, 16, 0.0524788), (1, 7, 0.0703125), (0, 0, 1)]
)
def test_the_p_value_is_that_of_statsmodels_exact_mcnemar(wins, losses, p):
    assert sign_test([1] * wins + [-1] * losses + [0] * 9) == pytest.approx(p, abs=1e-7)


@given(counts, counts)
def test_the_p_value_is_twice_the_binomial_tail(wins, losses):
    tail = sum(comb(wins + losses, k) for k in range(min(wins, losses) + 1)) / 2 ** (wins + losses)
    assert sign_test([2.5] * wins + [-7] * losses) == pytest.approx(min(1, 2 * tail))


@pytest.mark.parametrize(
    ("size", "ranks"), [(5, None), (6, (1, 6)), (10, (2, 9)), (20, (6, 15)), (100, (40, 61))]
)
def test_the_median_interval_takes_the_tabulated_ranks(size, ranks):
    assert median_interval(range(size, 0, -1)) == (ranks and Interval(*ranks))


def test_kappa_is_that_of_statsmodels():
    ratings = ["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15
    assert cohen_kappa(ratings) == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("first", "second", "alpha"),
    [("0100000010", "1110010000", 0.0952381), ("aabbdcccedda", "babbbccceddd", 0.6919643)],
)
def test_alpha_is_that_of_the_krippendorff_package(first, second, alpha):
    assert krippendorff_alpha(list(zip(first, second, strict=True))) == pytest.approx(alpha)


@pytest.mark.parametrize("measure", [cohen_kappa, krippendorff_alpha])
def test_one_label_throughout_leaves_agreement_undefined(measure):
    assert measure(["aa"] * 4) is None
