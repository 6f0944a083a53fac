"""Counts the edges of a library that a corpus reaches, on a build that is neither fuzzer's."""

from pathlib import Path

from bench import process
from bench.library import compile_library
from bench.target import Target
from bench.trial import Coverage

DRIVER = Path(__file__).with_name("replay.c")

# Unpruned, so that every edge counts, even one that another implies.
COMPILER = ["clang", "-fsanitize-coverage=trace-pc-guard,no-prune"]


def build_replay(target: Target, binary: Path, cache: Path) -> None:
    """Instruments the library alone: the harness's edges do not count."""
    compiled = compile_library(target, COMPILER, cache)
    process.run(["clang", DRIVER, *compiled.compiler_arguments(), "-o", binary])


def measure_coverage(replay: Path, corpus: Path) -> Coverage:
    edges, total_edges, failed_inputs = process.run([replay, corpus]).output.split()[-3:]
    return Coverage(int(edges), int(total_edges), int(failed_inputs))
