"""Decides who takes part, and runs the trials that are still missing, in a fair order."""

import shutil
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import process
from bench.builder import Build, build_all
from bench.contestants.contestant import Contestant, Turn
from bench.cores import run_on_cores
from bench.coverage import Capture, measure_coverage
from bench.errors import BenchError
from bench.library import source_version
from bench.results import Results
from bench.suites import Suite
from bench.target import Target
from bench.trial import Measurement, Trial

SCRATCH = "/dev/shm" if Path("/dev/shm").is_dir() else None
SWEEPS = 50  # of the corpus in one trial, at most: each takes time from the fuzzer


@dataclass(frozen=True)
class Race:
    """One suite, as it is to be run."""

    suite: Suite
    targets: list[Target]
    contestants: list[Contestant]
    lanes: list[set[int]]
    results: Results
    path: Path  # of the results

    def missing(self) -> list[tuple[int, Target, Contestant]]:
        """Contestants take turns, so that a noisy minute slows them all."""
        done = {(trial.seed, trial.target, trial.contestant) for trial in self.results.trials}
        seeds = range(1, self.suite.trials + 1)  # to libFuzzer, 0 means random
        return [
            (seed, target, contestant)
            for seed, target, contestant in product(seeds, self.targets, self.contestants)
            if (seed, target.name, contestant.name) not in done
        ]

    def longest_seconds(self) -> float:
        return len(self.missing()) * self.suite.seconds / len(self.lanes)


def roll_call(contestants: Sequence[Contestant]) -> tuple[dict[str, str], dict[str, str]]:
    """By name: the version of each that is installed, and why each other one is skipped."""
    versions, skipped = {}, {}
    for contestant in contestants:
        try:
            versions[contestant.name] = _version(contestant)
        except BenchError as error:
            skipped[contestant.name] = str(error)
    return versions, skipped


@cache
def _version(contestant: Contestant) -> str:
    return contestant.version()


def run_race(race: Race, out: Path) -> list[str]:
    """Saves each trial as it ends, and gives what went wrong. Builds go in `out`."""
    results, missing, store = race.results, race.missing(), out / "cache"
    if not missing:
        return []
    print(f"{results.suite}: building", file=sys.stderr)
    targets = list({target.name: target for _, target, _ in missing}.values())
    builds, problems = build_all(
        targets, race.contestants, race.suite.replays, out / results.suite, store
    )
    for build in builds.values():
        if build.target.debian:
            results.sources[build.target.debian] = source_version(build.target, store / "sources")
    saving, finished = threading.Lock(), count(1)

    def run(seed: int, build: Build, contestant: Contestant) -> None:
        measurement = _run_trial(build, contestant, seed, results.time_limit)
        with saving:
            results.add(Trial(build.target.name, contestant.name, seed, measurement))
            results.save(race.path)
            progress = f"[{next(finished)}/{len(missing)}]"
            print(f"{progress} {build.target.name}, {contestant.name}", file=sys.stderr)

    jobs = [
        partial(run, seed, builds[target.name], contestant)
        for seed, target, contestant in missing
        if target.name in builds and builds[target.name].is_ready(contestant)
    ]
    return problems + run_on_cores(jobs, race.lanes)


def _run_trial(build: Build, contestant: Contestant, seed: int, seconds: int) -> Measurement:
    with TemporaryDirectory(prefix="lpcfuzz-bench-", dir=SCRATCH) as scratch:
        folder = Path(scratch, "campaign")
        folder.mkdir()
        capture = Capture(contestant.corpus(folder), Path(scratch, "captured"))
        ticks, period = count(), max(1, round(seconds / process.SAMPLE_SECONDS / SWEEPS))

        def tick() -> None:
            if build.replay and next(ticks) % period == 0:
                capture.sweep()

        binaries = build.binaries[contestant.name]
        outcome = contestant.fuzz(Turn(build.target, binaries, folder, seed, seconds, tick))
        measured = outcome.measurement
        if measured.bug and measured.bug.seconds > seconds:
            measured = replace(measured, bug=None)
        if not build.replay:
            return measured

        if build.target.seeks_coverage:
            kept = build.home / "corpora" / f"{contestant.name}-{seed}"
            shutil.rmtree(kept, ignore_errors=True)
            shutil.copytree(contestant.corpus(folder), kept)
        arrivals = [(min(at, outcome.stopped), f) for at, f in capture.arrivals(outcome.launched)]
        if not arrivals:  # a blind fuzzer keeps nothing, which is not to reach nothing
            return measured
        if measured.bug and outcome.trigger:
            arrivals.append((measured.bug.seconds, outcome.trigger))
        replay = [str(build.replay), *build.target.arguments]
        coverage = measure_coverage(replay, arrivals, seconds, Path(scratch))
        return replace(measured, coverage=coverage)
