"""Targets, as a TOML file declares them. targets.toml describes the keys."""

import re
import tomllib
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from os.path import normpath
from pathlib import Path
from typing import Any, get_type_hints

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
    without_patches: list[str] = field(default_factory=list)
    prepare: str | None = None
    seeds: str | None = None
    dictionary: str | None = None
    max_len: int | None = None
    adapter: str | None = None
    guest: str | None = None
    compiler: list[str] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    auto: bool = False
    tuned: bool = True

    @property
    def suites(self) -> list[str]:
        return [self.suite, *self.also]

    @property
    def arguments(self) -> list[str]:
        return [self.guest] if self.guest else []

    @property
    def is_program(self) -> bool:
        """A main beside a harness is taken to be compiled out."""
        texts = (Path(source).read_bytes() for source in self.sources)
        mains = (text for text in texts if re.search(rb"\bint\s+main\s*\(", text))
        return not self.library and any(b"LLVMFuzzerTestOneInput" not in text for text in mains)

    @property
    def seeks_coverage(self) -> bool:
        """Then a trial goes on after a bug."""
        return bool(self.library or self.adapter) and not self.guest

    def compiler_arguments(self) -> list[str]:
        """The same for every contestant, so that only the fuzzers differ."""
        sanitize = [f"-fsanitize={self.sanitizer}", "-fno-sanitize-recover=all"]
        # Two of the compilers define this anyway, and every build must be of the same code.
        build_mode = "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
        options = ["-O2", "-g", build_mode, *(sanitize if self.sanitizer else [])]
        options += [f"-I{folder}" for folder in (self.root, *self.includes) if folder]
        return [*options, *self.sources, *self.flags]


def load_targets(path: Path) -> list[Target]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise BenchError(f"{path}: {error}") from error
    if not tables:
        raise BenchError(f"{path} has no target; docs/bench.md shows how to write one")
    _inherit(path, tables)
    return [_parse(path, name, table) for name, table in tables.items()]


def load_suite(path: Path, suite: str) -> list[Target]:
    targets = load_targets(path)
    suites = sorted({name for target in targets for name in target.suites})
    if suite not in suites:
        raise BenchError(f"{path} has no suite '{suite}'; choose from: {', '.join(suites)}")
    return [target for target in targets if suite in target.suites]


def _inherit(path: Path, tables: dict[str, Any]) -> None:
    earlier: dict[str, dict[str, Any]] = {}
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise BenchError(f"{path}: '{name}' is not a table")
        model = table.pop("like", None)
        if model is not None and str(model) not in earlier:
            raise BenchError(f"{path}: [{name}]: no target '{model}' comes before it")
        tables[name] = earlier[name] = earlier.get(model, {}) | {"also": []} | table


def _check_key(where: str, key: str, value: object) -> None:
    kinds = get_type_hints(Target)
    del kinds["name"]
    if key not in kinds:
        known = [*kinds, "like"]
        guesses = get_close_matches(key, known, n=1)
        advice = f"did you mean '{guesses[0]}'?" if guesses else f"choose from: {', '.join(known)}"
        raise BenchError(f"{where}: no key {key!r}; {advice}")
    if kinds[key] == list[str]:
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise BenchError(f"{where}: the values of '{key}' must be lists of strings")
    elif kinds[key] == int | None:
        if type(value) is not int or value < 1:
            raise BenchError(f"{where}: '{key}' must be a positive integer")
    elif kinds[key] is bool:
        if not isinstance(value, bool):
            raise BenchError(f"{where}: '{key}' must be true or false, without quotes")
    elif not isinstance(value, str):
        raise BenchError(f"{where}: '{key}' must be a string")


def _parse(path: Path, name: str, table: dict[str, Any]) -> Target:
    for key, value in table.items():
        _check_key(f"{path}: [{name}]", key, value)
    if "suite" not in table:
        raise BenchError(f'{path}: [{name}]: it needs a suite, such as suite = "mine"')
    target = Target(name, **table)
    for word in name, *target.suites:
        if "/" in word or not word.strip(".") or not word.isprintable():
            raise BenchError(f"{path}: {word!r} cannot name a folder; choose another name")
    if not target.sources and not target.adapter:
        raise BenchError(f"{path}: [{name}]: it needs sources or an adapter")
    if target.patch and not target.root:
        raise BenchError(f"{path}: [{name}]: a patch needs a root to apply in")
    if target.without_patches and not target.debian and not target.adapter:
        raise BenchError(f"{path}: [{name}]: without_patches needs debian or an adapter")
    folder = path.resolve().parent
    if target.adapter and "/" in target.adapter:
        target = replace(target, adapter=normpath(folder / target.adapter))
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
