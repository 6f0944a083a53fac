"""Runs suites of targets under lpcfuzz and its peers. docs/bench.md is the manual."""

import argparse
import signal
import sys
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeVar

from bench.contestants import roster
from bench.contestants.contestant import Contestant
from bench.cores import choose_lanes
from bench.errors import BenchError
from bench.report import report
from bench.results import Results
from bench.resume import fingerprints, resume
from bench.runner import Race, roll_call, run_race
from bench.suites import DEFAULT_SUITE, PLANS, SUITES, Suite
from bench.target import load_suite, load_targets

T = TypeVar("T")

BUNDLED = Path(__file__).with_name("targets.toml")
PLAN_PARALLEL = 2


def positive_integer(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def names(text: str) -> list[str]:
    return list(dict.fromkeys(text.split(",")))


def choose(kind: str, wanted: list[str], known: dict[str, T]) -> list[T]:
    """A wanted name may hold a *."""
    chosen: dict[str, T] = {}
    for pattern in wanted:
        found = {k: v for k, v in known.items() if k == pattern or fnmatchcase(k, pattern)}
        if not found:
            raise BenchError(f"no {kind} '{pattern}'; choose from: {', '.join(known)}")
        chosen |= found
    return list(chosen.values())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    add = parser.add_argument
    add("suite", nargs="?", help=f"{', '.join([*PLANS, *SUITES])} (default: quick)")
    add("--trials", type=positive_integer, help="per target (default: the suite's)")
    add("--seconds", type=positive_integer, help="per trial, at most (default: the suite's)")
    add("--parallel", type=positive_integer, metavar="N", help="trials at once, a core for each")
    add("--only", type=names, metavar="A,B", help="these targets of the suite")
    add("--contestants", type=names, metavar="A,B", help="the first is compared with the rest")
    add("--targets", type=Path, default=BUNDLED, metavar="FILE", help="like bench/targets.toml")
    add("--out", type=Path, default="build/bench", metavar="DIR", help="for results and builds")
    add("--bin", type=Path, default="build/install/bin", metavar="DIR", help="lpcfuzz's commands")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--fresh", action="store_true", help="discard saved trials, instead of resuming")
    mode("--report", action="store_true", help="only redraw tables and plots from saved trials")
    args = parser.parse_args()
    if not args.suite and args.targets == BUNDLED:
        args.suite = "quick"
    args.is_plan = args.suite in PLANS and args.targets == BUNDLED
    return args


def chosen_suites(args: argparse.Namespace) -> dict[str, Suite]:
    """A user's file, with no suite named, has all of its suites run."""
    if args.is_plan:
        suites = PLANS[args.suite]
    else:
        wanted = [args.suite] if args.suite else [t.suite for t in load_targets(args.targets)]
        suites = {name: SUITES.get(name, DEFAULT_SUITE) for name in wanted}
    if args.only and len(suites) > 1:
        raise BenchError(f"--only needs one suite; choose from: {', '.join(suites)}")
    keys = "trials", "seconds", "only", "contestants"
    options = {key: value for key in keys if (value := getattr(args, key))}
    return {name: replace(suite, **options) for name, suite in suites.items()}


def results_path(args: argparse.Namespace, suite: str) -> Path:
    folder: Path = args.out / args.suite if args.is_plan else args.out
    return folder / f"{suite}.json"


def arrange(
    args: argparse.Namespace, name: str, suite: Suite, known: dict[str, Contestant]
) -> Race:
    targets = load_suite(args.targets, name)
    if suite.only:
        targets = choose("target", suite.only, {target.name: target for target in targets})
    invited = choose("contestant", suite.contestants, known)
    versions, skipped = roll_call(invited)
    contestants = [contestant for contestant in invited if contestant.name in versions]
    parallel = args.parallel or (PLAN_PARALLEL if args.is_plan else 1)
    lanes = choose_lanes(parallel, max(contestant.jobs for contestant in invited))
    results = Results(name, suite.seconds, targets, versions, skipped, len(lanes))
    results.settings.update(fingerprints(results, contestants))
    path = results_path(args, name)
    results = results if args.fresh else resume(results, path)
    return Race(suite, targets, contestants, lanes, results, path)


def bench(args: argparse.Namespace) -> None:
    known = roster(args.bin.resolve())
    races = [arrange(args, name, suite, known) for name, suite in chosen_suites(args).items()]
    left = sum(len(race.missing()) for race in races)
    minutes = sum(race.longest_seconds() for race in races) / 60
    print(f"{left} trials to run: at most {minutes:.1f} minutes, plus builds and replays")
    sys.stdout.flush()
    for race in races:
        race.path.parent.mkdir(parents=True, exist_ok=True)
        race.results.save(race.path)

    problems = []
    for race in races:
        problems += run_race(race, args.out.resolve())
        shown = [t.name for t in race.targets], [c.name for c in race.contestants]
        print(report(race.results, race.suite, race.path, *shown), flush=True)
    if problems:
        raise BenchError("\n".join(dict.fromkeys(problems)))


def redraw(args: argparse.Namespace) -> None:
    suites = chosen_suites(args)
    saved = [name for name in suites if results_path(args, name).exists()]
    if not saved:
        raise BenchError(f"{args.out} holds no such results; run without --report first")
    for name in saved:
        path = results_path(args, name)
        results = Results.load(path)
        targets = choose("target", args.only or [], {t.name: t.name for t in results.targets})
        contestants = choose("contestant", args.contestants or [], {c: c for c in results.versions})
        print(report(results, suites[name], path, targets, contestants))


def main() -> int:
    for number in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        args = parse_arguments()
        (redraw if args.report else bench)(args)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("bench: stopped; run it again, without --fresh, to resume", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
