"""The dependencies between folders point the way that docs/design.md says."""

import re

import pytest
from manual import ROOT

LAYERS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/design.md").read_text(), re.MULTILINE)


def folders_included_by(folder):
    sources = "".join(path.read_text() for path in folder.rglob("*.[ch]"))
    return set(re.findall(r'#include "((?:fuzzer/)?\w+)/', sources))


def test_the_design_lists_every_folder_of_the_engine():
    assert sorted(LAYERS) == sorted(path.name for path in ROOT.glob("fuzzer/*/") if path.is_dir())


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_includes_only_those_above_it(layer):
    allowed = {f"fuzzer/{name}" for name in LAYERS[: LAYERS.index(layer) + 1]}
    included = folders_included_by(ROOT / "fuzzer" / layer)
    assert included <= allowed | {"fuzzer", "instrument", "lpcfuzz", "man"}


@pytest.mark.parametrize("folder", ["instrument", "vm", "bench"])
def test_targets_and_the_bench_do_not_include_the_engine(folder):
    assert not [name for name in folders_included_by(ROOT / folder) if name.startswith("fuzzer")]
