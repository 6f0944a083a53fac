from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from bench.target import Target
from bench.trial import SHORTEST_SECONDS, Bug, Measurement

# How far past its time limit a fuzzer may run before it is taken for hung.
GRACE_SECONDS = 30

TIMEOUT_SECONDS = 2  # for one input; lpcfuzz's default


@dataclass(frozen=True)
class Turn:
    """What a contestant is given for one trial."""

    target: Target
    binaries: list[Path]  # one for each of its compilers
    folder: Path  # empty, and the only place to write in
    seed: int
    seconds: float
    tick: Callable[[], None]  # to call while the fuzzer runs
    lean: bool = False  # see Suite.lean
    judged: bool = False  # see Suite.judged
    has_timeline: bool = False  # see Suite.has_timeline


@dataclass(frozen=True)
class Artifact:
    """A file that a fuzzer saved as a crash."""

    seconds: float
    file: Path
    faults: list[str] = field(default_factory=list)  # each as NAME:NTH


@dataclass(frozen=True)
class Outcome:
    measurement: Measurement
    launched: float  # when the fuzzer's command started, by the clock that stamps files
    trigger: Path | None  # the input of the first bug
    stopped: float = inf  # seconds; files written later hold inputs that were found by then
    artifacts: list[Artifact] = field(default_factory=list)  # needed only if the turn is judged


def bug_in(file: Path, launched: float, executions: int) -> Bug:
    return Bug(max(file.stat().st_mtime - launched, SHORTEST_SECONDS), executions)


class Contestant(ABC):
    """One fuzzer in one configuration. Each method raises BenchError when it fails."""

    name: str
    jobs = 1  # and so, cores

    def __init__(self, tools: Path) -> None:
        self.tools = tools  # the folder of lpcfuzz's installed commands

    @abstractmethod
    def version(self) -> str:
        """Also the check that the fuzzer is installed: if this fails, it is skipped."""

    @abstractmethod
    def compilers(self, target: Target) -> list[list[str]]:
        """For each binary that it needs, the command that instruments and links."""

    def files(self) -> list[Path]:
        """Those that may change its results, though its version and the engine stay."""
        return []

    def corpus(self, folder: Path) -> Path:
        """Where `fuzz` leaves the inputs that it kept."""
        return folder / "corpus"

    @abstractmethod
    def fuzz(self, turn: Turn) -> Outcome:
        """Runs from the seeds to the first bug, or on if the target seeks coverage."""
