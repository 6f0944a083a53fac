"""The terminal table: a row per target and contestant, holding medians over its trials."""

from collections.abc import Iterable
from math import inf
from statistics import median

from bench.results import Results
from bench.trial import Measurement

Row = dict[str, str]  # cells by heading; an empty column is left out
NAME_COLUMNS = ("target", "contestant")


def render(results: Results) -> str:
    groups: dict[str, dict[str, list[Measurement]]] = {}
    for trial in results.trials:
        by_contestant = groups.setdefault(trial.target, {})
        by_contestant.setdefault(trial.contestant, []).append(trial.measurement)

    rows = [row for target, group in groups.items() for row in _rows(target, group)]
    skipped = [f"{name}: skipped: {reason}" for name, reason in results.skipped.items()]
    return "\n".join([*_align(rows), *skipped])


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
            "MiB early": _mebibytes(run.memory_in_quarter(2) for run in runs),
            "late": _mebibytes(run.memory_in_quarter(4) for run in runs),
            "peak": _mebibytes(run.peak_memory for run in runs),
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


def _mebibytes(sizes: Iterable[float | None]) -> str:
    known = [size for size in sizes if size is not None]
    return f"{median(known) / 2**20:.1f}" if known else ""


def _align(rows: list[Row]) -> Iterable[str]:
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    lines = [{heading: heading for heading in headings}, *rows]
    widths = {heading: max(len(line[heading]) for line in lines) for heading in headings}
    for line in lines:
        yield "  ".join(
            (str.ljust if heading in NAME_COLUMNS else str.rjust)(line[heading] or "-", width)
            for heading, width in widths.items()
        )
