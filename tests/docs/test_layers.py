"""The includes between folders and files point the way that docs/design.md says."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest
from manual import ROOT

LAYERS = re.findall(r"^\| `([\w/]+)/` \|", (ROOT / "docs/design.md").read_text(), re.MULTILINE)


def sources_in(folder):
    """The C files at any depth, by their paths from the root."""
    paths = sorted(path.relative_to(ROOT) for path in (ROOT / folder).rglob("*.[ch]"))
    assert paths, f"{folder} has no C files"
    return paths


def included_by(source):
    """A name is looked up beside the source and then from the root, as the compiler does."""
    names = re.findall(r'^\s*#\s*include "(.+?)"', (ROOT / source).read_text(), re.MULTILINE)
    return [
        source.parent / name if (ROOT / source.parent / name).exists() else Path(name)
        for name in names
    ]


def test_the_design_lists_every_folder_of_the_fuzzer():
    folders = {str(source.parent.relative_to("fuzzer")) for source in sources_in("fuzzer")}
    assert sorted(LAYERS) == sorted(folders)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_includes_only_those_above_it(layer):
    allowed = {Path("fuzzer", name) for name in LAYERS[: LAYERS.index(layer) + 1]}
    assert not [
        f"{source} includes {header}"
        for source in sources_in(f"fuzzer/{layer}")
        for header in included_by(source)
        if header.is_relative_to("fuzzer") and header.parent not in allowed
    ]


def test_no_files_include_each_other_in_a_circle():
    """x.c and x.h count as one module."""
    modules = TopologicalSorter()
    for source in sources_in("fuzzer") + sources_in("instrument"):
        module = source.with_suffix("")
        modules.add(module, *{header.with_suffix("") for header in included_by(source)} - {module})
    try:
        modules.prepare()
    except CycleError as error:
        pytest.fail(" includes ".join(map(str, reversed(error.args[1]))))


@pytest.mark.parametrize("folder", ["instrument", "vm", "bench"])
def test_targets_and_the_bench_do_not_include_the_fuzzer(folder):
    assert not [
        f"{source} includes {header}"
        for source in sources_in(folder)
        for header in included_by(source)
        if header.is_relative_to("fuzzer")
    ]
