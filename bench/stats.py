"""Statistics by rank alone, so that a miss can be infinite and tie with every other miss."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from statistics import mean

SIGNIFICANCE = 0.05


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """The order statistics that hold the median with 95% confidence; under 6 values, the range."""
    from scipy.stats import binom  # it takes a second to load, which a usage error should not

    ordered = sorted(values)
    outside = max(int(binom.ppf(SIGNIFICANCE / 2, len(ordered), 0.5)) - 1, 0)
    return ordered[outside], ordered[-1 - outside]


def mann_whitney(first: Sequence[float], second: Sequence[float]) -> tuple[float, float]:
    """The two-sided p-value, and A12: the chance that a first value is the larger, a tie half."""
    from scipy.stats import mannwhitneyu

    if len({*first, *second}) == 1:
        return 1, 0.5
    test = mannwhitneyu(first, second, alternative="two-sided")
    return float(test.pvalue), float(test.statistic) / (len(first) * len(second))


def pooled_a12(strata: Sequence[tuple[Sequence[float], Sequence[float]]]) -> float:
    """The mean of A12 over the strata, so that each counts alike whatever its number of values."""
    return mean(
        mean((a > b) + (a == b) / 2 for a in first for b in second) for first, second in strata
    )


def van_elteren(strata: Sequence[tuple[Sequence[float], Sequence[float]]]) -> tuple[float, bool]:
    """The two-sided p-value, and whether first values tend to be the larger.

    Values are ranked only within their stratum, and each rank is divided by the stratum's size plus
    one. The p-value counts every way to deal out each stratum's ranks: with a few trials and many
    tied misses, the usual normal approximation would be far too small.
    """
    import numpy

    # Scores must be whole. This scale rounds none if the strata are of one size.
    scale = max(len(first) + len(second) for first, second in strata) + 1
    chances, observed = numpy.ones(1), 0  # of each sum of the first values' scores
    for first, second in strata:
        values, count = sorted([*first, *second]), len(first)
        ranks = {v: bisect_left(values, v) + bisect_right(values, v) + 1 for v in values}  # doubled
        scores = {value: round(rank * scale / (len(values) + 1)) for value, rank in ranks.items()}
        observed += sum(scores[value] for value in first)
        ways = numpy.zeros((count + 1, 2 * scale * count + 1))  # by how many are taken, and sum
        ways[0, 0] = 1
        for value in values:
            ways[1:, scores[value] :] += ways[:-1, : -scores[value]].copy()
        chances = numpy.convolve(chances, ways[count] / ways[count].sum())
    below, above = float(chances[: observed + 1].sum()), float(chances[observed:].sum())
    return min(1, 2 * min(below, above)), above < below
