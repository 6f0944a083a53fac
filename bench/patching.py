"""Plants a known bug in a copy of a target's sources."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from bench import process
from bench.target import Target


def touched_files(patch: Path) -> list[Path]:
    """Relative to the root that the patch applies in."""
    names = re.findall(r"^\+\+\+ [^/\s]+/(\S+)", patch.read_text(), re.MULTILINE)
    return [Path(name) for name in names]


def apply_patch(target: Target, copy: Path) -> Target:
    """Copies into `copy` each top folder that the patch touches, and gives the target there."""
    if not target.patch or not target.root:
        return target
    root = Path(target.root)
    copy.mkdir()
    for top in {file.parts[0] for file in touched_files(Path(target.patch))}:
        if (root / top).is_dir():
            shutil.copytree(root / top, copy / top)
        else:
            shutil.copy(root / top, copy / top)
    process.run(["patch", "--strip=1", "--force", "--directory", copy, "--input", target.patch])

    def moved(source: Path) -> Path:
        copied = copy / source.relative_to(root) if source.is_relative_to(root) else source
        return copied if copied.exists() else source

    return replace(
        target,
        sources=[str(moved(Path(source))) for source in target.sources],
        root=str(copy),
        flags=[*target.flags, f"-I{root}"],  # for headers that were not copied
        patch=None,
    )
