import re

from bench import table
from bench.results import Results
from bench.trial import Bug, Measurement, Trial

MIB = 2**20


def trial(contestant, executions=100, bug=None, memory=()):
    return Trial("target", contestant, 1, Measurement(2.0, executions, 5, bug, list(memory)))


def rows(*trials):
    text = table.render(Results("suite", 2, [], {}, {}, trials=list(trials)))
    headings, *lines = (re.split(r" {2,}", line) for line in text.splitlines())
    return [dict(zip(headings, line, strict=True)) for line in lines]


def test_ratio_is_of_medians():
    ours, theirs = rows(
        *(trial("ours", executions) for executions in (6000, 20, 8000)),
        *(trial("theirs", executions) for executions in (2000, 1000, 90000)),
    )
    assert (ours["executions/s"], ours["range"]) == ("3,000", "10 - 4,000")
    assert (ours["ours/this"], theirs["ours/this"]) == ("-", "3.00x")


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
