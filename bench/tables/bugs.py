"""What it took to reach each bug, against the first contestant."""

from collections.abc import Callable
from statistics import geometric_mean, median

from bench.results import Results
from bench.tables.layout import Row, align, mebibytes
from bench.trial import Bug, Measurement

SHORTEST_SECONDS = 0.001  # keeps a ratio finite when a fuzzer's clock has not yet ticked


def by_time(results: Results) -> str:
    return _render(results, "time", lambda cost: max(cost.seconds, SHORTEST_SECONDS))


def by_executions(results: Results) -> str:
    return _render(results, "executions", lambda cost: cost.executions)


def _render(results: Results, measure: str, value: Callable[[Bug], float]) -> str:
    rows: list[Row] = []
    ratios: dict[str, list[float]] = {}
    first = results.trials[0].contestant
    for target, group in results.grouped().items():
        costs = {name: _median_cost(runs, results.time_limit) for name, runs in group.items()}
        for name, runs in group.items():
            ratio = value(costs[name]) / value(costs[first])
            ratios.setdefault(name, []).append(ratio)
            rows.append(
                {
                    "target": target,
                    "contestant": name,
                    "solved": _solved(runs),
                    "seconds": f"{costs[name].seconds:.3f}",
                    "executions": f"{costs[name].executions:,}",
                    f"{measure}/{first}": f"{ratio:.2f}x" if name != first else "",
                    "largest corpus": f"{max(run.corpus_size for run in runs):,}",
                    "peak MiB": mebibytes(run.peak_memory for run in runs),
                }
            )

    totals = [
        {
            "contestant": name,
            "solved": _solved([t.measurement for t in results.trials if t.contestant == name]),
            f"{measure}/{first}, geometric mean": (
                f"{geometric_mean(ratios[name]):.2f}x" if name != first else ""
            ),
        }
        for name in ratios
    ]
    note = f"A miss counts as {results.time_limit} s and the executions that it had made."
    return "\n\n".join([align(rows), align(totals), note])


def _median_cost(runs: list[Measurement], limit: int) -> Bug:
    costs = [run.bug or Bug(limit, run.executions) for run in runs]
    return Bug(
        median(cost.seconds for cost in costs), round(median(cost.executions for cost in costs))
    )


def _solved(runs: list[Measurement]) -> str:
    return f"{sum(run.bug is not None for run in runs)}/{len(runs)}"
