"""Turns a target that names an adapter into a harness and a library, as `./run example` does."""

import hashlib
import re
import shutil
from dataclasses import replace
from pathlib import Path

from bench import process
from bench.library import fetch_debian
from bench.target import Target, expand

ADAPTERS = Path(__file__).parents[1] / "instrument/adapters"

# It is searched last, so it supplies only what a contestant's own headers lack: an older lpcfuzz
# has no <lpcfuzz/heap.h>.
HEADERS = f"-idirafter{ADAPTERS.parent / 'include'}"


def apply_adapter(target: Target, trees: Path) -> Target:
    if not target.adapter:
        return target
    folder, common = ADAPTERS / target.adapter, ADAPTERS / "common"
    settings = dict(re.findall(r"^(\w+) *[:?]= *(.*)", (folder / "adapter.mk").read_text(), re.M))
    tree = fetch_debian(settings["DEBIAN"], target.without_patches, trees)
    annotated = trees / f"{tree.name}-annotated-for-{folder.name}"
    _annotate(folder, tree, annotated)

    other_harness = str(folder / ("program.c" if target.guest else "guest.c"))
    job_flags = ["-DFIXED_GUEST"] if target.guest else []
    sources = [*expand(folder / "*.c"), *expand(common / "*.c")]
    return replace(
        target,
        sources=[source for source in sources if source != other_harness],
        flags=[*settings.get("CFLAGS", "").split(), *job_flags, HEADERS, *target.flags, "-lm"],
        debian=settings["DEBIAN"],
        tree=str(annotated),
        library=["*.c"],
        includes=[".", str(common)],
    )


def adapter_files(target: Target) -> list[Path]:
    return _files(ADAPTERS / target.adapter) if target.adapter else []


def _files(adapter: Path) -> list[Path]:
    return sorted(filter(Path.is_file, [*adapter.rglob("*"), *ADAPTERS.glob("common/*")]))


def _annotate(adapter: Path, tree: Path, annotated: Path) -> None:
    """Keeps the last result while its inputs stay, since SQLite's takes seconds to make."""
    digest = hashlib.sha256()
    for file in _files(adapter):
        digest.update(file.name.encode() + file.read_bytes())
    digest.update(str(max(file.lstat().st_mtime_ns for file in tree.rglob("*"))).encode())
    stamp = annotated / ".inputs"
    if stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    shutil.rmtree(annotated, ignore_errors=True)
    annotated.mkdir()
    process.run([adapter / "annotate.sh", tree, annotated])
    stamp.write_text(digest.hexdigest())
