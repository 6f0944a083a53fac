"""Fetches, prepares and compiles the library that a target's harness calls."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import process
from bench.target import Target, expand

DEBIAN_SOURCE = Path(__file__).parents[1] / "scripts/debian-source.sh"


def prepare_library(target: Target, trees: Path) -> Target:
    """Gives the target with its library and includes as paths that exist."""
    tree = Path(target.tree)
    if target.debian:
        tree = trees / target.debian
        process.run([DEBIAN_SOURCE, target.debian, tree])
    if target.prepare:
        process.run(["env", "--chdir", tree, "sh", "-ec", target.prepare])
    return replace(
        target,
        library=[file for pattern in target.library for file in expand(tree / pattern)],
        includes=[str(tree / folder) for folder in target.includes],
    )


def compile_library(target: Target, compiler: list[str], cache: Path) -> Target:
    """Gives the target with the library's objects among its sources."""
    command = [*compiler, *replace(target, sources=[]).compiler_arguments(), "-Qunused-arguments"]
    objects = [str(_compile([*command, source], cache)) for source in target.library]
    return replace(target, sources=[*target.sources, *objects], library=[])


def _compile(command: list[str], cache: Path) -> Path:
    """An object is named for all that it is made from, so it is never stale."""
    digest = hashlib.sha256(Path(shutil.which(command[0]) or command[0]).read_bytes())
    digest.update(repr(command).encode())
    with TemporaryDirectory() as scratch:
        preprocessed = Path(scratch, "preprocessed")
        process.run([*command, "-E", "-o", preprocessed])
        digest.update(preprocessed.read_bytes())
    output = cache / f"{digest.hexdigest()}.o"
    if not output.exists():
        cache.mkdir(parents=True, exist_ok=True)
        partial = output.with_suffix(".partial")
        process.run([*command, "-c", "-o", partial])
        partial.replace(output)
    return output
