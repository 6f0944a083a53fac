"""Takes up saved results, provided that they were measured the same way."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from bench.adapter import ADAPTERS
from bench.contestants.contestant import Contestant
from bench.errors import BenchError
from bench.results import Results
from bench.target import Target, expand


def fingerprints(results: Results, contestants: Sequence[Contestant]) -> dict[str, str]:
    """By the name to show if it changes."""
    prints = {
        "the engine": results.engine,
        "--seconds": str(results.time_limit),
        "--parallel": str(results.parallel),
        "the processor": str(results.machine["cpu"]),
    }
    for contestant in contestants:
        version = results.versions[contestant.name]
        prints[f"the build of {contestant.name}"] = _digest(version, *contestant.files())
    for target in results.targets:
        prints[f"the target {target.name}"] = _digest(repr(target), *_files(target))
    return prints


def resume(new: Results, path: Path) -> Results:
    """More trials, targets or contestants join the saved ones."""
    if not path.exists():
        return new
    old = Results.load(path)
    changed = [key for key, now in new.settings.items() if old.settings.get(key, now) != now]
    if changed or not old.engine:
        raise BenchError(
            f"{path} was measured before a change to {', '.join(changed[:3]) or 'the bench'}; "
            "add --fresh to discard it, or name another --out"
        )
    targets = {target.name: target for target in [*old.targets, *new.targets]}
    return replace(
        old,
        targets=list(targets.values()),
        versions=old.versions | new.versions,
        skipped=new.skipped,
        settings=old.settings | new.settings,
    )


def refuse_mixed_engines(engine: str, paths: Iterable[Path]) -> None:
    """A plan's suites are read together, so even those that are not run now must agree."""
    for path in filter(Path.exists, paths):
        saved = Results.load(path)
        if saved.trials and saved.engine != engine:
            raise BenchError(
                f"{path} was measured on another engine, and belongs to the same plan; "
                "remove it, or name another --out"
            )


def _files(target: Target) -> list[Path]:
    given = [*target.sources, target.patch, target.guest, target.seeds, target.dictionary]
    paths = [Path(name) for name in given if name]
    if target.adapter:
        paths += [ADAPTERS / target.adapter, ADAPTERS / "common"]
    elif not target.debian and not target.prepare:
        paths += [Path(file) for name in target.library for file in expand(Path(target.tree, name))]
    headers = {file for source in target.sources for file in Path(source).parent.glob("*.h")}
    return [file for path in paths for file in [path, *sorted(path.rglob("*"))]] + sorted(headers)


@cache  # dozens of contestants share one build
def _digest(text: str, *files: Path) -> str:
    digest = hashlib.sha256(text.encode())
    for file in filter(Path.is_file, files):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
