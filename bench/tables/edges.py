"""Edges that each final corpus reaches, with the first contestant's over each other's."""

from collections.abc import Iterable
from statistics import median

from bench.results import Results
from bench.tables.layout import Row, align
from bench.trial import Coverage, Measurement


def render(results: Results) -> str:
    groups = results.grouped()
    return align([row for target, group in groups.items() for row in _rows(target, group)])


def _rows(target: str, by_contestant: dict[str, list[Measurement]]) -> Iterable[Row]:
    first = next(iter(by_contestant))
    for name, runs in by_contestant.items():
        edges = [coverage.edges for coverage in _coverages(runs)]
        ours, theirs = _median_edges(by_contestant[first]), _median_edges(runs)
        accepted = [1 - run.rejected / run.executions for run in runs if run.rejected]
        buggy = sum(run.bug is not None for run in runs)
        failed = sum(coverage.failed_inputs for coverage in _coverages(runs))
        yield {
            "target": target,
            "contestant": name,
            "edges": f"{theirs:,.0f}" if edges else "",
            "range": f"{min(edges):,} - {max(edges):,}" if edges else "",
            "of": f"{_coverages(runs)[0].total_edges:,}" if edges else "",
            f"{first}/this": f"{ours / theirs:.1%}" if theirs and name != first else "",
            "executions/s": f"{median(run.executions_per_second for run in runs):,.0f}",
            "corpus": f"{median(run.corpus_size for run in runs):,.0f}",
            "accepted": f"{median(accepted):.0%}" if accepted else "",
            "met a bug": f"{buggy}/{len(runs)}" if buggy else "",
            "failed replays": f"{failed:,}" if failed else "",
        }


def _coverages(runs: list[Measurement]) -> list[Coverage]:
    return [run.coverage for run in runs if run.coverage]


def _median_edges(runs: list[Measurement]) -> float:
    return median([coverage.edges for coverage in _coverages(runs)] or [0])
