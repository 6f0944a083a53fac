"""Decides who takes part, and runs their trials in a fair order."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import process
from bench.contestants.contestant import Contestant
from bench.errors import BenchError
from bench.patching import apply_patch
from bench.target import Target
from bench.trial import Trial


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
) -> Generator[Trial, None, None]:
    """Contestants take turns, so that a noisy minute slows them all."""
    with TemporaryDirectory(prefix="lpcfuzz-bench-") as scratch:

        def binary(target: Target, contestant: Contestant) -> Path:
            return Path(scratch, f"{target.name}.{contestant.name}")

        def run_trial(seed: int, target: Target, contestant: Contestant) -> Trial:
            with TemporaryDirectory(dir=scratch) as folder:
                measured = contestant.fuzz(binary(target, contestant), Path(folder), seed, seconds)
            return Trial(target.name, contestant.name, seed, measured)

        for target in targets:
            patched = apply_patch(target, Path(scratch, target.name))
            for contestant in contestants:
                contestant.build(patched, binary(target, contestant))

        seeds = range(1, trials + 1)  # to libFuzzer, 0 means random
        pool = ThreadPoolExecutor(parallel)
        try:
            yield from pool.map(lambda turn: run_trial(*turn), product(seeds, targets, contestants))
        finally:
            with process.cancelling():
                pool.shutdown(cancel_futures=True)
