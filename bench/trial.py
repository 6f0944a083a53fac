"""What one run of one fuzzer on one target measured."""

from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

SHORTEST_SECONDS = 0.001  # keeps a ratio finite when a clock has not yet ticked


@dataclass(frozen=True, order=True)
class Bug:
    """How long the first finding took."""

    seconds: float
    executions: int


@dataclass(frozen=True)
class Crash:
    """An input that a fuzzer saved as a crash, which is no bug until the judge confirms it."""

    seconds: float
    input: str  # the SHA-1 of its bytes, which names its file
    faults: list[str]  # each as NAME:NTH

    @property
    def key(self) -> str:
        return " ".join([self.input, *self.faults])


@dataclass(frozen=True)
class Symptom:
    """How an interpreter failed in a plain program."""

    kind: str  # "assertion", or the sanitizer's word
    functions: list[str]  # the interpreter's, innermost first; for a stack overflow, its cycle
    place: str
    assertion: str = ""
    freed_in: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Verdict:
    symptom: Symptom | None  # None if the crash does not count
    needs_fault: bool = False
    fixed_by: str | None = None  # a patch that was left out


class Point(NamedTuple):
    seconds: float
    edges: int
    guest_pcs: int


class Moment(NamedTuple):
    """A campaign's own figures, part of the way through."""

    seconds: float
    executions: int
    corpus_size: int
    edges: int


@dataclass(frozen=True)
class Coverage:
    """What the inputs that a fuzzer kept reach on the neutral build."""

    edges: int
    total_edges: int
    failed_inputs: int  # those that crashed or hung
    guest_pcs: int = 0
    curve: list[Point] = field(default_factory=list)
    runtime_edges: int = 0  # those outside the compiler, if the target says where that is
    total_runtime_edges: int = 0


@dataclass(frozen=True)
class Profile:
    """Counts of perf's samples."""

    parts: dict[str, int]
    engine_symbols: dict[str, int]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    executions: int
    corpus_size: int
    bug: Bug | None  # None is a miss
    memory: list[int]  # bytes held by the whole process tree, at even intervals
    coverage: Coverage | None = None  # if it was replayed
    rejected: int | None = None  # executions; None if the fuzzer does not count them
    profile: Profile | None = None
    crashes: list[Crash] = field(default_factory=list)  # if the suite is judged
    finished: int | None = None  # executions; None unless the target reported an error
    faulted: int = 0  # executions with a fault, which are neither rejected nor finished
    timeline: list[Moment] = field(default_factory=list)  # if the suite plots it

    def share(self, executions: int) -> float:
        """Of the executions that had no fault."""
        return executions / (self.executions - self.faulted)

    @property
    def executions_per_second(self) -> float:
        return self.executions / self.seconds

    @property
    def peak_memory(self) -> int | None:
        return max(self.memory, default=None)

    def memory_in_quarter(self, quarter: int) -> float | None:
        """The median over quarter 1, 2, 3 or 4 of the run, if it was sampled."""
        count = len(self.memory)
        samples = self.memory[count * (quarter - 1) // 4 : count * quarter // 4]
        return median(samples) if samples else None


@dataclass(frozen=True)
class Trial:
    target: str
    contestant: str
    seed: int
    measurement: Measurement
