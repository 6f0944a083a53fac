"""A large heap's restore copies what was written. g++ builds the program, from two units."""

import subprocess
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
ALL_PAGES = 1000


@pytest.fixture(scope="module")
def copied(tools, pytestconfig, tmp_path_factory):
    """copied(*arguments) gives the number of pages that each named restore copied."""
    program = tmp_path_factory.mktemp("heap") / "pages"
    folders = [tools.parent / "include", pytestconfig.rootpath / "instrument/adapters/common"]
    flags = ["-std=c++11", *STRICT, *(f"-I{folder}" for folder in folders)]
    sources = [TARGETS / "pages.c", TARGETS / "other_unit.c"]
    subprocess.run(["g++", *flags, *sources, "-o", program], check=True)

    def copied(*arguments):
        lines = subprocess.check_output([program, *arguments], text=True, timeout=60).splitlines()
        return {name: int(count) for name, count in map(str.split, lines)}

    return copied


def test_a_restore_copies_the_pages_that_recent_runs_wrote(copied):
    # Saving dirties one page itself, to see that the kernel tells of it.
    assert copied() == {"three": 4, "many": 304, "three-again": 3, "child": 8, "kernel": 4}


def test_without_a_file_in_memory_everything_is_copied(copied):
    assert min(copied("no-file-size").values()) >= ALL_PAGES


def test_without_the_pagemap_everything_is_copied(copied):
    assert copied("no-files")["kernel"] >= ALL_PAGES


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_header_is_strict_c99(tools, compiler):
    flags = ["-std=c99", *STRICT, f"-I{tools.parent / 'include'}", "-fsyntax-only"]
    source = "#include <lpcfuzz/heap.h>\n"
    subprocess.run([compiler, *flags, "-xc", "-"], input=source, text=True, check=True)
