"""Runs suites of targets under lpcfuzz and its peers. docs/bench.md is the manual."""

import argparse
import signal
import sys
from dataclasses import replace
from fnmatch import fnmatchcase
from math import inf
from pathlib import Path
from typing import TypeVar

from bench.contestants import BASELINE, REFERENCE, roster
from bench.contestants.contestant import Contestant
from bench.contestants.lpcfuzz import Lpcfuzz
from bench.cores import choose_core_sets
from bench.engine import engine_digest
from bench.errors import BenchError
from bench.report import report
from bench.results import Results
from bench.resume import fingerprints, refuse_mixed_engines, resume
from bench.runner import Race, build_race, roll_call, run_race
from bench.suites import DEFAULT_SUITE, MECHANISMS, PLANS, SUITES, Suite
from bench.tables import gains
from bench.target import load_suite, load_targets
from bench.trial import SHORTEST_SECONDS

T = TypeVar("T")

BUNDLED = Path(__file__).with_name("targets.toml")
PLAN_PARALLEL = 2


def positive_integer(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def duration(text: str) -> float:
    """A whole number stays one, since saved results are matched by how it is written."""
    seconds = float(text)
    if not SHORTEST_SECONDS < seconds < inf:
        raise argparse.ArgumentTypeError(f"must be a number above {SHORTEST_SECONDS}")
    return int(seconds) if seconds.is_integer() else seconds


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
    add("--reference-trials", type=positive_integer, metavar="N", help="for the first contestant")
    add("--seconds", type=duration, help="per trial, at most (default: the suite's)")
    add("--parallel", type=positive_integer, metavar="N", help="trials at once, a core for each")
    add("--suites", type=names, metavar="A,B", help="these suites of the plan")
    add("--only", type=names, metavar="A,B", help="these targets of the suite or plan")
    add("--contestants", type=names, metavar="A,B", help="the first is compared with the rest")
    add("--targets", type=Path, default=BUNDLED, metavar="FILE", help="like bench/targets.toml")
    add("--out", type=Path, default="build/bench", metavar="DIR", help="for results and builds")
    add("--bin", type=Path, default="build/install/bin", metavar="DIR", help="lpcfuzz's commands")
    add("--baseline", type=Path, metavar="DIR", help="another build's commands, as a contestant")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--fresh", action="store_true", help="discard saved trials, instead of resuming")
    mode("--report", action="store_true", help="only redraw tables and plots from saved trials")
    mode("--build-only", action="store_true", help="build the targets, and run no trial")
    args = parser.parse_args()
    if not args.suite and args.targets == BUNDLED:
        args.suite = "quick"
    args.is_plan = args.suite in PLANS and args.targets == BUNDLED
    args.is_mechanisms = args.is_plan and args.suite == MECHANISMS
    if args.contestants and args.is_mechanisms:
        args.contestants = [REFERENCE, *args.contestants]
    if args.contestants and args.baseline:
        args.contestants.append(BASELINE)
    return args


def chosen_suites(args: argparse.Namespace) -> dict[str, Suite]:
    """A user's file, with no suite named, has all of its suites run."""
    if args.is_plan:
        suites = PLANS[args.suite]
    else:
        wanted = [args.suite] if args.suite else [t.suite for t in load_targets(args.targets)]
        suites = {name: SUITES.get(name, DEFAULT_SUITE) for name in wanted}
    if args.suites:
        suites = dict(choose("suite", args.suites, {item[0]: item for item in suites.items()}))
    if args.baseline:
        suites = {n: replace(s, contestants=[*s.contestants, BASELINE]) for n, s in suites.items()}
    if args.only and len(suites) > 1:
        homes = {name: [t.name for t in load_suite(args.targets, name)] for name in suites}
        only = choose("target", args.only, {t: t for home in homes.values() for t in home})
        shares = {name: [t for t in only if t in home] for name, home in homes.items()}
        suites = {name: replace(suites[name], only=own) for name, own in shares.items() if own}
    elif args.only:
        suites = {name: replace(suite, only=args.only) for name, suite in suites.items()}
    keys = "trials", "reference_trials", "seconds", "contestants"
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
    if suite.lean and (peers := [c.name for c in invited if not isinstance(c, Lpcfuzz)]):
        raise BenchError(f"{MECHANISMS} reads lpcfuzz's own counts; race {peers[0]} in a suite")
    if suite.judged and (unfit := [t.name for t in targets if not t.seeks_coverage]):
        raise BenchError(f"[{unfit[0]}]: {name} needs a library or an adapter, and no guest")
    versions, skipped = roll_call(invited)
    if BASELINE in skipped:
        raise BenchError(f"--baseline needs the bin folder of a build: {skipped[BASELINE]}")
    contestants = [contestant for contestant in invited if contestant.name in versions]
    parallel = args.parallel or (PLAN_PARALLEL if args.is_plan and not suite.runs_alone else 1)
    core_sets = choose_core_sets(parallel, max(contestant.jobs for contestant in invited))
    results = Results(name, suite.seconds, targets, versions, skipped, len(core_sets))
    results = replace(results, engine=engine_digest(args.bin.resolve()))
    results.settings.update(fingerprints(results, contestants))
    path = results_path(args, name)
    results = results if args.fresh or args.build_only else resume(results, path)
    return Race(suite, targets, contestants, core_sets, results, path)


def arrange_all(args: argparse.Namespace) -> list[Race]:
    known = roster(args.bin.resolve(), args.baseline and args.baseline.resolve())
    return [arrange(args, name, suite, known) for name, suite in chosen_suites(args).items()]


def complain(problems: list[str]) -> None:
    if problems:
        raise BenchError("\n".join(dict.fromkeys(problems)))


def build(args: argparse.Namespace) -> None:
    out = args.out.resolve()
    complain([p for race in arrange_all(args) for p in build_race(race, race.targets, out)[1]])


def bench(args: argparse.Namespace) -> None:
    races = arrange_all(args)
    if args.is_plan:
        others = set(PLANS[args.suite]) - {race.results.suite for race in races}
        refuse_mixed_engines(races[0].results.engine, (results_path(args, name) for name in others))
    left = sum(len(race.missing()) for race in races)
    minutes = sum(race.longest_seconds() for race in races) / 60
    print(f"{left} trials to run: at most {minutes:.1f} minutes, plus builds and replays")
    sys.stdout.flush()
    for race in races:
        race.path.parent.mkdir(parents=True, exist_ok=True)
        race.results.save(race.path)

    problems = []
    for race in races:
        if engine_digest(args.bin.resolve()) != race.results.engine:
            raise BenchError(f"the engine in {args.bin} changed while the bench ran")
        problems += run_race(race, args.out.resolve())
        if not args.is_mechanisms:
            shown = [t.name for t in race.targets], [c.name for c in race.contestants]
            print(report(race.results, race.suite, race.path, args.out, *shown), flush=True)
    if args.is_mechanisms:
        print_gains(args, load_saved(args, PLANS[MECHANISMS]))
    complain(problems)


def load_saved(args: argparse.Namespace, suites: dict[str, Suite]) -> dict[str, Results]:
    paths = {name: results_path(args, name) for name in suites}
    saved = {name: Results.load(path) for name, path in paths.items() if path.exists()}
    if not saved:
        raise BenchError(f"{args.out} holds no such results; run without --report first")
    return saved


def print_gains(args: argparse.Namespace, saved: dict[str, Results]) -> None:
    plan = PLANS[MECHANISMS]
    measured = {name: (results, plan[name].measures[0]) for name, results in saved.items()}
    table = gains.render_table(list(plan), measured, REFERENCE)
    (args.out / MECHANISMS / "table.md").write_text(f"{table}\n")
    print(f"\n{table}")


def redraw(args: argparse.Namespace) -> None:
    suites = chosen_suites(args)
    saved = load_saved(args, suites)
    raced = {t.name: t.name for results in saved.values() for t in results.targets}
    entered = {name: name for results in saved.values() for name in results.versions}
    targets = choose("target", args.only or [], raced)
    contestants = choose("contestant", args.contestants or [], entered)
    if args.is_mechanisms:
        print_gains(args, {name: r.select(targets, contestants) for name, r in saved.items()})
        return
    for name, results in saved.items():
        path = results_path(args, name)
        print(report(results, suites[name], path, args.out, targets, contestants))


def main() -> int:
    for number in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        args = parse_arguments()
        (redraw if args.report else build if args.build_only else bench)(args)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("bench: stopped; run it again, without --fresh, to resume", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
