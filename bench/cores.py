"""Runs jobs in order, each on cores that no other job uses meanwhile."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import psutil

from bench import process
from bench.errors import BenchError


def choose_core_sets(parallel: int, width: int) -> list[set[int]]:
    """Up to `parallel` sets of `width` cores, from the one that the system chose for us."""
    current = psutil.Process().cpu_num()
    cores = sorted(os.sched_getaffinity(0), key=lambda core: core != current)
    count = max(1, min(parallel, len(cores) // width))
    return [set(cores[index * width : (index + 1) * width]) for index in range(count)]


def run_on_cores(jobs: Sequence[Callable[[], None]], core_sets: Sequence[set[int]]) -> list[str]:
    """Gives what went wrong: one failure does not cost the other jobs."""
    free, problems = list(core_sets), []
    # Affinity belongs to a thread, and passes to the commands that it starts.
    pool = ThreadPoolExecutor(
        len(core_sets), initializer=lambda: os.sched_setaffinity(0, free.pop())
    )
    try:
        for future in [pool.submit(job) for job in jobs]:
            try:
                future.result()
            except (BenchError, OSError) as error:
                problems.append(str(error))
                print(f"bench: {error}\nbench: going on with the rest", file=sys.stderr)
    finally:
        with process.cancelling():
            pool.shutdown(cancel_futures=True)
    return problems
