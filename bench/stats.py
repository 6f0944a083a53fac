"""Statistics by rank alone, so that a miss can be infinite and tie with every other miss."""

from collections.abc import Sequence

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
