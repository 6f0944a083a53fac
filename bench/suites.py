"""How each suite is run and shown, unless options say otherwise."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bench.measures import EDGES, EXECUTIONS, GUEST_PCS, RUNTIME_EDGES, SPEED, TIME, Measure
from bench.results import Results
from bench.tables import bugs, catch_up, dispatch, overhead, overview, speed, step


@dataclass(frozen=True)
class Suite:
    contestants: list[str]  # the first is compared with the rest
    trials: int
    seconds: float
    measures: list[Measure]  # each has a table of statistics, and maybe a plot
    render: Callable[[Results], str] = overview.render  # the last table
    only: list[str] = field(default_factory=list)  # targets; empty for all
    reference_trials: int = 0  # for the first contestant, if that is more than `trials`
    # Whether trials leave out all that only a race with another fuzzer or a full report needs.
    lean: bool = False
    judged: bool = False  # whether every crash is kept, and then replayed in a plain program
    longer: dict[str, int] = field(default_factory=dict)  # times `seconds`, for these contestants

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

SUITES = {
    "speed": Suite(["lpcfuzz", "libFuzzer"], 3, 10, [SPEED], speed.render),
    "libraries": Suite(["lpcfuzz", *PEERS], 5, 30, [EDGES]),
    "interpreters": Suite([*OURS, *PEERS], 5, 30, [EDGES, RUNTIME_EDGES]),
    "catch-up": Suite(
        ["lpcfuzz", "libFuzzer"], 5, 15, [], catch_up.render, longer={"baseline": 4, "libFuzzer": 8}
    ),
    "real-bugs": Suite([*OURS, "libFuzzer"], 3, 300, [], bugs.render, judged=True),
    "scripts": Suite([*OURS, *PEERS, *ANNOTATED], 5, 60, [TIME, GUEST_PCS]),
    "stock-scripts": Suite(["lpcfuzz-auto", "lpcfuzz-edges"], 5, 60, [TIME]),
    "deep": Suite(EVERYONE, 10, 20, [TIME, GUEST_PCS]),
    "ablation": Suite(ABLATIONS, 10, 5, [TIME]),
    "dispatch": Suite([*OURS, *PEERS, *ANNOTATED], 10, 10, [TIME, GUEST_PCS], dispatch.render),
    "noise": Suite(["lpcfuzz-edges", "lpcfuzz"], 10, 20, [EXECUTIONS]),
    "bytecode": Suite([*OURS, "libFuzzer", "libFuzzer-annotated"], 10, 30, [TIME]),
    "vm": Suite(OURS, 3, 60, [TIME]),
    "vm-rare": Suite([*OURS, "libFuzzer-annotated"], 5, 60, [TIME]),
    "vm-real": Suite(["lpcfuzz"], 3, 10, [], speed.render),
    "program": Suite(["lpcfuzz", "AFL++"], 3, 10, [SPEED], speed.render),
    "persistent": Suite(["lpcfuzz", "AFL++"], 5, 10, [SPEED], speed.render),
    "jobs": Suite(["lpcfuzz-2-jobs", "lpcfuzz"], 3, 10, [SPEED], speed.render),
    "step": Suite(["lpcfuzz"], 5, 3, [], step.render),
    "overhead": Suite(["lpcfuzz-profiled"], 1, 10, [], overhead.render),
}


def _part(name: str, trials: int, seconds: int, *only: str) -> tuple[str, Suite]:
    return name, replace(SUITES[name], trials=trials, seconds=seconds, only=list(only))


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
    "full": dict(
        [
            _part("speed", 10, 2),
            _part("program", 10, 2),
            _part("persistent", 10, 2),
            _part("step", 10, 1),
            _part("noise", 10, 2),
            _part("deep", 10, 3),
            _part("dispatch", 10, 2),
            _part("ablation", 10, 1, "maze", "decoder", "regex", "event-loop", "stack-vm"),
            _part("vm", 10, 4),
            _part("libraries", 10, 8),
            _part("interpreters", 10, 8),
            _part("scripts", 10, 6),
            _part("overhead", 1, 10),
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
