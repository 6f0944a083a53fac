"""How each suite is run and shown, unless options say otherwise."""

from collections.abc import Callable
from dataclasses import dataclass

from bench.results import Results
from bench.tables import bugs, edges, speed, step


@dataclass(frozen=True)
class Suite:
    contestants: list[str]  # ratios are against the first
    trials: int
    seconds: int
    render: Callable[[Results], str]


# Also serves any suite that a user's file of targets names.
DEFAULT_SUITE = Suite(["lpcfuzz", "libFuzzer"], 3, 10, speed.render)

SUITES = {
    "speed": DEFAULT_SUITE,
    "libraries": Suite(["lpcfuzz", "libFuzzer"], 5, 30, edges.render),
    "interpreters": Suite(["lpcfuzz", "lpcfuzz-edges", "libFuzzer"], 5, 30, edges.render),
    "scripts": Suite(["lpcfuzz", "lpcfuzz-edges", "libFuzzer-annotated"], 5, 60, bugs.by_time),
    "deep": Suite(["lpcfuzz", "lpcfuzz-edges", "libFuzzer-annotated"], 10, 20, bugs.by_time),
    "noise": Suite(["lpcfuzz-edges", "lpcfuzz"], 10, 20, bugs.by_executions),
    "vm": Suite(["lpcfuzz", "lpcfuzz-edges"], 3, 60, bugs.by_time),
    "vm-real": Suite(["lpcfuzz"], 3, 10, speed.render),
    "program": Suite(["lpcfuzz", "AFL++"], 3, 10, speed.render),
    "jobs": Suite(["lpcfuzz-2-jobs", "lpcfuzz"], 3, 10, speed.render),
    "step": Suite(["lpcfuzz"], 5, 3, step.render),
}
