"""Runs a suite of targets under lpcfuzz and its peers, and prints the medians."""

import argparse
import sys
from pathlib import Path

from bench import table
from bench.contestants import CONTESTANTS
from bench.errors import BenchError
from bench.results import Results
from bench.runner import roll_call, run_trials
from bench.target import load_suite


def positive_integer(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    add = parser.add_argument
    bundled = Path(__file__).with_name("targets.toml")
    add("suite", nargs="?", default="speed", help="which targets to run (default: %(default)s)")
    add("--trials", type=positive_integer, default=3, help="per target (default: %(default)s)")
    add("--seconds", type=positive_integer, default=10, help="per trial (default: %(default)s)")
    add("--targets", type=Path, default=bundled, metavar="FILE", help="like bench/targets.toml")
    add("--out", type=Path, default="build/bench", metavar="DIR", help="where SUITE.json goes")
    add("--bin", type=Path, default="build/install/bin", metavar="DIR", help="lpcfuzz's commands")
    return parser.parse_args()


def bench(args: argparse.Namespace) -> None:
    targets = load_suite(args.targets, args.suite)
    invited = [contestant(args.bin.resolve()) for contestant in CONTESTANTS]
    versions, skipped = roll_call(invited)
    contestants = [contestant for contestant in invited if contestant.name in versions]
    if not contestants:
        raise BenchError("\n".join(["no fuzzer is installed:", *skipped.values()]))

    args.out.mkdir(parents=True, exist_ok=True)
    path = args.out / f"{args.suite}.json"
    results = Results(args.suite, args.seconds, targets, versions, skipped)
    total = args.trials * len(targets) * len(contestants)
    for trial in run_trials(targets, contestants, args.trials, args.seconds):
        results.trials.append(trial)
        results.save(path)
        print(
            f"[{len(results.trials)}/{total}] {trial.target}, {trial.contestant}", file=sys.stderr
        )

    print(f"\nMedians of {args.trials} x {args.seconds} s on {results.machine['cpu']}\n")
    print(table.render(results))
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
