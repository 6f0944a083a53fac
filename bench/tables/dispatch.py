"""How much of the logical PC's gain another kind of dispatch recovers, with edges alone."""

from math import isfinite
from statistics import median

from bench.measures import GUEST_PCS, TIME, Measure
from bench.results import Results
from bench.tables import overview
from bench.tables.comparison import shown_median
from bench.tables.layout import Row, align
from bench.trial import Measurement

WITH_LOGICAL_PC = {
    "lpcfuzz-edges": "lpcfuzz",
    "libFuzzer": "libFuzzer-annotated",
    "AFL++": "AFL++-annotated",
}

NOTE = """\
Medians with: a switch / this dispatch / a switch and the logical PC.
Recovered is (second - first) / (third - first), where the third is a gain."""


def render(results: Results) -> str:
    """A target named VM-KIND is a variant of the one named VM, which has a switch."""
    groups, limit = results.grouped(), results.time_limit
    rows: list[Row] = []
    for target, group in groups.items():
        switch = groups.get(target.rpartition("-")[0], {})
        for name, annotated in WITH_LOGICAL_PC.items():
            if name in group and name in switch and annotated in switch:
                three = [switch[name], group[name], switch[annotated]]
                cells = _cells(GUEST_PCS, "pcs", three, limit) | _cells(TIME, "time", three, limit)
                rows.append({"target": target, "contestant": name, **cells})
    return "\n\n".join([overview.render(results), *([align(rows), NOTE] if rows else [])])


def _cells(measure: Measure, name: str, three: list[list[Measurement]], limit: float) -> Row:
    switch, this, logical = (median(measure.values(runs)) for runs in three)
    is_gain = logical < switch if measure.spent else logical > switch
    is_known = is_gain and isfinite(switch + this)
    return {
        name: " / ".join(shown_median(measure, runs, limit) for runs in three),
        f"{name} recovered": f"{(this - switch) / (logical - switch):z.0%}" if is_known else "",
    }
