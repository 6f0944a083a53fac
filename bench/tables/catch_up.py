"""How soon the first contestant has the edges that each other one has at the end of its trials."""

from math import inf
from statistics import median

from bench.results import Results
from bench.tables.layout import Row, align, number
from bench.trial import Measurement, Point


def render(results: Results) -> str:
    rows: list[Row] = []
    for target, group in results.grouped().items():
        curves = {name: _curves(runs) for name, runs in group.items()}
        first = next(iter(curves))
        for name, own in curves.items():
            if not own:
                continue
            edges, seconds = median(curve[-1].edges for curve in own), own[0][-1].seconds
            needed = median([_seconds_to(edges, curve) for curve in curves[first]] or [inf])
            rows.append(
                {
                    "target": target,
                    "contestant": name,
                    "seconds": f"{seconds:g}",
                    "edges": number(edges),
                    "runs/s": number(median(run.executions_per_second for run in group[name])),
                    f"seconds for {first}": "" if name == first else _shown(needed, results),
                }
            )
    return align(rows)


def _curves(runs: list[Measurement]) -> list[list[Point]]:
    return [run.coverage.curve for run in runs if run.coverage]


def _seconds_to(edges: float, curve: list[Point]) -> float:
    return next((point.seconds for point in curve if point.edges >= edges), inf)


def _shown(seconds: float, results: Results) -> str:
    return f"{seconds:.2g}" if seconds < inf else f">{results.time_limit:g}"
