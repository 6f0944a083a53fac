"""Builds every binary that a suite's trials need, before any of them runs."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bench import process
from bench.contestants.contestant import Contestant
from bench.cores import run_on_cores
from bench.coverage import build_replay
from bench.errors import BenchError
from bench.judge.verdicts import Judge
from bench.library import compile_sources
from bench.sources import prepare_sources
from bench.suites import Suite
from bench.target import Target


@dataclass
class Build:
    target: Target  # with its sources fetched and patched
    home: Path
    binaries: dict[str, list[Path]] = field(default_factory=dict)  # by contestant
    replay: Path | None = None
    judge: Judge | None = None

    def is_ready(self, contestant: Contestant) -> bool:
        needed = [*self.binaries[contestant.name], *filter(None, [self.replay])]
        return all(binary.exists() for binary in needed)


def build_all(
    targets: Sequence[Target],
    contestants: Sequence[Contestant],
    suite: Suite,
    out: Path,
    cache: Path,
) -> tuple[dict[str, Build], list[str]]:
    """Gives the builds by target, and what went wrong."""
    builds, problems = {}, []
    jobs: list[Callable[[], None]] = []
    for target in targets:
        try:
            build = _prepare(target, out / target.name, cache / "sources")
            jobs += _plan(build, contestants, suite.replays, cache / "objects")
            if suite.judged:
                build.judge = Judge(replace(target, debian=build.target.debian), build.home, cache)
                jobs.append(build.judge.build)
            builds[target.name] = build
        except (BenchError, OSError) as error:
            problems.append(f"[{target.name}]: {error}")
    core_sets = [{core} for core in os.sched_getaffinity(0)]
    return builds, problems + run_on_cores(jobs, core_sets)


def _prepare(target: Target, home: Path, trees: Path) -> Build:
    for given in filter(None, [target.seeds, target.dictionary, target.guest]):
        if not Path(given).exists():
            raise BenchError(f"{given} does not exist")
    home.mkdir(parents=True, exist_ok=True)
    return Build(prepare_sources(target, trees, home / "patched"), home)


def _plan(
    build: Build, contestants: Sequence[Contestant], replays: bool, cache: Path
) -> list[Callable[[], None]]:
    """Contestants with the same compiler share a binary, named for the first of them."""
    binaries: dict[tuple[str, ...], Path] = {}
    for contestant in contestants:
        build.binaries[contestant.name] = [
            binaries.setdefault(tuple(compiler), build.home / (contestant.name + ".extra" * index))
            for index, compiler in enumerate(contestant.compilers(build.target))
        ]
    jobs: list[Callable[[], None]] = [
        partial(_link, build.target, list(compiler), binary, cache)
        for compiler, binary in binaries.items()
    ]
    if replays and not build.target.is_program:
        build.replay = build.home / "replay"
        jobs.append(partial(build_replay, build.target, build.replay, cache))
    for stale in [*binaries.values(), build.home / "replay"]:
        stale.unlink(missing_ok=True)
    return jobs


def _link(target: Target, compiler: list[str], binary: Path, cache: Path) -> None:
    compiled = compile_sources(target, compiler, cache)
    process.run([*compiler, *compiled.compiler_arguments(), "-o", binary])
