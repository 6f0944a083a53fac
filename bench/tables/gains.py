"""What one contestant gains over another, with a suite's targets pooled."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from bench.measures import EDGES, Measure
from bench.results import Results
from bench.stats import SIGNIFICANCE, van_elteren
from bench.tables.comparison import LOSS, TIE, WIN
from bench.tables.layout import Row, markdown, p_value
from bench.trial import Measurement

Pair = tuple[list[Measurement], list[Measurement]]  # our trials of one target, and theirs

NEEDIEST = "Loses most without it"
LEGEND = f"""\
A cell is the gain of having the thing: above 1 it helps. Bold is p < {SIGNIFICANCE}, with the \
targets pooled.
No p is corrected for the number of cells or targets."""


@dataclass(frozen=True)
class Gain:
    ratio: float  # above 1 if ours is better
    p: float
    verdict: str


def pairs(results: Results, measure: Measure, ours: str, theirs: str) -> dict[str, Pair]:
    """By target, for those on which both have the measure."""
    return {
        target: (group[ours], group[theirs])
        for target, group in results.grouped().items()
        if all(any(measure.values(group.get(name, []))) for name in (ours, theirs))
    }


def gain(measure: Measure, targets: Sequence[Pair], limit: float) -> Gain:
    def typical(runs: list[Measurement]) -> float:
        return geometric_mean(value or 1 for value in measure.floors(runs, limit))  # a count of 0

    # Ordered so that ours is better if the first is the larger.
    sides = [(theirs, ours) if measure.spent else (ours, theirs) for ours, theirs in targets]
    ratio = geometric_mean(typical(above) / typical(below) for above, below in sides)
    p, better = van_elteren([(measure.values(a), measure.values(b)) for a, b in sides])
    # One target's great ratio can outweigh the ranks of all the rest, and then neither is trusted.
    is_clear = p < SIGNIFICANCE and better == (ratio > 1)
    return Gain(ratio, p, (WIN if better else LOSS) if is_clear else TIE)


def render_verdict(results: Results, measure: Measure, ours: str, theirs: str) -> str:
    targets = list(pairs(results, measure, ours, theirs).values())
    if not targets:
        return ""
    pooled = gain(measure, targets, results.time_limit)
    return (
        f"{measure.title}, pooled over {len(targets)} of {len(results.targets)} targets: "
        f"{ours} against {theirs}: {pooled.ratio:,.3f}x, p {p_value(pooled.p)}, {pooled.verdict}"
    )


def render_table(
    suites: Sequence[str], saved: dict[str, tuple[Results, Measure]], ours: str
) -> str:
    """A column for each of the suites, whether or not it has saved results."""
    names = dict.fromkeys(t.contestant for results, _ in saved.values() for t in results.trials)
    rows = [
        {"Switched off": f"`{name}`", **dict.fromkeys(suites, ""), **_cells(saved, ours, name)}
        for name in names
        if name != ours
    ]
    if not rows:
        return f"No trials to compare with those of {ours}."
    notes = [_describe(results, measure) for results, measure in saved.values() if results.trials]
    return "\n\n".join([LEGEND, "\n".join(notes), markdown(rows)])


def _describe(results: Results, measure: Measure) -> str:
    return (
        f"- {results.suite}: {measure.title.lower()}; {len(results.trials):,} trials of at most "
        f"{results.time_limit} s, {results.parallel} at a time, on {results.machine['cpu']}; "
        f"engine {results.engine}."
    )


def _cells(saved: dict[str, tuple[Results, Measure]], ours: str, theirs: str) -> Row:
    cells, needs = {}, []
    for suite, (results, measure) in saved.items():
        targets, limit = pairs(results, measure, ours, theirs), results.time_limit
        if not targets:
            continue
        pooled = gain(measure, list(targets.values()), limit)
        shown = _ratio(measure, pooled)
        cells[suite] = shown if pooled.verdict == TIE else f"**{shown}**"
        if len(targets) < len(results.targets):
            cells[suite] += f" ({len(targets)} of {len(results.targets)})"
        for target, pair in targets.items():
            own = gain(measure, [pair], limit)
            if own.verdict == WIN:
                needs.append((own.ratio, f"{target} {_ratio(measure, own)}, p {p_value(own.p)}"))
    return cells | {NEEDIEST: max(needs)[1] if needs else ""}


def _ratio(measure: Measure, shown: Gain) -> str:
    """Edges differ by much less than times do."""
    return f"{shown.ratio:,.{3 if measure == EDGES else 2}f}"
