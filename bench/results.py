"""The raw record of a bench: every trial, and what is needed to repeat it."""

import json
import os
import platform
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

from bench.errors import BenchError
from bench.target import Target
from bench.trial import (
    Bug,
    Coverage,
    Crash,
    Measurement,
    Moment,
    Point,
    Profile,
    Symptom,
    Trial,
    Verdict,
)


def describe_machine() -> dict[str, str | int | None]:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "cpu": model[1] if model else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory": psutil.virtual_memory().total,
        "system": platform.platform(),
    }


@dataclass(frozen=True)
class Results:
    suite: str
    time_limit: float
    targets: list[Target]
    versions: dict[str, str]  # by contestant
    skipped: dict[str, str]  # the reason, by contestant
    parallel: int = 1  # trials at once
    started: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    machine: dict[str, str | int | None] = field(default_factory=describe_machine)
    trials: list[Trial] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)  # versions, by Debian source package
    settings: dict[str, str] = field(default_factory=dict)  # what must not change on resuming
    verdicts: dict[str, dict[str, Verdict]] = field(default_factory=dict)  # by target and crash
    engine: str = ""  # a digest of the installed lpcfuzz

    def select(self, targets: list[str] | None, contestants: list[str] | None) -> "Results":
        """Just these, seed by seed and in this order. None stands for all."""
        rows = {name: i for i, name in enumerate(targets or [t.name for t in self.targets])}
        columns = {name: i for i, name in enumerate(contestants or self.versions)}
        trials = [t for t in self.trials if t.target in rows and t.contestant in columns]
        trials.sort(key=lambda trial: (trial.seed, rows[trial.target], columns[trial.contestant]))
        present = {trial.target for trial in trials}
        return replace(self, targets=[t for t in self.targets if t.name in present], trials=trials)

    def by_tuning(self) -> dict[bool, "Results"]:
        """The targets that the search was tuned on, and then the rest. Neither part is empty."""
        names = {key: [t.name for t in self.targets if t.tuned == key] for key in (True, False)}
        return {
            tuned: replace(
                self,
                targets=[target for target in self.targets if target.name in own],
                trials=[trial for trial in self.trials if trial.target in own],
            )
            for tuned, own in names.items()
            if own
        }

    def grouped(self) -> dict[str, dict[str, list[Measurement]]]:
        """By target, then by contestant, each in the order of its first trial."""
        groups: dict[str, dict[str, list[Measurement]]] = {}
        for trial in self.trials:
            by_contestant = groups.setdefault(trial.target, {})
            by_contestant.setdefault(trial.contestant, []).append(trial.measurement)
        return groups

    def save(self, path: Path) -> None:
        """Atomic, so that an interrupted bench leaves its finished trials readable."""
        self.trials[:] = self.select(None, None).trials  # parallel trials end in any order
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(self, default=vars) + "\n")
        partial.replace(path)

    @staticmethod
    def load(path: Path) -> "Results":
        try:
            raw = json.loads(path.read_text())
            raw["targets"] = [Target(**target) for target in raw["targets"]]
            for trial in raw["trials"]:
                trial["measurement"] = _measurement(trial["measurement"])
            for verdicts in raw.get("verdicts", {}).values():
                verdicts.update({key: _verdict(verdict) for key, verdict in verdicts.items()})
            return Results(**raw | {"trials": [Trial(**trial) for trial in raw["trials"]]})
        except (ValueError, TypeError, KeyError) as error:
            raise BenchError(f"{path} is damaged ({error}); --fresh replaces it") from error


def _measurement(raw: dict[str, Any]) -> Measurement:
    if coverage := raw.get("coverage"):
        coverage["curve"] = [Point(*point) for point in coverage.get("curve", [])]
    for key, kind in ("bug", Bug), ("coverage", Coverage), ("profile", Profile):
        raw[key] = raw.get(key) and kind(**raw[key])
    raw["crashes"] = [Crash(**crash) for crash in raw.get("crashes", [])]
    raw["timeline"] = [Moment(*moment) for moment in raw.get("timeline", [])]
    return Measurement(**raw)


def _verdict(raw: dict[str, Any]) -> Verdict:
    raw["symptom"] = raw["symptom"] and Symptom(**raw["symptom"])
    return Verdict(**raw)
