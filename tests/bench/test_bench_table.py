import re

from bench.measures import EDGES, EXECUTIONS, TIME
from bench.results import Results
from bench.tables import comparison, gains, overview, speed, step, timeline
from bench.target import Target
from bench.trial import Bug, Coverage, Measurement, Moment, Trial

MIB = 2**20


def trial(contestant, executions=100, bug=None, memory=(), target="target"):
    return Trial(target, contestant, 1, Measurement(2.0, executions, 5, bug, list(memory)))


def results(*trials, targets=()):
    return Results("suite", 2, list(targets), {}, {}, trials=list(trials))


def rows(*trials):
    return parse(speed.render(results(*trials)))


def parse(text):
    headings, *lines = (re.split(r" {2,}", line) for line in text.splitlines())
    return [dict(zip(headings, line, strict=True)) for line in lines]


def test_ratio_is_of_medians():
    ours, theirs = rows(
        *(trial("ours", executions) for executions in (6000, 20, 8000)),
        *(trial("theirs", executions) for executions in (2000, 1000, 90000)),
    )
    assert (ours["executions/s"], ours["range"]) == ("3,000", "10 - 4,000")
    assert (ours["ours/this"], theirs["ours/this"]) == ("-", "3.00x")


def test_the_overview_has_shares_of_runs_without_a_fault_and_of_runtime_edges():
    coverage = Coverage(50, 400, 0, runtime_edges=30, total_runtime_edges=200)
    ours = Measurement(2.0, 100, 5, None, [], coverage, rejected=20, finished=40, faulted=20)
    theirs = Measurement(2.0, 100, 5, None, [], coverage)
    trials = Trial("target", "ours", 1, ours), Trial("target", "theirs", 1, theirs)
    first, second = parse(overview.render(results(*trials)))
    assert (first["accepted"], first["finished"], second["finished"]) == ("75%", "50%", "-")
    assert first["run-time edges"] == "30/200 (15.0%)"


def test_misses_count_against_the_time_to_a_bug():
    often, once = rows(
        *(trial("often", bug=bug) for bug in (Bug(0.5, 9), Bug(1.5, 9), None)),
        *(trial("once", bug=bug) for bug in (Bug(0.1, 9), None, None)),
    )
    assert (often["found"], often["s to bug"]) == ("2/3", "1.50")
    assert (once["found"], once["s to bug"]) == ("1/3", "-")


def test_memory_shows_growth_after_warm_up():
    [row] = rows(trial("leaky", memory=[size * MIB for size in (1, 2, 10, 12, 50, 22, 30, 32)]))
    assert (row["MiB early"], row["late"], row["peak"]) == ("11.0", "31.0", "50.0")


def test_a_timeline_gives_the_rate_of_each_period_and_not_the_mean_so_far():
    executions = [0, 900, 1800, 2700, 2800, 2900, 3000]
    moments = [Moment(second, count, 10 * second, 7) for second, count in enumerate(executions)]
    run = Measurement(6, 3000, 60, None, [size * MIB for size in range(12)], timeline=moments)
    saved = Results("endurance", 6, [], {}, {}, trials=[Trial("target", "ours", 1, run)])
    table = parse(timeline.render(saved).split("\n\n")[1])
    assert [row["executions a second"] for row in table] == ["900"] * 3 + ["100"] * 3
    assert (table[-1]["memory, MiB"], table[-1]["corpus entries"]) == ("10.5", "60")


def race():
    return results(
        trial("ours", bug=Bug(0.1, 10), target="near"),
        trial("theirs", bug=Bug(0.2, 90), target="near"),
        trial("ours", bug=Bug(0.25, 25), target="far"),
        *(trial("theirs", bug=bug, target="far") for bug in (Bug(0.1, 5), None, None)),
    )


def test_a_miss_is_shown_as_a_bound_and_leads_are_averaged_geometrically():
    per_target, totals = map(parse, comparison.render(race(), TIME).split("\n\n")[1:])
    far = per_target[3]
    assert (far["solved"], far["median"], far["lead"]) == ("1/3", ">2", ">8.00x")
    assert (totals[0]["lead, geometric mean"], totals[0]["A12"]) == ("4.00x", "0.83")


def test_a_miss_costs_more_than_the_executions_it_made():
    per_target = parse(comparison.render(race(), EXECUTIONS).split("\n\n")[1])
    assert [row["lead"] for row in per_target] == ["-", "9.00x", "-", ">4.00x"]


def test_wins_ties_and_losses_are_marked():
    starts = {"ours": 1, "slower": 1.5, "alike": 1.001, "faster": 0.5}
    trials = (trial(name, bug=Bug(s + i / 100, 1)) for name, s in starts.items() for i in range(5))
    table = parse(comparison.render(results(*trials), TIME).split("\n\n")[1])
    assert [row["verdict"] for row in table] == ["-", "win", "= tie", "! LOSS"]
    assert [row["A12"] for row in table] == ["-", "1.00", "0.60", "0.00"]


def timed(target, contestant, *times):
    return [trial(contestant, bug=time and Bug(time, 1), target=target) for time in times]


def test_gains_are_pooled_marked_and_left_empty_where_nothing_ran():
    deep = results(
        *timed("near", "ours", *[0.1] * 4),
        *timed("far", "ours", *[0.25] * 4),
        *timed("near", "needed", *[0.2] * 4),
        *timed("far", "needed", *[None] * 4),
        *timed("near", "harmful", 0.05, 0.05),
        *timed("far", "harmful", 0.125, 0.125),
        *timed("near", "idle", 0.05, 0.2),
        targets=[Target("near", "deep"), Target("far", "deep")],
    )
    runs = {"ours": 110, "needed": 100}.items()
    libraries = results(
        *(Trial("zlib", n, 1, Measurement(2, 9, 5, None, [], Coverage(e, 200, 0))) for n, e in runs)
    )
    saved = {"deep": (deep, TIME), "libraries": (libraries, EDGES)}
    table = gains.render_table(["deep", "vm", "libraries"], saved, "ours").split("\n\n")[-1]
    assert [[c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines()[2:]] == [
        ["`needed`", "**4.00**", "", "1.100", "far 8.00, p 0.029"],
        ["`harmful`", "**0.50**", "", "", ""],
        ["`idle`", "1.00 (1 of 2)", "", "", ""],
    ]
    assert gains.render_verdict(deep, TIME, "ours", "harmful").endswith("0.500x, p 0.009, ! LOSS")


def test_a_step_costs_its_time_over_the_baseline():
    targets = [
        Target("bare", "step", [], steps=1000),
        Target("stepped", "step", [], steps=1000, baseline="bare"),
    ]
    trials = trial("ours", 1_000_000, target="bare"), trial("ours", 400_000, target="stepped")
    bare, stepped = parse(step.render(results(*trials, targets=targets)))
    assert (bare["ns/instruction"], bare["ns added"]) == ("2.00", "-")
    assert (stepped["ns/instruction"], stepped["ns added"]) == ("5.00", "3.00")
