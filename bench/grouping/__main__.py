"""Counts the findings that known bugs give, with lpcfuzz and by the top three stack frames."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.cores import run_on_cores
from bench.errors import BenchError
from bench.grouping import planted, table, vm_bugs
from bench.grouping.builds import Builder
from bench.grouping.campaigns import Campaigns
from bench.grouping.counting import Grouping
from bench.grouping.part import Measured, Setup

PLANTED = {
    "c": ("postfix.toml", None),
    "c-asan": ("postfix.toml", "address"),
    "c++": ("prefix.toml", None),
    "c++-asan": ("prefix.toml", "address"),
}
PARTS = [*PLANTED, "vm"]


def _builds(part: str, setup: Setup, home: Path) -> Iterator[Callable[[], Measured]]:
    """Gives what measures each build of the part."""
    if part in PLANTED:
        file, sanitizer = PLANTED[part]
        yield partial(planted.measure, planted.load(planted.FOLDER / file, sanitizer), setup, home)
    else:
        real = vm_bugs.real_vm(setup, home / "real")
        for bug in vm_bugs.known_bugs():
            yield partial(vm_bugs.measure, bug, real, setup, home / bug.name)


def _combine(builds: Sequence[Measured]) -> Measured:
    """Bugs of separate builds then share a finding if their ids are equal."""
    return Measured(
        sum(build.inputs for build in builds),
        Grouping(dict(sorted(bug for build in builds for bug in build.lpcfuzz.by_bug.items()))),
        Grouping(dict(sorted(bug for build in builds for bug in build.top_frames.by_bug.items()))),
    )


def measure(parts: Sequence[str], setup: Setup, home: Path) -> dict[str, Measured]:
    measured: dict[str, list[Measured]] = {part: [] for part in parts}

    def job(part: str, build: Callable[[], Measured]) -> None:
        measured[part].append(build())

    jobs = [partial(job, p, build) for p in measured for build in _builds(p, setup, home / p)]
    cores = os.sched_getaffinity(0)
    if problems := run_on_cores(jobs, [cores] * len(cores)):
        raise BenchError(f"{len(problems)} of {len(jobs)} builds failed, so there are no figures")
    return {part: _combine(builds) for part, builds in measured.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench-grouping", description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, metavar="DIR", help="the lpcfuzz commands to measure")
    add("--cache", type=Path, required=True, metavar="DIR", help="for objects")
    add("--parts", default=",".join(PARTS), metavar="A,B", help="of %(default)s")
    add("--inputs", type=int, default=20, metavar="N", help="for each bug (default %(default)s)")
    add("--list", action="store_true", help="list each split and merge")
    add("--triage", action="store_true", help="let campaigns check and minimize their findings")
    args = parser.parse_args()
    parts = args.parts.split(",")
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"no part '{unknown[0]}'; choose from: {', '.join(PARTS)}")
    if args.inputs < 1:
        parser.error("--inputs must be 1 or more")

    tools = args.bin.resolve()
    builder = Builder(tools, args.cache.resolve() / "objects")
    with TemporaryDirectory() as home:
        setup = Setup(builder, Campaigns(tools, args.triage), args.inputs)
        measured = measure(parts, setup, Path(home))
    print(*(table.listing(measured) if args.list else []), table.counts(measured), sep="\n")


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench-grouping: {error}")
