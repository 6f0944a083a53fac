"""Fetches, prepares and compiles the library that a target's harness calls."""

import hashlib
import os
import re
import threading
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import process
from bench.target import Target, expand

DEBIAN_SOURCE = Path(__file__).parents[1] / "scripts/debian-source.sh"
COMPILE_SECONDS = 3600

_locks: dict[Path, threading.Lock] = {}  # by object, which two targets may share


def fetch_debian(package: str, without_patches: list[str], trees: Path) -> Path:
    """Gives the tree. Each choice of patches has its own."""
    choice = hashlib.sha256(repr(without_patches).encode()).hexdigest()[:8]
    tree = trees / (f"{package}-without-{choice}" if without_patches else package)
    process.run([DEBIAN_SOURCE, package, tree, *without_patches])
    return tree


def patches_left_out(target: Target, trees: Path) -> list[str]:
    if not target.debian or not target.without_patches:
        return []
    series = fetch_debian(target.debian, [], trees) / "debian/patches/series"
    names = re.findall(r"^[^#\s]\S*", series.read_text(), re.MULTILINE)
    return [name for name in names if any(fnmatchcase(name, p) for p in target.without_patches)]


def prepare_library(target: Target, trees: Path) -> Target:
    """Gives the target with its library and includes as paths that exist."""
    tree = Path(target.tree)
    if target.debian and not target.adapter:
        tree = fetch_debian(target.debian, target.without_patches, trees)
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
    settings = _settings(command)
    # Without these maps, __FILE__ would tie an object to the place where its source lies.
    folders = filter(None, [target.root, *target.includes])
    command += [f"-fmacro-prefix-map={folder}/=" for folder in folders]
    objects = [str(_compile(command, settings, Path(source), cache)) for source in target.library]
    return replace(target, sources=[*target.sources, *objects], library=[])


def compile_sources(target: Target, compiler: list[str], cache: Path) -> Target:
    """Gives the target with nothing left to do but link."""
    c_files = [source for source in target.sources if source.endswith(".c")]
    others = [source for source in target.sources if source not in c_files]
    objects = replace(target, sources=[], library=[*c_files, *target.library])
    compiled = compile_library(objects, compiler, cache)
    return replace(compiled, sources=[*compiled.sources, *others])


def source_version(target: Target, trees: Path) -> str:
    tree = fetch_debian(str(target.debian), target.without_patches, trees)
    changelog = (tree / "debian/changelog").read_text()
    return changelog.split()[1].strip("()")


def _settings(command: list[str]) -> str:
    """Clang's version and the flags that reach it, whatever wrapper passes them on.

    A file that they name, such as a plugin, counts by its contents. A folder does not count: the
    preprocessed source shows what was found in it.
    """

    def portable(word: re.Match[str]) -> str:
        path = Path(re.sub(r"\\(.)", r"\1", word["path"]))
        if path.is_file():
            return f" {word['flag']}{hashlib.sha256(path.read_bytes()).hexdigest()}"
        return "" if path.is_dir() else word[0]

    plan = process.run([*command, "-###", "-c", "-xc", os.devnull, "-o", os.devnull]).output
    return re.sub(r'( "-I")? "(?P<flag>(-[\w-]+=)?)(?P<path>/(\\.|[^"\\])*)"', portable, plan)


def _compile(command: list[str], settings: str, source: Path, cache: Path) -> Path:
    """An object is named for all that decides its code, so it is never stale.

    Only its debug information may be: that keeps the folders and headers' lines of the first build.
    """
    command = [*command, f"-fmacro-prefix-map={source.parent}/=", str(source)]
    digest = hashlib.sha256(f"{settings}{source.name}".encode())
    with TemporaryDirectory() as scratch:
        preprocessed = Path(scratch, "preprocessed")
        process.run([*command, "-E", "-P", "-o", preprocessed])
        digest.update(source.read_bytes() + preprocessed.read_bytes())
    output = cache / f"{digest.hexdigest()}.o"
    with _locks.setdefault(output, threading.Lock()):
        if not output.exists():
            cache.mkdir(parents=True, exist_ok=True)
            partial = output.with_suffix(".partial")
            process.run([*command, "-c", "-o", partial], timeout=COMPILE_SECONDS)
            partial.replace(output)
    return output
