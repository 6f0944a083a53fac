"""The medians of what a suite measures besides."""

from statistics import median

from bench.measures import EDGES, EXECUTIONS, SPEED
from bench.results import Results
from bench.tables.comparison import shown_median
from bench.tables.layout import Row, align, mebibytes, number
from bench.trial import Coverage, Measurement


def render(results: Results) -> str:
    return align(
        [
            {"target": target, "contestant": name, **_cells(runs, results.time_limit)}
            for target, group in results.grouped().items()
            for name, runs in group.items()
        ]
    )


def _runtime_edges(coverages: list[Coverage]) -> str:
    if not coverages or not (total := coverages[0].total_runtime_edges):
        return ""
    reached = median(coverage.runtime_edges for coverage in coverages)
    return f"{number(reached)}/{total:,} ({reached / total:.1%})"


def _cells(runs: list[Measurement], limit: float) -> Row:
    coverages = [run.coverage for run in runs if run.coverage]
    accepted = [1 - run.share(run.rejected) for run in runs if run.rejected]
    finished = [run.share(run.finished) for run in runs if run.finished is not None]
    found = sum(run.bug is not None for run in runs)
    edges = shown_median(EDGES, runs, limit)
    return {
        "bugs": f"{found}/{len(runs)}" if found else "",
        "runs to bug": shown_median(EXECUTIONS, runs, limit) if found else "",
        "edges": f"{edges}/{coverages[0].total_edges:,}" if coverages else "",
        "run-time edges": _runtime_edges(coverages),
        "runs/s": shown_median(SPEED, runs, limit),
        "corpus": number(median(run.corpus_size for run in runs)),
        "accepted": f"{median(accepted):.0%}" if accepted else "",
        "finished": f"{median(finished):.0%}" if finished else "",
        "peak MiB": mebibytes(run.peak_memory for run in runs),
    }
