"""The distinct confirmed bugs of each contestant, and how soon it found them."""

import shlex
from math import inf
from pathlib import Path
from statistics import geometric_mean, mean

from bench.judge.bugs import RealBug, Sighting, real_bugs
from bench.judge.verdicts import input_path
from bench.results import Results
from bench.stats import pooled_a12, van_elteren
from bench.tables.layout import Row, align, number, p_value
from bench.trial import Trial

LEGEND = """\
Bugs are distinct, and confirmed in a plain program. The union is over the trials. A lead is the
first contestant's count over this one's. Sooner is this one's time over the first's, as a geometric
mean over the shared bugs and their trials; a trial that missed a bug counts as the limit.
A12 is the chance that a trial of the first finds more bugs than one of this on the same target, and
p tests those counts. A12 by time is the chance that it finds a given bug sooner. A draw is half."""


COMPARED = "lead", "lead in union", "shared bugs", "sooner", "A12", "p", "A12 by time"


def render(results: Results) -> str:
    bugs = _all_bugs(results)
    groups = results.grouped()
    rows = [_row(results, bugs, target, name) for target in groups for name in groups[target]]
    names = list(dict.fromkeys(row["contestant"] for row in rows))
    totals = [_total(results, bugs, names[0], name) for name in names]
    title = f"Over all targets: {names[0]} against each"
    times = [_times(results, bug, names) for bug in bugs]
    each = ["Seconds to each bug, in each trial; - is a miss", align(times)] if times else []
    return "\n\n".join([align(rows), title, align(totals), *each, LEGEND])


def listing(results: Results, builds: Path) -> str:
    """Each bug, with who found it when, and a command that shows each of its symptoms."""
    lines = []
    for count, bug in enumerate(_all_bugs(results), start=1):
        fixes = f", fixed by {' and '.join(bug.fixes)}" if bug.fixes else ""
        lines.append(f"Bug {count}, in {bug.target}{fixes}")
        for name in results.grouped()[bug.target]:
            times = _each_time(results, bug, name)
            shown = ", ".join("missed" if time == inf else f"{number(time)} s" for time in times)
            lines.append(f"  {name}: {shown}{' (needs a fault)' * _needs_fault(bug, name)}")
        examples: dict[tuple[str, str], Sighting] = {}
        for seen in sorted(bug.sightings, key=lambda s: (s.verdict.needs_fault, s.crash.seconds)):
            examples.setdefault((seen.symptom.kind, seen.symptom.place), seen)
        for seen in examples.values():
            lines += _describe(seen, builds / bug.target)
        lines.append("")
    return "\n".join(lines)


def _describe(seen: Sighting, home: Path) -> list[str]:
    symptom, crash = seen.symptom, seen.crash
    command = [str(home / "plain"), str(input_path(home, crash)), *crash.faults]
    return [
        f"  {symptom.kind} at {symptom.place}" + f": {symptom.assertion}" * bool(symptom.assertion),
        f"    in {', '.join(symptom.functions)}",
        *([f"    freed in {', '.join(symptom.freed_in)}"] if symptom.freed_in else []),
        f"    {shlex.join(command)}",
    ]


def _all_bugs(results: Results) -> list[RealBug]:
    return [bug for target in results.grouped() for bug in real_bugs(results, target)]


def _trials(results: Results, target: str, name: str) -> list[Trial]:
    return [t for t in results.trials if t.target == target and t.contestant == name]


def _needs_fault(bug: RealBug, name: str) -> bool:
    sightings = bug.seen_by(name)
    return bool(sightings) and all(seen.verdict.needs_fault for seen in sightings)


def _per_trial(results: Results, bugs: list[RealBug], name: str) -> float:
    """Summed over the bugs' targets."""
    return sum(
        mean(bug.seconds_in(trial) < inf for trial in _trials(results, bug.target, name))
        for bug in bugs
        if bug.seen_by(name)
    )


def _counts(results: Results, bugs: list[RealBug], name: str) -> Row:
    found = [bug for bug in bugs if bug.seen_by(name)]
    return {
        "bugs a trial": f"{_per_trial(results, bugs, name):.1f}",
        "union": str(len(found)),
        "need a fault": str(sum(_needs_fault(bug, name) for bug in found)),
        "have a patch": str(sum(bool(bug.fixes) for bug in found)),
    }


def _row(results: Results, bugs: list[RealBug], target: str, name: str) -> Row:
    own = [bug for bug in bugs if bug.target == target]
    runs = [trial.measurement for trial in _trials(results, target, name)]
    confirmed = sum(len(bug.seen_by(name)) for bug in own)
    return {
        "target": target,
        "contestant": name,
        "trials": str(len(runs)),
        **_counts(results, own, name),
        "crashes confirmed": f"{confirmed}/{sum(len(run.crashes) for run in runs)}",
        "runs/s": number(mean(run.executions_per_second for run in runs)),
    }


def _times(results: Results, bug: RealBug, names: list[str]) -> Row:
    symptom = min(bug.sightings, key=lambda seen: seen.crash.seconds).symptom
    row = {
        "target": bug.target,
        "bug": f"{symptom.kind} in {symptom.functions[0]}",
        "needs a fault": "yes" * all(seen.verdict.needs_fault for seen in bug.sightings),
        "has a patch": "yes" * bool(bug.fixes),
    }
    for name in names:
        times = _each_time(results, bug, name)
        row[name] = ", ".join("-" if time == inf else number(time) for time in times)
    return row


def _each_time(results: Results, bug: RealBug, name: str) -> list[float]:
    return [bug.seconds_in(trial) for trial in _trials(results, bug.target, name)]


def _effects(results: Results, bugs: list[RealBug], first: str, name: str) -> Row:
    """Only the counts are tested, since one trial's times to its bugs depend on each other."""

    def counts(target: str, one: str) -> list[float]:
        trials = _trials(results, target, one)
        return [sum(bug.seconds_in(trial) < inf for bug in bugs) for trial in trials]

    raced = [target for target, group in results.grouped().items() if {first, name} <= set(group)]
    found = [(counts(target, first), counts(target, name)) for target in raced]
    either = [bug for bug in bugs if bug.seen_by(first) or bug.seen_by(name)]
    times = [(_each_time(results, bug, name), _each_time(results, bug, first)) for bug in either]
    return {
        "A12": f"{pooled_a12(found):.2f}" if found else "",
        "p": p_value(van_elteren(found)[0]) if found else "",
        "A12 by time": f"{pooled_a12(times):.2f}" if times else "",
    }


def _total(results: Results, bugs: list[RealBug], first: str, name: str) -> Row:
    row = {"contestant": name, **_counts(results, bugs, name)}
    if name == first:
        return row | dict.fromkeys(COMPARED, "")
    raced = [bug for bug in bugs if {first, name} <= set(results.grouped()[bug.target])]
    ours, theirs = ([bug for bug in raced if bug.seen_by(one)] for one in (first, name))
    shared = [bug for bug in ours if bug.seen_by(name)]
    ratios = [_seconds(results, bug, name) / _seconds(results, bug, first) for bug in shared]
    return row | {
        "lead": _ratio(_per_trial(results, raced, first), _per_trial(results, raced, name)),
        "lead in union": _ratio(len(ours), len(theirs)),
        "shared bugs": str(len(shared)),
        "sooner": f"{geometric_mean(ratios):,.2f}x" if ratios else "",
        **_effects(results, raced, first, name),
    }


def _seconds(results: Results, bug: RealBug, name: str) -> float:
    return geometric_mean(min(time, results.time_limit) for time in _each_time(results, bug, name))


def _ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:,.2f}x" if theirs else "all" if ours else ""
