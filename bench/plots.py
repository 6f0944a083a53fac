"""Survival and coverage over time, with a panel for each target, and a campaign's timeline."""

from collections.abc import Callable
from functools import partial
from math import ceil
from pathlib import Path
from statistics import median
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bench.measures import EDGES, GUEST_PCS, TIME, Measure
from bench.results import Results
from bench.stats import median_interval
from bench.tables.timeline import series
from bench.trial import SHORTEST_SECONDS, Measurement, Trial

Group = dict[str, list[Measurement]]  # by contestant
Style = dict[str, Any]
Painter = Callable[[Any, list[Measurement], Style], None]  # draws one contestant on axes

SETTINGS = {
    "text.parse_math": False,  # a name may hold a $
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
STYLES: dict[str, Style] = {
    "lpcfuzz": {"color": "#0072b2", "linewidth": 2.4, "zorder": 3},
    "lpcfuzz-edges": {"color": "#56b4e9", "linestyle": "--"},
    "lpcfuzz-blind": {"color": "#888888", "linestyle": ":"},
    "libFuzzer": {"color": "#e69f00", "linestyle": "--"},
    "libFuzzer-annotated": {"color": "#d55e00"},
    "AFL++": {"color": "#cc79a7", "linestyle": "--"},
    "AFL++-annotated": {"color": "#009e73"},
}
COLUMNS = 4
UNFOUND = "% of trials still without the bug"


def draw(results: Results, measures: list[Measure], beside: Path) -> list[Path]:
    """Gives the SVG files; each has a PNG beside it."""
    groups, limit = results.grouped(), results.time_limit
    plots: dict[str, tuple[dict[str, Group], str, Painter]] = {}
    if any(m.spent for m in measures) and any(t.measurement.bug for t in results.trials):
        plots["survival"] = groups, UNFOUND, partial(_survival, limit)
        if len(groups) > 1:
            title = f"{results.suite}: all {len(groups)} targets"
            plots["summary"] = {title: _pool(results)}, UNFOUND, partial(_survival, limit)
    for measure in EDGES, GUEST_PCS:
        reached = {
            target: group
            for target, group in groups.items()
            if any(any(measure.values(runs)) for runs in group.values())
        }
        if measure in measures and reached:
            plots[measure.key] = reached, measure.title, partial(_coverage, measure)

    with matplotlib.rc_context(SETTINGS):
        figures = {kind: _grid(*plot, limit) for kind, plot in plots.items()}
        if traced := [trial for trial in results.trials if trial.measurement.timeline]:
            figures["timeline"] = _timelines(traced)
        files = [beside.with_name(f"{beside.stem}-{kind}.svg") for kind in figures]
        for file, figure in zip(files, figures.values(), strict=True):
            figure.savefig(file, metadata={"Date": None})
            figure.savefig(file.with_suffix(".png"), dpi=110)
    return files


def _timelines(trials: list[Trial]) -> Any:
    figure = Figure((9, 4.6), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True).flatten()
    for trial in trials:
        for axes, (title, points) in zip(panels, series(trial.measurement).items(), strict=True):
            minutes, values = [at / 60 for at, _ in points], [value for _, value in points]
            axes.plot(minutes, values, label=f"{trial.target}, {trial.contestant}")
            axes.set_title(title)
    for axes in panels:
        axes.set(xlim=0, ylim=(0, 1.08 * axes.get_ylim()[1]))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.grid(alpha=0.25)
    figure.supxlabel("minutes", fontsize="medium")
    panels[-1].legend(loc="lower right", frameon=False)
    return figure


def _pool(results: Results) -> Group:
    pooled: Group = {}
    for trial in results.trials:
        pooled.setdefault(trial.contestant, []).append(trial.measurement)
    return pooled


def _grid(groups: dict[str, Group], label: str, paint: Painter, limit: float) -> Any:
    names = list(dict.fromkeys(name for group in groups.values() for name in group))
    styles = {name: _style(name, index) for index, name in enumerate(names)}
    columns = 3 if len(groups) in (5, 6, 9) else min(len(groups), COLUMNS)
    rows = ceil(len(groups) / columns)
    width = max(3 * columns, 5.4) + 1.8
    figure = Figure((width, max(2.4 * rows, 3.6, 0.22 * len(names))))
    figure.set_layout_engine("constrained", rect=(0, 0, 1 - 1.8 / width, 1))
    for index, (target, group) in enumerate(groups.items()):
        axes = figure.add_subplot(rows, columns, index + 1)
        for name, runs in group.items():
            paint(axes, runs, styles[name])
        axes.set(title=target, xscale="log", xlim=(SHORTEST_SECONDS, limit), xlabel="seconds")
        axes.set_ylabel(label if index % columns == 0 else "")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.grid(alpha=0.25)
    lines = [Line2D([], [], **style) for style in styles.values()]
    figure.legend(lines, names, loc="center right", frameon=False)
    return figure


def _style(name: str, index: int) -> Style:
    return STYLES.get(name, {"color": f"C{index % 10}", "linestyle": ["-", ":"][index // 10 % 2]})


def _survival(limit: float, axes: Any, runs: list[Measurement], style: Style) -> None:
    times = sorted(TIME.value(run) for run in runs if run.bug)
    left = [100 * (1 - found / len(runs)) for found in range(len(times) + 1)]
    axes.step([SHORTEST_SECONDS, *times, limit], [*left, left[-1]], where="post", **style)
    axes.set_ylim(-3, 103)


def _coverage(measure: Measure, axes: Any, runs: list[Measurement], style: Style) -> None:
    """The median, and its interval as a band."""
    moments = list(zip(*(run.coverage.curve for run in runs if run.coverage), strict=True))
    times = [points[0].seconds for points in moments]
    counts = [[getattr(point, measure.key) for point in points] for points in moments]
    if counts:
        axes.plot(times, [median(values) for values in counts], **style)
        low, high = zip(*map(median_interval, counts), strict=True)
        axes.fill_between(times, low, high, color=style["color"], alpha=0.12, linewidth=0)
