"""How much of the logical PC's gain another kind of dispatch recovers, with edges alone."""

from statistics import median

from bench.measures import GUEST_PCS
from bench.results import Results
from bench.tables import overview
from bench.tables.layout import Row, align, number

NOTE = "Median guest pcs. Recovered: (this - switch) / (logical PC - switch)."


def render(results: Results) -> str:
    """A target named VM-KIND is a variant of the one named VM, which has a switch."""
    pcs = {
        (target, name): median(GUEST_PCS.values(runs))
        for target, group in results.grouped().items()
        for name, runs in group.items()
    }
    rows: list[Row] = []
    for (target, name), reached in pcs.items():
        base = target.rpartition("-")[0]
        switch, logical = pcs.get((base, name)), pcs.get((base, "lpcfuzz"))
        if name == "lpcfuzz" or switch is None or logical is None:
            continue
        gain = logical - switch
        rows.append(
            {
                "target": target,
                "contestant": name,
                "switch": number(switch),
                "this": number(reached),
                "logical PC": number(logical),
                "recovered": f"{(reached - switch) / gain:.0%}" if gain > 0 else "",
            }
        )
    return "\n\n".join([overview.render(results), *([align(rows), NOTE] if rows else [])])
