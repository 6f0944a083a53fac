"""How each suite is run and shown, unless options say otherwise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bench.measures import EDGES, EXECUTIONS, GUEST_PCS, RUNTIME_EDGES, SPEED, TIME, Measure
from bench.results import Results
from bench.tables import bugs, catch_up, dispatch, overhead, overview, speed, step, timeline

Table = Callable[[Results], str]


@dataclass(frozen=True)
class Suite:
    contestants: list[str]  # the first is compared with the rest
    trials: int
    seconds: float
    measures: list[Measure]  # each has a table of statistics, and maybe a plot
    tables: Sequence[Table] = (overview.render,)  # those that follow
    only: list[str] = field(default_factory=list)  # targets; empty for all
    reference_trials: int = 0  # for the first contestant, if that is more than `trials`
    # Whether trials leave out all that only a race with another fuzzer or a full report needs.
    lean: bool = False
    judged: bool = False  # whether every crash is kept, and then replayed in a plain program
    longer: dict[str, int] = field(default_factory=dict)  # times `seconds`, for these contestants
    has_timeline: bool = False  # whether lpcfuzz's own figures are sampled while it runs
    runs_alone: bool = False  # whether a plan runs its trials one at a time, as speed needs

    @property
    def replays(self) -> bool:
        counts_edges = EDGES in self.measures or GUEST_PCS in self.measures or bool(self.longer)
        return counts_edges and not self.lean

    def seconds_for(self, contestant: str) -> float:
        return self.seconds * self.longer.get(contestant, 1)


OURS = ["lpcfuzz", "lpcfuzz-edges"]
PEERS = ["libFuzzer", "AFL++"]
ANNOTATED = ["libFuzzer-annotated", "AFL++-annotated"]
EVERYONE = [*OURS, "lpcfuzz-blind", *PEERS, *ANNOTATED]
ABLATIONS = ["lpcfuzz", "no-*", "without-*"]

# For any other suite that a user's file of targets names.
DEFAULT_SUITE = Suite(
    ["lpcfuzz", "libFuzzer"], 3, 10, [TIME, EDGES, RUNTIME_EDGES, GUEST_PCS, SPEED]
)

# One trial gives both bugs and coverage, since ten minutes of each are too dear to spend twice.
_LONG = Suite([*OURS, *PEERS], 3, 600, [EDGES], [overview.render, bugs.render], judged=True)


def _speed(contestants: list[str], trials: int = 3) -> Suite:
    return Suite(contestants, trials, 10, [SPEED], [speed.render], runs_alone=True)


SUITES = {
    "speed": _speed(["lpcfuzz", "libFuzzer"]),
    "libraries": Suite(["lpcfuzz", *PEERS], 5, 30, [EDGES]),
    "interpreters": Suite([*OURS, *PEERS], 5, 30, [EDGES, RUNTIME_EDGES]),
    "catch-up": Suite(
        ["lpcfuzz", "libFuzzer"],
        5,
        15,
        [],
        [catch_up.render],
        longer={"baseline": 4, "libFuzzer": 8},
    ),
    "real-bugs": _LONG,
    "held-out": _LONG,
    "endurance": Suite(
        ["lpcfuzz"], 1, 3600, [], [timeline.render, bugs.render], judged=True, has_timeline=True
    ),
    "scripts": Suite([*OURS, *PEERS, *ANNOTATED], 5, 60, [TIME, GUEST_PCS]),
    "stock-scripts": Suite(["lpcfuzz-auto", "lpcfuzz-edges"], 5, 60, [TIME]),
    "deep": Suite(EVERYONE, 10, 20, [TIME, GUEST_PCS]),
    "ablation": Suite(ABLATIONS, 10, 5, [TIME]),
    "dispatch": Suite([*OURS, *PEERS, *ANNOTATED], 10, 10, [TIME, GUEST_PCS], [dispatch.render]),
    "noise": Suite(["lpcfuzz-edges", "lpcfuzz"], 10, 20, [EXECUTIONS]),
    "bytecode": Suite([*OURS, "libFuzzer", "libFuzzer-annotated"], 10, 30, [TIME]),
    "vm": Suite(OURS, 3, 60, [TIME]),
    "vm-rare": Suite([*OURS, "libFuzzer-annotated"], 5, 60, [TIME]),
    "vm-real": Suite(["lpcfuzz"], 3, 10, [], [speed.render]),
    "program": _speed(["lpcfuzz", "AFL++"]),
    "persistent": _speed(["lpcfuzz", "AFL++"], 5),
    "jobs": _speed(["lpcfuzz-2-jobs", "lpcfuzz"]),
    "step": Suite(["lpcfuzz"], 5, 3, [], [step.render], runs_alone=True),
    "overhead": Suite(["lpcfuzz-profiled"], 1, 10, [], [overhead.render]),
}


def _part(name: str, trials: int, seconds: int, *only: str, **changes: Any) -> tuple[str, Suite]:
    return name, replace(SUITES[name], trials=trials, seconds=seconds, only=list(only), **changes)


def _lean(measure: Measure, seconds: float, *only: str) -> Suite:
    """Every row is compared with the reference's trials, so more of those help them all."""
    return Suite(ABLATIONS, 3, seconds, [measure], only=list(only), reference_trials=12, lean=True)


MECHANISMS = "mechanisms"

PLANS = {
    "quick": dict(
        [
            _part("speed", 4, 1),
            _part("deep", 4, 2, "maze", "decoder", "regex", "event-loop", "stack-vm"),
            _part("dispatch", 4, 1, "stack-vm*"),
            _part("overhead", 1, 3, "vault"),
        ]
    ),
    # These are the trials behind docs/benchmarks.md.
    "full": dict(
        [
            _part("speed", 5, 2),
            _part("program", 5, 2),
            _part("persistent", 5, 2),
            _part("jobs", 5, 1),
            _part("step", 5, 1),
            _part("noise", 10, 2),
            _part("deep", 5, 2, contestants=[*OURS, "lpcfuzz-auto", *PEERS, *ANNOTATED]),
            _part("dispatch", 5, 1, contestants=[*OURS, "libFuzzer", "libFuzzer-annotated"]),
            _part("bytecode", 5, 6, contestants=[*OURS, "libFuzzer-annotated"]),
            _part("vm", 5, 5),
            _part("libraries", 5, 5, contestants=["lpcfuzz", "lpcfuzz-auto", *PEERS]),
            _part("scripts", 4, 10, contestants=[*OURS, *ANNOTATED], measures=[TIME]),
            _part("stock-scripts", 4, 10, contestants=["lpcfuzz-auto"]),
            _part("overhead", 1, 5),
            _part("real-bugs", 1, 600, "lua-asan", "duktape-asan", "pcre2-asan", "sqlite-asan"),
            _part("held-out", 1, 600),  # last, so that nothing is changed for its sake
        ]
    ),
    MECHANISMS: {
        "deep": _lean(TIME, 1),
        "scripts": _lean(TIME, 3, "mail-server", "sensor-log", "calendar"),
        "vm": _lean(TIME, 0.5),
        "libraries": _lean(EDGES, 0.5),
        # Jim is left out, so that one language shows how the search does where it was not tuned.
        "interpreters": _lean(EDGES, 1, "lua", "duktape", "pcre2", "sqlite"),
    },
}
