"""Builds targets with the installed lpcfuzz-cc, and runs the installed lpcfuzz on them."""

import json
import os
import subprocess
from itertools import islice
from pathlib import Path

import pytest


class Campaign:
    """A finished `lpcfuzz run`, and its folder."""

    def __init__(self, process, folder):
        self.status = process.returncode
        self.stdout = process.stdout
        self.stderr = process.stderr
        self.folder = folder

    @property
    def stats(self):
        return json.loads((self.folder / "stats.json").read_text())

    @property
    def corpus(self):
        return sorted((self.folder / "corpus").iterdir())

    @property
    def findings(self):
        """Each finding.json, with its `folder`, `input` and `report`, the earliest first."""
        findings = [
            json.loads((folder / "finding.json").read_text())
            | {
                "folder": folder,
                "input": (folder / "input").read_bytes(),
                "report": (folder / "report.txt").read_text(),
            }
            for folder in (self.folder / "findings").iterdir()
        ]
        return sorted(findings, key=lambda finding: finding["executions"])


@pytest.fixture(scope="session")
def tools(pytestconfig) -> Path:
    """The folder of the installed commands, which `./run build` fills."""
    default = pytestconfig.rootpath / "build/install/bin"
    return Path(os.environ.get("LPCFUZZ_BIN", default)).resolve()


@pytest.fixture(scope="session")
def built_targets():
    return {}


@pytest.fixture(scope="module")
def build(request, tools, built_targets, tmp_path_factory):
    """build("magic.c", *flags) gives the path of a target, built once for each set of flags.

    The source is a full path, or a name in the `targets` folder beside the calling test.
    """

    def build(source, *flags):
        path = request.path.parent / "targets" / source
        if (path, flags) not in built_targets:
            target = tmp_path_factory.mktemp("target") / path.stem
            compiler = tools / ("lpcfuzz-cc" if path.suffix == ".c" else "lpcfuzz-c++")
            subprocess.run([compiler, "-O1", "-g", path, *flags, "-o", target], check=True)
            built_targets[path, flags] = target
        return built_targets[path, flags]

    return build


@pytest.fixture
def lpcfuzz(tools, tmp_path):
    """Runs lpcfuzz in the test's own folder."""

    def lpcfuzz(*arguments, **options):
        options = {"cwd": tmp_path, "timeout": 120} | options
        command = [tools / "lpcfuzz", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return lpcfuzz


@pytest.fixture
def fuzz(lpcfuzz, tmp_path):
    """Runs a campaign with a fixed seed, in the folder `out`."""

    def fuzz(target, *arguments, out="out", seed=1, command="run", **options):
        folder = tmp_path / out
        process = lpcfuzz(command, target, "--out", folder, "--seed", seed, *arguments, **options)
        return Campaign(process, folder)

    return fuzz


@pytest.fixture
def usually():
    """usually(check) says whether check(seed) holds for at least four of five fixed seeds."""

    def usually(check):
        failures = (seed for seed in range(1, 6) if not check(seed))
        return len(list(islice(failures, 2))) < 2

    return usually
