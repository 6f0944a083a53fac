"""Speed, corpus and memory, with the first contestant's speed over each other's."""

from collections.abc import Iterable
from math import inf
from statistics import median

from bench.results import Results
from bench.tables.layout import Row, align, mebibytes
from bench.trial import Measurement


def render(results: Results) -> str:
    groups = results.grouped()
    return align([row for target, group in groups.items() for row in _rows(target, group)])


def _rows(target: str, by_contestant: dict[str, list[Measurement]]) -> Iterable[Row]:
    first = next(iter(by_contestant))
    for name, runs in by_contestant.items():
        speeds = [run.executions_per_second for run in runs]
        ratio = _speed(by_contestant[first]) / _speed(runs)
        yield {
            "target": target,
            "contestant": name,
            "executions/s": f"{_speed(runs):,.0f}",
            "range": f"{min(speeds):,.0f} - {max(speeds):,.0f}",
            f"{first}/this": f"{ratio:.2f}x" if name != first else "",
            **_bug_cells(runs),
            "corpus": f"{median(run.corpus_size for run in runs):,.0f}",
            # The first quarter is warm-up: ASan's quarantine, for one, has to fill.
            "MiB early": mebibytes(run.memory_in_quarter(2) for run in runs),
            "late": mebibytes(run.memory_in_quarter(4) for run in runs),
            "peak": mebibytes(run.peak_memory for run in runs),
        }


def _speed(runs: list[Measurement]) -> float:
    return median(run.executions_per_second for run in runs)


def _bug_cells(runs: list[Measurement]) -> Row:
    """A miss counts as forever: leaving it out would reward the fuzzer that misses most."""
    found = sum(run.bug is not None for run in runs)
    seconds = median(run.bug.seconds if run.bug else inf for run in runs)
    return {
        "found": f"{found}/{len(runs)}",
        "s to bug": f"{seconds:.2f}" if seconds < inf else "",
    }
