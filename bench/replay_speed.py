"""Times each interpreter on one fixed corpus, in runs that log no comparisons.

The corpus is that of a short campaign with a fixed seed. A custom mutator feeds it to the engine,
so a run costs what it does in a campaign, less the making of its input.
"""

import argparse
import json
import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench import process
from bench.contestants.lpcfuzz import NO_SYMBOLS, Lpcfuzz
from bench.errors import BenchError
from bench.library import compile_sources
from bench.sources import prepare_sources
from bench.tables.layout import Row, align
from bench.target import Target, load_suite

CYCLE = Path(__file__).with_name("corpus_cycle.c")
TARGETS = Path(__file__).with_name("targets.toml")
CORPUS_RUNS = 20_000
PASSES = 3  # through the corpus, in one trial


@dataclass(frozen=True)
class Build:
    name: str
    tools: Path
    flags: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # that keep a newer engine from adding or leaving out runs

    def link(self, target: Target, binary: Path, cache: Path) -> Path:
        compiler = [*Lpcfuzz(self.tools).compiler, *self.flags]
        compiled = compile_sources(target, compiler, cache)
        process.run([*compiler, *compiled.compiler_arguments(), "-o", binary])
        return binary

    def fuzz(self, binary: Path, out: Path, *options: str, corpus: Path | None = None) -> None:
        command: list[str | Path] = [self.tools / "lpcfuzz", "run", binary, "--out", out]
        command += ["--seed", "1", "--max-len", "4096", "--ignore", "*", *self.options, *options]
        process.run(command, statuses=(0, 1), environment=NO_SYMBOLS | {"CORPUS": str(corpus)})

    def microseconds(self, binary: Path, corpus: Path) -> float:
        """Of one run, less the campaign's start-up."""
        runs = PASSES * len(list(corpus.iterdir()))
        start_up, whole = (self._seconds(binary, corpus, limit) for limit in (2, 2 + runs))
        return 1e6 * (whole - start_up) / runs

    def _seconds(self, binary: Path, corpus: Path, runs: int) -> float:
        with TemporaryDirectory() as out:
            self.fuzz(binary, Path(out), "--feedback", "none", "--runs", str(runs), corpus=corpus)
            return float(json.loads(Path(out, "stats.json").read_text())["seconds"])


def measure(target: Target, builds: list[Build], trials: int, cache: Path, home: Path) -> Row:
    """The builds take turns, so that a noisy minute slows them all."""
    target = prepare_sources(target, cache / "sources", home / "patched")
    plain = builds[0].link(target, home / "plain", cache / "objects")
    given = ["--seeds", str(target.seeds), "--dict", str(target.dictionary)]
    builds[0].fuzz(plain, home / "campaign", *given, "--runs", str(CORPUS_RUNS))

    cycling = replace(target, sources=[*target.sources, str(CYCLE)])
    binaries = {b: b.link(cycling, home / b.name, cache / "objects") for b in builds}
    rounds = [
        {b: b.microseconds(binaries[b], home / "campaign/corpus") for b in builds}
        for _ in range(trials)
    ]
    row = {"target": target.name}
    for build in builds:
        row[f"us {build.name}"] = f"{median(times[build] for times in rounds):.1f}"
    for build in builds[1:]:
        ratio = median(times[build] / times[builds[0]] for times in rounds)
        row[f"{build.name}/{builds[0].name}"] = f"{ratio:.2f}x"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench-replay", description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, metavar="DIR", help="lpcfuzz's commands")
    add("--cache", type=Path, required=True, metavar="DIR", help="for sources and objects")
    add("--baseline", type=Path, metavar="DIR", help="the commands of the first release")
    add("--sanitizer", metavar="NAME", help="for every build, such as address")
    add("--trials", type=int, default=5)
    add("--only", metavar="A,B", help="these interpreters")
    args = parser.parse_args()

    options = ("--faults", "none", "--without", "slow")
    builds = [
        Build("lpcfuzz", args.bin.resolve(), (), options),
        Build("untraced", args.bin.resolve(), ("-fno-sanitize-coverage=trace-cmp",), options),
        *([Build("baseline", args.baseline.resolve())] if args.baseline else []),
    ]
    targets = load_suite(TARGETS, "catch-up")
    targets = [t for t in targets if not args.only or t.name in args.only.split(",")]
    if not targets:
        raise BenchError(f"no interpreter is named in '{args.only}'")
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    rows = []
    for target in targets:
        with TemporaryDirectory() as home:
            chosen = replace(target, sanitizer=args.sanitizer)
            rows.append(measure(chosen, builds, args.trials, args.cache.resolve(), Path(home)))
    print(align(rows))


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench-replay: {error}")
