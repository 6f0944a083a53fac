"""Where the time goes, over all of a target's trials."""

from collections import Counter

from bench.profiling import PARTS
from bench.results import Results
from bench.tables.layout import Row, align

TOP_SYMBOLS = 8


def render(results: Results) -> str:
    rows: list[Row] = []
    details = []
    for target in results.grouped():
        parts: Counter[str] = Counter()
        symbols: Counter[str] = Counter()
        for trial in results.trials:
            if trial.target == target and (profile := trial.measurement.profile):
                parts.update(profile.parts)
                symbols.update(profile.engine_symbols)
        if total := parts.total():
            shares = {f"% {part}": f"{100 * parts[part] / total:.1f}" for part in PARTS}
            rows.append({"target": target, **shares, "samples": f"{total:,}"})
            details.append(f"\nThe engine's top symbols on {target}, as shares of all the time")
            details += [f"{n / total:7.1%}  {name}" for name, n in symbols.most_common(TOP_SYMBOLS)]
    return "\n".join([align(rows), *details]) if rows else "Only lpcfuzz-profiled takes samples."
