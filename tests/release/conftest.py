import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def released():
    """The files that the release wrote. No command may be given the chance to change them."""
    return Path(__file__).parent / "e30a8e6"


@pytest.fixture
def campaign(released, tmp_path):
    """A copy of the stored campaign, in the test's own folder."""
    return shutil.copytree(released / "campaign", tmp_path / "campaign")


@pytest.fixture
def target(build):
    """The stored campaign's target, built with the release under test."""
    return build("stored.c")


@pytest.fixture
def run(tools, tmp_path):
    """Runs an installed command, or a program with a full path, in the test's own folder."""

    def run(program, *arguments, status=0):
        command = [tools / program, *map(str, arguments)]
        process = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120
        )
        assert process.returncode == status, process.stdout + process.stderr
        return process

    return run
