"""The raw record of a bench: every trial, and what is needed to repeat it."""

import json
import os
import platform
import re
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import psutil

from bench.target import Target
from bench.trial import Measurement, Trial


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
    time_limit: int
    targets: list[Target]
    versions: dict[str, str]  # by contestant
    skipped: dict[str, str]  # the reason, by contestant
    parallel: int = 1  # trials at once
    started: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    machine: dict[str, str | int | None] = field(default_factory=describe_machine)
    trials: list[Trial] = field(default_factory=list)

    def grouped(self) -> dict[str, dict[str, list[Measurement]]]:
        """By target, then by contestant, each in the order of its first trial."""
        groups: dict[str, dict[str, list[Measurement]]] = {}
        for trial in self.trials:
            by_contestant = groups.setdefault(trial.target, {})
            by_contestant.setdefault(trial.contestant, []).append(trial.measurement)
        return groups

    def save(self, path: Path) -> None:
        """Atomic, so that an interrupted bench leaves its finished trials readable."""
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(asdict(self), indent=2) + "\n")
        partial.replace(path)
