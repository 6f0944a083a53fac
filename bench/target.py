"""Targets, as a TOML file declares them. targets.toml describes the keys."""

import tomllib
from dataclasses import dataclass, field, replace
from os.path import normpath
from pathlib import Path
from typing import Any

from bench.errors import BenchError


@dataclass(frozen=True)
class Target:
    name: str
    suite: str
    sources: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    sanitizer: str | None = None
    root: str | None = None
    patch: str | None = None
    steps: int | None = None
    baseline: str | None = None
    library: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    tree: str = "."
    debian: str | None = None
    prepare: str | None = None
    seeds: str | None = None
    dictionary: str | None = None
    max_len: int | None = None
    adapter: str | None = None
    guest: str | None = None

    @property
    def seeks_coverage(self) -> bool:
        """Then a trial goes on after a bug."""
        return bool(self.library or self.adapter) and not self.guest

    def compiler_arguments(self) -> list[str]:
        """The same for every contestant, so that only the fuzzers differ."""
        sanitize = [f"-fsanitize={self.sanitizer}", "-fno-sanitize-recover=all"]
        options = ["-O2", "-g", *(sanitize if self.sanitizer else [])]
        options += [f"-I{folder}" for folder in (self.root, *self.includes) if folder]
        return [*options, *self.sources, *self.flags]


def load_suite(path: Path, suite: str) -> list[Target]:
    try:
        tables = tomllib.loads(path.read_text())
    except tomllib.TOMLDecodeError as error:
        raise BenchError(f"{path}: {error}") from error

    _inherit(path, tables)
    targets = [_parse(path, name, table) for name, table in tables.items()]
    suites = sorted({target.suite for target in targets})
    if suite not in suites:
        raise BenchError(f"{path} has no suite '{suite}'; choose from: {', '.join(suites)}")
    return [target for target in targets if target.suite == suite]


def _inherit(path: Path, tables: dict[str, Any]) -> None:
    earlier: dict[str, dict[str, Any]] = {}
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise BenchError(f"{path}: '{name}' is not a table")
        model = table.pop("like", None)
        if model is not None and str(model) not in earlier:
            raise BenchError(f"{path}: [{name}]: no target '{model}' comes before it")
        tables[name] = earlier[name] = earlier.get(model, {}) | table


def _parse(path: Path, name: str, table: dict[str, Any]) -> Target:
    try:
        target = Target(name, **table)
    except TypeError as error:
        raise BenchError(f"{path}: [{name}]: {error}") from error
    lists = target.sources, target.flags, target.library, target.includes
    if not all(isinstance(value, list) for value in lists):
        raise BenchError(f"{path}: [{name}]: sources, flags, library and includes must be lists")
    if not target.sources and not target.adapter:
        raise BenchError(f"{path}: [{name}]: it needs sources or an adapter")
    if target.patch and not target.root:
        raise BenchError(f"{path}: [{name}]: a patch needs a root to apply in")
    folder = path.resolve().parent
    return replace(
        target,
        sources=[file for source in target.sources for file in expand(folder / source)],
        root=target.root and normpath(folder / target.root),
        patch=target.patch and normpath(folder / target.patch),
        tree=normpath(folder / target.tree),
        guest=target.guest and normpath(folder / target.guest),
        seeds=target.seeds and normpath(folder / target.seeds),
        dictionary=target.dictionary and normpath(folder / target.dictionary),
    )


def expand(pattern: Path) -> list[str]:
    """A name that matches nothing stays, for the compiler to complain of."""
    return [normpath(file) for file in sorted(pattern.parent.glob(pattern.name)) or [pattern]]
