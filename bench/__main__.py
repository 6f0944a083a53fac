"""Runs a suite of targets under lpcfuzz and its peers, and prints the medians."""

import argparse
import sys
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from bench.contestants import CONTESTANTS
from bench.errors import BenchError
from bench.results import Results
from bench.runner import roll_call, run_trials
from bench.suites import DEFAULT_SUITE, SUITES
from bench.target import load_suite

T = TypeVar("T")

BY_NAME = {contestant.name: contestant for contestant in CONTESTANTS}


def positive_integer(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def names(text: str) -> list[str]:
    return list(dict.fromkeys(text.split(",")))


def choose(kind: str, wanted: list[str], known: dict[str, T]) -> list[T]:
    for name in wanted:
        if name not in known:
            raise BenchError(f"no {kind} '{name}'; choose from: {', '.join(known)}")
    return [known[name] for name in wanted]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    add = parser.add_argument
    bundled = Path(__file__).with_name("targets.toml")
    add("suite", nargs="?", default="speed", help=f"{', '.join(SUITES)} (default: %(default)s)")
    add("--trials", type=positive_integer, help="per target (default: the suite's)")
    add("--seconds", type=positive_integer, help="per trial, at most (default: the suite's)")
    add("--parallel", type=positive_integer, default=1, metavar="N", help="trials at once")
    add("--only", type=names, metavar="A,B", help="these targets of the suite")
    add("--contestants", type=names, metavar="A,B", help=f"of {', '.join(BY_NAME)}")
    add("--targets", type=Path, default=bundled, metavar="FILE", help="like bench/targets.toml")
    add("--out", type=Path, default="build/bench", metavar="DIR", help="for results and builds")
    add("--bin", type=Path, default="build/install/bin", metavar="DIR", help="lpcfuzz's commands")
    return parser.parse_args()


def bench(args: argparse.Namespace) -> None:
    suite = SUITES.get(args.suite, DEFAULT_SUITE)
    trials, seconds = args.trials or suite.trials, args.seconds or suite.seconds
    targets = load_suite(args.targets, args.suite)
    if args.only:
        targets = choose("target", args.only, {target.name: target for target in targets})
    kinds = choose("contestant", args.contestants or suite.contestants, BY_NAME)
    invited = [kind(args.bin.resolve()) for kind in kinds]
    versions, skipped = roll_call(invited)
    contestants = [contestant for contestant in invited if contestant.name in versions]
    if not contestants:
        raise BenchError("\n".join(["no fuzzer is installed:", *skipped.values()]))

    args.out.mkdir(parents=True, exist_ok=True)
    path = args.out / f"{args.suite}.json"
    results = Results(args.suite, seconds, targets, versions, skipped, args.parallel)
    total = trials * len(targets) * len(contestants)
    finished = run_trials(targets, contestants, trials, seconds, args.parallel, args.out.resolve())
    with closing(finished):
        for count, trial in enumerate(finished, 1):
            results.trials.append(trial)
            results.save(path)
            print(f"[{count}/{total}] {trial.target}, {trial.contestant}", file=sys.stderr)

    cpu = results.machine["cpu"]
    print(f"\nMedians of {trials} x {seconds} s, {args.parallel} at a time, on {cpu}\n")
    print(suite.render(results))
    for name, reason in skipped.items():
        print(f"{name}: skipped: {reason}")
    print(f"\nRaw results: {path}")


def main() -> int:
    try:
        bench(parse_arguments())
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
