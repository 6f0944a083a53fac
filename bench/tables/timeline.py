"""Whether a long campaign keeps its rate and its memory."""

from itertools import pairwise
from statistics import mean

from bench.results import Results
from bench.tables.layout import Row, align, number
from bench.trial import Measurement

PERIODS = 6

Series = list[tuple[float, float]]  # seconds and a value


def series(run: Measurement) -> dict[str, Series]:
    """By title. Memory was sampled at even intervals, so its times follow from their number."""
    interval = run.seconds / max(len(run.memory), 1)
    steps = [(old, new) for old, new in pairwise(run.timeline) if new.seconds > old.seconds]
    return {
        "memory, MiB": [(interval * n, size / 2**20) for n, size in enumerate(run.memory, start=1)],
        "executions a second": [
            (new.seconds, (new.executions - old.executions) / (new.seconds - old.seconds))
            for old, new in steps
        ],
        "corpus entries": [(moment.seconds, moment.corpus_size) for moment in run.timeline],
        "edges": [(moment.seconds, moment.edges) for moment in run.timeline],
    }


def render(results: Results) -> str:
    length = results.time_limit / PERIODS
    rows: list[Row] = [
        {
            "target": trial.target,
            "contestant": trial.contestant,
            "seconds": f"{number(length * period)} - {number(length * (period + 1))}",
            **{
                title: _mean(points, length * period, length)
                for title, points in series(trial.measurement).items()
            },
        }
        for trial in results.trials
        for period in range(PERIODS)
    ]
    return f"Means over each of {PERIODS} periods\n\n{align(rows)}"


def _mean(points: Series, start: float, length: float) -> str:
    values = [value for seconds, value in points if start < seconds <= start + length]
    return number(mean(values)) if values else ""
