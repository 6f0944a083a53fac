import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import process, profiling
from bench.contestants.contestant import GRACE_SECONDS, Artifact, Contestant, Outcome, Turn
from bench.engine import engine_files
from bench.errors import BenchError
from bench.target import Target
from bench.trial import Bug, Coverage, Measurement, Moment

# The bench reads no names from a finding, and looking them up takes longer than many a trial.
NO_SYMBOLS = {"LLVM_SYMBOLIZER_PATH": "true"}

# The targets use these, and an older baseline's header may lack them. There they do nothing.
NEWER = {
    "LPC_FAULT": "0",
    "LPC_TYPES": "((void)0)",
    "LPC_ERROR": "((void)0)",
    "lpc_describe_opcode": "((void)0)",
}


class Lpcfuzz(Contestant):
    def __init__(
        self, tools: Path, name: str = "lpcfuzz", options: Sequence[str] = (), jobs: int = 1
    ) -> None:
        super().__init__(tools)
        self.name, self.options, self.jobs = name, options, jobs
        self.command, self.library = tools / "lpcfuzz", tools.parent / "lib/liblpcfuzz.a"

    def version(self) -> str:
        return process.run([self.command, "--version"]).output.strip()

    def compilers(self, target: Target) -> list[list[str]]:
        return [[*self.compiler, *["-flpc-auto"] * target.auto]]

    @property
    def compiler(self) -> list[str]:
        header = self.tools.parent / "include/lpcfuzz.h"
        known = header.read_text() if header.exists() else ""
        missing = (f"-D{name}(...)={value}" for name, value in NEWER.items() if name not in known)
        return [str(self.tools / "lpcfuzz-cc"), *missing]

    def files(self) -> list[Path]:
        return engine_files(self.tools)

    def fuzz(self, turn: Turn) -> Outcome:
        if not turn.target.seeks_coverage:
            return self._campaign(turn, [], ["--stop-on-finding"])
        # An ignored finding is not minimized, which would take the core from the search.
        return self._campaign(turn, [], ["--ignore", "*"] if turn.lean else [])

    def _campaign(self, turn: Turn, wrapper: list[str], ending: list[str]) -> Outcome:
        target, folder = turn.target, turn.folder
        options = ["--out", str(folder), "--seed", str(turn.seed), "--time", str(turn.seconds)]
        options += ["--jobs", str(self.jobs), *self.options, *ending]
        options += ["--seeds", target.seeds] if target.seeds else []
        options += ["--dict", target.dictionary] if target.dictionary else []
        options += ["--max-len", str(target.max_len)] if target.max_len else []
        # Its own clock covers the target's start-up, but not the command's.
        start_up = 0 if turn.lean else process.run([self.command, "--version"]).seconds
        timeline: list[Moment] = []

        def tick() -> None:
            turn.tick()
            if turn.has_timeline:
                with suppress(FileNotFoundError):  # the campaign is still starting
                    timeline.append(_moment(folder))

        finished = process.run(
            [*wrapper, self.command, "run", *turn.binaries, *options, "--", *target.arguments],
            timeout=turn.seconds + GRACE_SECONDS,
            statuses=(0, 1),
            tick=None if turn.lean else tick,
            environment=NO_SYMBOLS if turn.lean else None,
            until=(lambda: is_only_triage_left(folder)) if turn.lean or turn.judged else None,
        )
        stats = json.loads((folder / "stats.json").read_text())
        bugs, artifacts = {}, []
        for path in folder.glob("findings/*/finding.json"):
            finding = json.loads(path.read_text())
            seconds, file = start_up + finding["seconds"], path.parent / "input"
            bugs[Bug(seconds, finding["executions"])] = file
            if finding["kind"] == "crash":
                faults = [f"{f['name']}:{f['nth']}" for f in finding.get("faults") or []]
                artifacts.append(Artifact(seconds, file, faults))
        bug = min(bugs, default=None)
        reached = stats["reached"]
        counted = Coverage(reached["edges"], stats["total_edges"], 0, reached["guest_pcs"])
        measurement = Measurement(
            seconds=start_up + stats["seconds"],
            executions=stats["executions"],
            corpus_size=stats["corpus_size"],
            bug=bug,
            memory=finished.memory,
            coverage=counted if turn.lean else None,
            rejected=stats["rejected"],
            finished=stats["finished"] if stats.get("errors") else None,
            faulted=stats.get("faulted", 0),
            timeline=timeline,
        )
        stopped = min(measurement.seconds, turn.seconds)
        trigger = bugs[bug] if bug else None
        return Outcome(measurement, finished.launched, trigger, stopped, artifacts)


def _moment(folder: Path) -> Moment:
    stats = json.loads((folder / "stats.json").read_bytes())
    edges = stats["reached"]["edges"]
    return Moment(stats["seconds"], stats["executions"], stats["corpus_size"], edges)


def is_only_triage_left(folder: Path) -> bool:
    """A campaign saves its last figures, and then checks and minimizes its findings."""
    try:
        stats = json.loads((folder / "stats.json").read_bytes())
    except FileNotFoundError:
        return False
    return bool(stats["findings"] and not stats["running"])


class AutomaticLpcfuzz(Lpcfuzz):
    """With the annotations compiled out, and the pass's guesses in their place."""

    def compilers(self, target: Target) -> list[list[str]]:
        return [[*self.compiler, "-ULPC_FUZZ", "-flpc-auto"]]


class ProfiledLpcfuzz(Lpcfuzz):
    """Under perf, and for the whole time, whatever it finds."""

    def version(self) -> str:
        with TemporaryDirectory() as scratch:
            process.run([*profiling.recorder(Path(scratch, "perf.data")), "true"])
        return super().version()

    def fuzz(self, turn: Turn) -> Outcome:
        record = turn.folder.with_name("perf.data")
        outcome = self._campaign(turn, profiling.recorder(record), [])
        profile = profiling.attribute(record, turn.binaries[0], self.command, self.library)
        return replace(outcome, measurement=replace(outcome.measurement, profile=profile))


def ablations(tools: Path) -> list[Lpcfuzz]:
    """One with each domain off, and one with each mechanism off; none if lpcfuzz is missing."""
    try:
        domains, mechanisms = _choices(tools, "--feedback"), _choices(tools, "--without")
    except BenchError:
        return []
    others = {off: ",".join(name for name in domains if name != off) for off in domains}
    return [
        *(Lpcfuzz(tools, f"no-{off}", ["--feedback", rest]) for off, rest in others.items()),
        *(Lpcfuzz(tools, f"without-{off}", ["--without", off]) for off in mechanisms),
    ]


def _choices(tools: Path, option: str) -> list[str]:
    complaint = process.run([tools / "lpcfuzz", "run", option, "?"], statuses=(2,)).output
    return re.findall(r"[\w-]+", complaint.partition("made of ")[2].partition("\n")[0])
