"""Turns a target that names an adapter into a harness and a library, as `./run example` does."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from bench import process
from bench.library import DEBIAN_SOURCE
from bench.target import Target, expand

ADAPTERS = Path(__file__).parents[1] / "instrument/adapters"


def apply_adapter(target: Target, trees: Path) -> Target:
    if not target.adapter:
        return target
    folder, common = ADAPTERS / target.adapter, ADAPTERS / "common"
    settings = dict(re.findall(r"^(\w+) *[:?]= *(.*)", (folder / "adapter.mk").read_text(), re.M))
    tree, annotated = trees / settings["DEBIAN"], trees / f"{target.adapter}-annotated"
    process.run([DEBIAN_SOURCE, settings["DEBIAN"], tree])
    shutil.rmtree(annotated, ignore_errors=True)
    annotated.mkdir()
    process.run([folder / "annotate.sh", tree, annotated])

    other_harness = str(folder / ("program.c" if target.guest else "guest.c"))
    sources = [*expand(folder / "*.c"), *expand(common / "*.c")]
    return replace(
        target,
        sources=[source for source in sources if source != other_harness],
        flags=[*settings.get("CFLAGS", "").split(), *target.flags, "-lm"],
        debian=settings["DEBIAN"],
        tree=str(annotated),
        library=["*.c"],
        includes=[".", str(common)],
    )
