"""Turns a target as it is declared into one whose sources all exist."""

import shutil
from pathlib import Path

from bench.adapter import apply_adapter
from bench.library import prepare_library
from bench.patching import apply_patch
from bench.target import Target


def prepare_sources(target: Target, trees: Path, copy: Path) -> Target:
    """Debian's sources go in `trees`, and those with a planted bug in `copy`."""
    shutil.rmtree(copy, ignore_errors=True)
    return apply_patch(prepare_library(apply_adapter(target, trees), trees), copy)
