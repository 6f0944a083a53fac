"""Targets, as a TOML file declares them. targets.toml describes the keys."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.errors import BenchError


@dataclass(frozen=True)
class Target:
    name: str
    suite: str
    sources: list[str]
    flags: list[str] = field(default_factory=list)
    sanitizer: str | None = None
    steps: int | None = None
    baseline: str | None = None

    def compiler_arguments(self) -> list[str]:
        """The same for every contestant, so that only the fuzzers differ."""
        sanitize = [f"-fsanitize={self.sanitizer}", "-fno-sanitize-recover=all"]
        return ["-O2", "-g", *(sanitize if self.sanitizer else []), *self.sources, *self.flags]


def load_suite(path: Path, suite: str) -> list[Target]:
    try:
        tables = tomllib.loads(path.read_text())
    except tomllib.TOMLDecodeError as error:
        raise BenchError(f"{path}: {error}") from error

    targets = [_parse(path, name, table) for name, table in tables.items()]
    suites = sorted({target.suite for target in targets})
    if suite not in suites:
        raise BenchError(f"{path} has no suite '{suite}'; choose from: {', '.join(suites)}")
    return [target for target in targets if target.suite == suite]


def _parse(path: Path, name: str, table: dict[str, Any]) -> Target:
    try:
        target = Target(name, **table)
    except TypeError as error:
        raise BenchError(f"{path}: [{name}]: {error}") from error
    if not isinstance(target.sources, list) or not isinstance(target.flags, list):
        raise BenchError(f"{path}: [{name}]: sources and flags must be lists")
    target.sources[:] = [str(path.resolve().parent / source) for source in target.sources]
    return target
