from math import comb, inf

import pytest

from bench.stats import mann_whitney, median_interval, van_elteren


@pytest.mark.parametrize(
    ("count", "ranks"), [(1, (1, 1)), (5, (1, 5)), (6, (1, 6)), (10, (2, 9)), (100, (40, 61))]
)
def test_the_interval_has_the_ranks_of_the_sign_test(count, ranks):
    assert median_interval(range(count, 0, -1)) == ranks


def test_samples_apart_have_the_least_exact_p():
    assert mann_whitney([6, 7, 8, 9, 10], [1, 2, 3, 4, 5]) == pytest.approx((2 / comb(10, 5), 1))


def test_overlapping_samples():
    # Of the 20 ways to split six ranks, 7 have a U of at most 3.
    assert mann_whitney([1, 3, 5], [2, 4, 6]) == pytest.approx((14 / 20, 3 / 9))


def test_one_stratum_gives_the_exact_rank_test():
    assert van_elteren([([1, 3, 5], [2, 4, 6])]) == (pytest.approx(14 / 20), False)
    assert van_elteren([([1], [inf] * 9)]) == (pytest.approx(2 / 10), False)
    assert van_elteren([([inf] * 3, [inf] * 3)])[0] == 1


def test_strata_pool_their_ranks_whatever_their_scale_and_size():
    strata = [([3, 4], [1, 2]), ([300, 400], [100, 200, 250]), ([0.2], [0.1])]
    assert van_elteren(strata) == (pytest.approx(2 / (comb(4, 2) * comb(5, 2) * 2)), True)
    assert van_elteren([([3, 4], [1, 2]), ([10, 20], [30, 40])])[0] == 1


def test_misses_tie_for_worst():
    assert mann_whitney([inf] * 5, [inf] * 5) == (1, 0.5)
    # By hand: U = 0, variance 100 / 12 * (21 - 990 / 380), z = 49.5 / 12.381.
    assert mann_whitney(range(10), [inf] * 10) == pytest.approx((6.39e-5, 0), rel=0.01)
    assert mann_whitney([1, inf], [inf, inf])[1] == 0.25
