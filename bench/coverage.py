"""Counts the edges and guest pcs that inputs reach, on a build that is no fuzzer's."""

import os
import struct
from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bench import process
from bench.compiler_edges import in_compiler
from bench.library import compile_library, compile_sources
from bench.target import Target
from bench.trial import SHORTEST_SECONDS, Coverage, Point

DRIVER = Path(__file__).with_name("replay.c")
PLAIN = ["clang", "-DLPC_FUZZ", f"-I{Path(__file__).parents[1] / 'instrument/include'}"]

# Unpruned, so that every edge counts, even one that another implies.
COUNTING = [*PLAIN, "-fsanitize-coverage=trace-pc-guard,no-prune,pc-table"]

CURVE_POINTS = 48

Arrival = tuple[float, Path]  # an input, after the seconds that it took to find


class Capture:
    """Links to a corpus's files as they appear, since fuzzers delete those that they replace."""

    def __init__(self, corpus: Path, links: Path) -> None:
        self.corpus, self.links = corpus, links
        self.seen: set[str] = set()
        links.mkdir()

    def sweep(self) -> None:
        with suppress(FileNotFoundError):  # the fuzzer is still starting
            for name in set(os.listdir(self.corpus)) - self.seen:  # noqa: PTH208 (it is faster)
                if not name.startswith(".") and (self.corpus / name).is_file():
                    with suppress(FileNotFoundError):  # it has just been replaced
                        os.link(self.corpus / name, self.links / name)
                        self.seen.add(name)

    def arrivals(self, launched: float) -> list[Arrival]:
        self.sweep()
        return [(max(file.stat().st_mtime - launched, 0), file) for file in self.links.iterdir()]


def build_replay(target: Target, binary: Path, cache: Path) -> None:
    """With a library, the harness's edges do not count."""
    if target.library:
        compiled = compile_sources(compile_library(target, COUNTING, cache), PLAIN, cache)
    else:
        compiled = compile_sources(target, COUNTING, cache)
    compiled = replace(compiled, sources=[str(DRIVER), *compiled.sources])
    process.run([*PLAIN, *compiled.compiler_arguments(), "-o", binary])


def measure_coverage(
    target: Target, binary: Path, arrivals: list[Arrival], limit: float, scratch: Path
) -> Coverage:
    """Inputs that came after the limit do not count."""
    arrivals = sorted(arrival for arrival in arrivals if arrival[0] <= limit)
    pack, report = scratch / "pack", scratch / "report"
    with pack.open("wb") as stream:
        for _, file in arrivals:
            data = file.read_bytes()
            stream.write(struct.pack("Q", len(data)) + data)
    process.run([binary, *target.arguments, pack, str(len(arrivals)), report])
    lines = report.read_text().splitlines()
    (total_edges, failed_inputs), *rows = ([int(n) for n in line.split()] for line in lines)
    counts, edges = [[0, 0], *rows[: len(arrivals)]], rows[len(arrivals) :]

    times = [seconds for seconds, _ in arrivals]
    curve = [Point(moment, *counts[bisect_right(times, moment)]) for moment in _moments(limit)]
    coverage = Coverage(curve[-1].edges, total_edges, failed_inputs, curve[-1].guest_pcs, curve)
    if not target.compiler:
        return coverage
    left_out = in_compiler(target, binary, [address for address, _ in edges])
    runtime = [reached for (_, reached), out in zip(edges, left_out, strict=True) if not out]
    return replace(coverage, runtime_edges=sum(runtime), total_runtime_edges=len(runtime))


def _moments(limit: float) -> list[float]:
    """Evenly spaced on a logarithmic axis."""
    span = limit / SHORTEST_SECONDS
    return [round(limit / span ** (left / CURVE_POINTS), 4) for left in range(CURVE_POINTS, -1, -1)]
