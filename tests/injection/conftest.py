"""Runs targets/machine.c with one of its bugs."""

import shlex
import subprocess

import pytest


@pytest.fixture
def machine(build):
    return lambda bug, *flags: build("machine.c", f"-DBUG={bug}", *flags)


@pytest.fixture
def seeds(tmp_path):
    def seeds(program=b"NN.NJ.NJ.N"):
        folder = tmp_path / "seeds"
        folder.mkdir(exist_ok=True)
        (folder / "seed").write_bytes(program)
        return folder

    return seeds


@pytest.fixture
def inject(machine, seeds, fuzz):
    """inject("use_null", *options) is a short campaign on that bug."""

    def inject(bug, *options, flags=(), runs=3000, program=b"NN.NJ.NJ.N"):
        return fuzz(machine(bug, *flags), "--seeds", seeds(program), "--runs", runs, *options)

    return inject


@pytest.fixture
def replay_as_printed():
    """Runs the command in a finding's report, from another folder."""

    def replay_as_printed(finding, *options):
        command = shlex.split(finding["report"].split("To replay it:\n")[1].splitlines()[0])
        return subprocess.run(
            [*command, *options], cwd="/", capture_output=True, text=True, timeout=60, check=False
        )

    return replay_as_printed
