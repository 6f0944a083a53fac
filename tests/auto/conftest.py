"""Builds targets with -flpc-auto, and runs them with a recorder in place of the runtime."""

import os
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"


def quietly(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout


def field(text):
    return int(text) if text.lstrip("-").isdigit() else text


@pytest.fixture(scope="session")
def recorded(tools, tmp_path_factory, pytestconfig):
    """recorded(source, *flags)(*arguments) gives each kind of call with its rows of arguments."""
    clang = os.environ.get("LPCFUZZ_CC", "clang")
    recorder = tmp_path_factory.mktemp("recorder") / "recorder.o"
    quietly(clang, "-c", TARGETS / "recorder.c", f"-I{pytestconfig.rootpath}", "-o", recorder)

    @cache
    def recorded(source, *flags):
        folder = tmp_path_factory.mktemp("recorded")
        compiler = tools / ("lpcfuzz-cc" if source.endswith(".c") else "lpcfuzz-c++")
        quietly(compiler, "-flpc-auto", *flags, "-c", TARGETS / source, "-o", folder / "code.o")
        # Clang's own runtime has coverage callbacks that do nothing.
        link_flags = [flag for flag in flags if not flag.startswith(("-flpc-auto", "@"))]
        link_flags += ["-fsanitize=fuzzer-no-link", "-fuse-ld=lld", "-lstdc++"]
        quietly(clang, folder / "code.o", recorder, *link_flags, "-o", folder / "program")

        def run(*arguments):
            calls = defaultdict(list)
            for line in quietly(folder / "program", *arguments).splitlines():
                kind, *fields = line.split("\t")
                calls[kind].append(tuple(map(field, fields)))
            return calls

        return run

    return recorded
