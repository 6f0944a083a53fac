"""Decides who takes part, and runs the trials that are still missing, in a fair order."""

import hashlib
import shutil
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count, product
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.builder import Build, build_all
from bench.contestants.contestant import Artifact, Contestant, Turn
from bench.cores import run_on_cores
from bench.coverage import Capture, measure_coverage
from bench.errors import BenchError
from bench.judge.verdicts import input_path, sample
from bench.library import source_version
from bench.results import Results
from bench.suites import Suite
from bench.target import Target
from bench.trial import Crash, Measurement, Trial

SCRATCH = "/dev/shm" if Path("/dev/shm").is_dir() else None
SWEEPS = 50  # of the corpus in one trial, at most: each takes time from the fuzzer
SAVE_SECONDS = 5  # between saves: writing thousands of trials takes longer than a short one


@dataclass(frozen=True)
class Race:
    """One suite, as it is to be run."""

    suite: Suite
    targets: list[Target]
    contestants: list[Contestant]
    core_sets: list[set[int]]
    results: Results
    path: Path  # of the results

    def missing(self) -> list[tuple[int, Target, Contestant]]:
        """Contestants take turns, so that a noisy minute slows them all."""
        done = {(trial.seed, trial.target, trial.contestant) for trial in self.results.trials}
        counts = dict.fromkeys(self.contestants, self.suite.trials)
        for first in self.contestants[:1]:
            counts[first] = max(self.suite.trials, self.suite.reference_trials)
        wanted = [
            (seed, target, contestant)
            for target, contestant in product(self.targets, self.contestants)
            for seed in range(1, counts[contestant] + 1)  # to libFuzzer, 0 means random
            if (seed, target.name, contestant.name) not in done
        ]
        return sorted(wanted, key=lambda trial: (trial[0] - 0.5) / counts[trial[2]])

    def unjudged(self, target: Target) -> list[Crash]:
        verdicts = self.results.verdicts.get(target.name, {})
        runs = (trial.measurement for trial in self.results.trials if trial.target == target.name)
        return [crash for run in runs for crash in run.crashes if crash.key not in verdicts]

    def longest_seconds(self) -> float:
        seconds = (self.suite.seconds_for(contestant.name) for *_, contestant in self.missing())
        return sum(seconds) / len(self.core_sets)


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


def build_race(race: Race, targets: list[Target], out: Path) -> tuple[dict[str, Build], list[str]]:
    """Gives the builds by target, and what went wrong."""
    results, store = race.results, out / "cache"
    print(f"{results.suite}: building", file=sys.stderr)
    builds, problems = build_all(targets, race.contestants, race.suite, out / results.suite, store)
    for build in builds.values():
        if build.target.debian:
            results.sources[build.target.debian] = source_version(build.target, store / "sources")
    return builds, problems


def run_race(race: Race, out: Path) -> list[str]:
    """Saves the trials as it goes, and gives what went wrong. Builds go in `out`."""
    results, missing = race.results, race.missing()
    wanted = {target.name for _, target, _ in missing}
    targets = [target for target in race.targets if target.name in wanted or race.unjudged(target)]
    if not targets:
        return []
    builds, problems = build_race(race, targets, out)
    saving, finished, saved = threading.Lock(), count(1), time.monotonic()

    def run(seed: int, build: Build, contestant: Contestant) -> None:
        nonlocal saved
        measurement = _run_trial(build, contestant, seed, race.suite)
        with saving:
            results.trials.append(Trial(build.target.name, contestant.name, seed, measurement))
            if max(measurement.seconds, time.monotonic() - saved) >= SAVE_SECONDS:
                results.save(race.path)
                saved = time.monotonic()
            progress = f"[{next(finished)}/{len(missing)}]"
            print(f"{progress} {build.target.name}, {contestant.name}", file=sys.stderr)

    jobs = [
        partial(run, seed, builds[target.name], contestant)
        for seed, target, contestant in missing
        if target.name in builds and builds[target.name].is_ready(contestant)
    ]
    try:
        problems += run_on_cores(jobs, race.core_sets)
        return problems + _judge(race, builds)
    finally:
        results.save(race.path)


def _judge(race: Race, builds: dict[str, Build]) -> list[str]:
    jobs = [
        partial(build.judge.judge, crashes, race.results.verdicts.setdefault(name, {}))
        for name, build in builds.items()
        if build.judge and (crashes := race.unjudged(build.target))
    ]
    if jobs:
        race.results.save(race.path)
        print(f"{race.results.suite}: judging", file=sys.stderr)
    return run_on_cores(jobs, race.core_sets)


def _keep(artifact: Artifact, home: Path) -> Crash:
    data = artifact.file.read_bytes()
    crash = Crash(artifact.seconds, hashlib.sha1(data).hexdigest(), artifact.faults)
    input_path(home, crash).parent.mkdir(exist_ok=True)
    input_path(home, crash).write_bytes(data)
    return crash


def _run_trial(build: Build, contestant: Contestant, seed: int, suite: Suite) -> Measurement:
    seconds = suite.seconds_for(contestant.name)
    with TemporaryDirectory(prefix="lpcfuzz-bench-", dir=SCRATCH) as scratch:
        folder = Path(scratch, "campaign")
        folder.mkdir()
        capture = Capture(contestant.corpus(folder), Path(scratch, "captured"))
        swept = -inf

        def tick() -> None:
            nonlocal swept
            if build.replay and time.monotonic() - swept >= seconds / SWEEPS:
                swept = time.monotonic()
                capture.sweep()

        binaries = build.binaries[contestant.name]
        manner = suite.lean, suite.judged, suite.has_timeline
        turn = Turn(build.target, binaries, folder, seed, seconds, tick, *manner)
        outcome = contestant.fuzz(turn)
        measured = outcome.measurement
        if measured.bug and measured.bug.seconds > seconds:
            measured = replace(measured, bug=None)
        if suite.judged:
            crashes = [_keep(a, build.home) for a in outcome.artifacts if a.seconds <= seconds]
            measured = replace(measured, crashes=sample(crashes))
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
        coverage = measure_coverage(build.target, build.replay, arrivals, seconds, Path(scratch))
        return replace(measured, coverage=coverage)
