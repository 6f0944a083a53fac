"""Tells the edges of an interpreter's compiler from those of its run-time code."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from fnmatch import translate
from functools import cache
from pathlib import Path

from bench import process
from bench.errors import BenchError
from bench.target import Target

# SQLite's amalgamation has no #line, but these comments say which file each part came from.
PART = re.compile(rb"/\*+ (?:Begin file|Continuing where we left off in) (\S+) \*")

ADDRESSES_PER_COMMAND = 20_000  # well within the system's limit on arguments

Frame = tuple[str, str, int]  # a function, its file's name and a line


def in_compiler(target: Target, binary: Path, addresses: Sequence[int]) -> list[bool]:
    """An edge is the compiler's if its function is, or any that it was inlined into."""
    stacks = _symbolize(binary, binary.stat().st_mtime_ns, tuple(addresses))
    sources = {Path(source).name: Path(source) for source in [*target.sources, *target.library]}
    parts = {name: _parts(source) for name, source in sources.items()}

    def names(stack: list[Frame]) -> set[str]:
        origins = (_origin(parts.get(file, []), file, line) for _, file, line in stack)
        return {*(function for function, _, _ in stack), *origins}

    edges = [names(stack) for stack in stacks]
    everything, compilers = set().union(*edges), set()
    for glob in target.compiler:
        matching = set(filter(re.compile(translate(glob)).match, everything))
        if not matching:
            raise BenchError(f"[{target.name}]: compiler: no file or function is like '{glob}'")
        compilers |= matching
    return [not compilers.isdisjoint(edge) for edge in edges]


@cache  # every trial of a target asks the same
def _symbolize(binary: Path, _built: int, addresses: tuple[int, ...]) -> list[list[Frame]]:
    stacks = []
    for start in range(0, len(addresses), ADDRESSES_PER_COMMAND):
        batch = map(hex, addresses[start : start + ADDRESSES_PER_COMMAND])
        command = ["llvm-symbolizer", f"--obj={binary}", "--output-style=JSON"]
        for answer in json.loads(process.run([*command, *batch]).output):
            frames = answer["Symbol"]
            stacks.append(
                [(f["FunctionName"], Path(f["FileName"]).name, f["Line"]) for f in frames]
            )
    return stacks


def _parts(source: Path) -> list[tuple[int, str]]:
    """The first line of each part of an amalgamation, and the file that it came from."""
    lines = enumerate(source.read_bytes().split(b"\n"), 1)
    return [(number, part[1].decode()) for number, line in lines if (part := PART.match(line))]


def _origin(parts: list[tuple[int, str]], file: str, line: int) -> str:
    index = bisect_right(parts, line, key=lambda part: part[0])
    return parts[index - 1][1] if index else file
