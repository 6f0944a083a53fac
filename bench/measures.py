"""The numbers by which contestants are compared."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from bench.trial import SHORTEST_SECONDS, Measurement


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    value: Callable[[Measurement], float]  # infinite for a miss
    # For the cost of a bug: what a miss had spent, given the time limit. Less is then better.
    spent: Callable[[Measurement, float], float] | None = None

    def values(self, runs: list[Measurement]) -> list[float]:
        return [self.value(run) for run in runs]

    def floors(self, runs: list[Measurement], limit: float) -> list[float]:
        """The least that each value can be."""
        spent = self.spent
        return [spent(run, limit) if spent and not run.bug else self.value(run) for run in runs]


TIME = Measure(
    "seconds",
    "Seconds to the bug",
    lambda run: max(run.bug.seconds, SHORTEST_SECONDS) if run.bug else inf,
    lambda _, limit: limit,
)
EXECUTIONS = Measure(
    "executions",
    "Executions to the bug",
    lambda run: run.bug.executions if run.bug else inf,
    lambda run, _: run.executions,
)
EDGES = Measure("edges", "Host edges", lambda run: run.coverage.edges if run.coverage else 0)
RUNTIME_EDGES = Measure(
    "runtime_edges", "Run-time edges", lambda run: run.coverage.runtime_edges if run.coverage else 0
)
GUEST_PCS = Measure(
    "guest_pcs", "Guest pcs", lambda run: run.coverage.guest_pcs if run.coverage else 0
)
SPEED = Measure("speed", "Executions per second", lambda run: run.executions_per_second)
