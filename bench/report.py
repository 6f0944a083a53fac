"""Turns saved results into text for the terminal, a CSV file and plots."""

import csv
from pathlib import Path

from bench.contestants import BASELINE, REFERENCE
from bench.measures import GUEST_PCS, SPEED
from bench.results import Results
from bench.suites import Suite
from bench.tables import bugs, comparison, gains
from bench.trial import Trial

LEGEND = """\
Every clock includes start-up. Intervals hold the median with 95% confidence from 6 trials up.
Lead and A12 are above 1x and 0.5 where the first contestant is better. A tie is p >= 0.05 by
Mann-Whitney U, as it always is under 4 trials. > marks a miss, which ranks last."""

BIAS = """\
Guest pcs are those of the inputs that a fuzzer kept. One that is not shown the logical PC drops
inputs that only reach a new pc, so its count is a lower bound: the measure favours lpcfuzz.
One that kept no input is left out."""


TUNING = {
    True: "-- Targets that the search was tuned on",
    False: "-- Targets that the search was not tuned on",
}


def report(
    saved: Results, suite: Suite, path: Path, out: Path, targets: list[str], contestants: list[str]
) -> str:
    """Writes beside `path`. The builds are in `out`. Empty lists stand for all."""
    results = saved.select(targets, contestants)
    machine = f"{results.parallel} at a time, on {results.machine['cpu']}"
    parts = [f"\n== {results.suite}: trials of at most {results.time_limit} s, {machine}"]
    parts += [f"Engine {results.engine}" * bool(results.engine)]
    if results.trials:
        from bench.plots import draw  # Matplotlib is slow to load

        is_marked = not all(target.tuned for target in results.targets)
        for tuned, part in results.by_tuning().items():
            parts += [TUNING[tuned] * is_marked]
            parts += [comparison.render(part, measure) for measure in suite.measures]
            parts += [render(part) for render in suite.tables]
        has_pcs = any(GUEST_PCS.value(trial.measurement) for trial in results.trials)
        parts += [LEGEND * bool(suite.measures), BIAS * (has_pcs and GUEST_PCS in suite.measures)]
        parts += [_against_baseline(results, suite)]
        _write_csv(saved, path.with_suffix(".csv"))
        if suite.judged:
            listing = path.with_name(f"{path.stem}-listing.txt")
            listing.write_text(bugs.listing(results, out / results.suite))
            parts += [f"Each bug: {listing}"]
        plots = draw(results, suite.measures, path)
        parts += ["\n".join(f"Plot: {plot} and .png" for plot in plots)]
    parts += [f"{name}: skipped: {reason}" for name, reason in results.skipped.items()]
    parts += ["\n".join(f"Debian source: {name} {v}" for name, v in results.sources.items())]
    return "\n\n".join(filter(None, [*parts, f"Raw results: {path}"]))


def _against_baseline(results: Results, suite: Suite) -> str:
    if BASELINE in suite.longer:
        return ""
    others = [trial.contestant for trial in results.trials if trial.contestant != BASELINE]
    ours = REFERENCE if REFERENCE in others or not others else others[0]
    lines = (gains.render_verdict(results, m, ours, BASELINE) for m in suite.measures or [SPEED])
    return "\n".join(filter(None, lines))


def _write_csv(results: Results, path: Path) -> None:
    rows = [_row(results, trial) for trial in results.trials]
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(rows[0])
        writer.writerows(map(_as_text, row.values()) for row in rows)


def _as_text(cell: object) -> object:
    """A spreadsheet would take these for formulas."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell


def _row(results: Results, trial: Trial) -> dict[str, object]:
    run = trial.measurement
    return {
        "suite": results.suite,
        "target": trial.target,
        "contestant": trial.contestant,
        "seed": trial.seed,
        "time_limit": results.time_limit,
        "seconds": run.seconds,
        "executions": run.executions,
        "bug_seconds": run.bug and run.bug.seconds,
        "bug_executions": run.bug and run.bug.executions,
        "edges": run.coverage and run.coverage.edges,
        "guest_pcs": run.coverage and run.coverage.guest_pcs,
        "failed_replays": run.coverage and run.coverage.failed_inputs,
        "corpus_size": run.corpus_size,
        "peak_memory": run.peak_memory,
        "version": results.versions[trial.contestant],
        "parallel": results.parallel,
        **results.machine,
        "runtime_edges": (run.coverage and run.coverage.runtime_edges) or None,
        "finished_share": run.finished and run.share(run.finished),
        "engine": results.engine,
        "tuned": next(target.tuned for target in results.targets if target.name == trial.target),
    }
