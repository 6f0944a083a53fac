"""Decides who takes part, and runs their trials in a fair order."""

import shutil
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import process
from bench.adapter import apply_adapter
from bench.contestants.contestant import Contestant
from bench.coverage import build_replay, measure_coverage
from bench.errors import BenchError
from bench.library import compile_library, prepare_library
from bench.patching import apply_patch
from bench.target import Target
from bench.trial import Trial

REPLAY = "replay"


def roll_call(contestants: Sequence[Contestant]) -> tuple[dict[str, str], dict[str, str]]:
    """By name: the version of each that is installed, and why each other one is skipped."""
    versions, skipped = {}, {}
    for contestant in contestants:
        try:
            versions[contestant.name] = contestant.version()
        except BenchError as error:
            skipped[contestant.name] = str(error)
    return versions, skipped


def run_trials(
    targets: Sequence[Target],
    contestants: Sequence[Contestant],
    trials: int,
    seconds: int,
    parallel: int,
    out: Path,
) -> Generator[Trial, None, None]:
    """Contestants take turns, so that a noisy minute slows them all."""
    with TemporaryDirectory(prefix="lpcfuzz-bench-") as scratch:

        def home(target: Target) -> Path:
            """A library's binaries and corpora outlast the bench, to be studied."""
            return Path(out if target.seeks_coverage else scratch, target.suite, target.name)

        def run_trial(seed: int, target: Target, contestant: Contestant) -> Trial:
            binary = home(target) / contestant.name
            with TemporaryDirectory(dir=scratch) as folder:
                measured = contestant.fuzz(target, binary, Path(folder), seed, seconds)
                if target.seeks_coverage:
                    kept = home(target) / "corpora" / f"{contestant.name}-{seed}"
                    shutil.copytree(contestant.corpus(Path(folder)), kept)
                    coverage = measure_coverage(home(target) / REPLAY, kept)
                    measured = replace(measured, coverage=coverage)
            return Trial(target.name, contestant.name, seed, measured)

        for target in targets:
            _build(target, contestants, home(target), out / "cache")

        seeds = range(1, trials + 1)  # to libFuzzer, 0 means random
        pool = ThreadPoolExecutor(parallel)
        try:
            yield from pool.map(lambda turn: run_trial(*turn), product(seeds, targets, contestants))
        finally:
            with process.cancelling():
                pool.shutdown(cancel_futures=True)


def _build(target: Target, contestants: Sequence[Contestant], home: Path, cache: Path) -> None:
    """Replaces what `home` holds with a binary named for each contestant."""
    if home.exists():
        shutil.rmtree(home)
    home.mkdir(parents=True)
    trees = cache / "sources"
    target = apply_patch(prepare_library(apply_adapter(target, trees), trees), home / "patched")
    objects = cache / "objects"
    for contestant in contestants:
        compiled = compile_library(target, contestant.compiler(), objects)
        contestant.build(compiled, home / contestant.name)
    if target.seeks_coverage:
        build_replay(target, home / REPLAY, objects)
