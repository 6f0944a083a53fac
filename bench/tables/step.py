"""The time that a guest instruction takes, and what a target adds to its baseline's."""

from statistics import median

from bench.errors import BenchError
from bench.results import Results
from bench.tables.layout import Row, align


def render(results: Results) -> str:
    groups = results.grouped()
    nanoseconds: dict[tuple[str | None, str], list[float]] = {}
    for target in results.targets:
        if not target.steps:
            raise BenchError(f"[{target.name}] needs `steps` to be timed by the guest instruction")
        for name, runs in groups[target.name].items():
            speeds = (run.executions_per_second * target.steps for run in runs)
            nanoseconds[target.name, name] = [1e9 / speed for speed in speeds]

    rows: list[Row] = []
    for target in results.targets:
        for name in groups[target.name]:
            times = nanoseconds[target.name, name]
            baseline = nanoseconds.get((target.baseline, name))
            rows.append(
                {
                    "target": target.name,
                    "contestant": name,
                    "ns/instruction": f"{median(times):.2f}",
                    "range": f"{min(times):.2f} - {max(times):.2f}",
                    "ns added": f"{median(times) - median(baseline):.2f}" if baseline else "",
                }
            )
    return align(rows)
