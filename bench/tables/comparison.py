"""One measure, with the first contestant tested against each other one."""

from collections import Counter
from math import inf
from statistics import geometric_mean, median

from bench.measures import Measure
from bench.results import Results
from bench.stats import SIGNIFICANCE, mann_whitney, median_interval, pooled_a12, van_elteren
from bench.tables.layout import Row, align, number, p_value
from bench.trial import Measurement

VERDICTS = WIN, TIE, LOSS = "win", "= tie", "! LOSS"


def render(results: Results, measure: Measure) -> str:
    first, limit = results.trials[0].contestant, results.time_limit
    rows: list[Row] = []
    leads: dict[str, list[float]] = {}
    for target, group in results.grouped().items():
        for name, runs in group.items():
            if not any(measure.values(runs)):
                continue
            row = {"target": target, "contestant": name, **_summary(measure, runs, limit)}
            row |= dict.fromkeys(["lead", "p", "A12", "verdict"], "")
            if name != first and first in group:
                lead, shown = _lead(measure, group[first], runs, limit)
                leads.setdefault(name, []).extend([lead] if lead else [])
                row |= {"lead": shown, **_test(measure, group[first], runs)}
            rows.append(row)
    if not rows:
        return ""
    parts = [f"{measure.title}: {first} against each", align(rows)]
    if leads and len(results.grouped()) > 1:
        totals = [
            _total(name, ratios, rows) | _pooled(results, measure, first, name)
            for name, ratios in leads.items()
        ]
        parts.append(align(totals))
    return "\n\n".join(parts)


def shown_median(measure: Measure, runs: list[Measurement], limit: float) -> str:
    return ">" * _is_open(measure, runs) + number(median(measure.floors(runs, limit)))


def _is_open(measure: Measure, runs: list[Measurement]) -> bool:
    return median(measure.values(runs)) == inf


def _summary(measure: Measure, runs: list[Measurement], limit: float) -> Row:
    ends = median_interval(measure.values(runs)), median_interval(measure.floors(runs, limit))
    interval = (
        f">{number(floor)}" if end == inf else number(end) for end, floor in zip(*ends, strict=True)
    )
    solved = f"{sum(run.bug is not None for run in runs)}/{len(runs)}"
    return {
        "solved": solved if measure.spent else "",
        "trials": "" if measure.spent else str(len(runs)),
        "median": shown_median(measure, runs, limit),
        "interval": " - ".join(interval),
    }


def _lead(
    measure: Measure, ours: list[Measurement], theirs: list[Measurement], limit: float
) -> tuple[float, str]:
    """The ratio of medians, above 1 if ours is better; 0 if there is none."""
    above, below = (theirs, ours) if measure.spent else (ours, theirs)
    top, bottom = (median(measure.floors(runs, limit)) for runs in (above, below))
    if not top or not bottom:
        return 0, ""
    if _is_open(measure, above) and _is_open(measure, below):
        return 1, ""
    bound = ">" * _is_open(measure, above) + "<" * _is_open(measure, below)
    return top / bottom, f"{bound}{top / bottom:,.2f}x"


def _test(measure: Measure, ours: list[Measurement], theirs: list[Measurement]) -> Row:
    p, larger = mann_whitney(measure.values(ours), measure.values(theirs))
    better = 1 - larger if measure.spent else larger
    verdict = TIE if p >= SIGNIFICANCE else WIN if better > 0.5 else LOSS
    return {"p": p_value(p), "A12": f"{better:.2f}", "verdict": verdict}


def _pooled(results: Results, measure: Measure, first: str, name: str) -> Row:
    better, worse = (name, first) if measure.spent else (first, name)
    groups = [group for group in results.grouped().values() if {first, name} <= set(group)]
    strata = [(measure.values(group[better]), measure.values(group[worse])) for group in groups]
    return {"pooled p": p_value(van_elteren(strata)[0]), "A12": f"{pooled_a12(strata):.2f}"}


def _total(name: str, leads: list[float], rows: list[Row]) -> Row:
    own = [row for row in rows if row["contestant"] == name]
    verdicts = Counter(row["verdict"] for row in own)
    return {
        "contestant": name,
        "lead, geometric mean": f"{geometric_mean(leads):,.2f}x" if leads else "",
        **{verdict: str(verdicts[verdict]) for verdict in VERDICTS},
    }
