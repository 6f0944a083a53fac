import os
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"


@pytest.fixture(scope="session")
def include(tools):
    """The compiler flag that finds the installed headers."""
    return f"-I{tools.parent / 'include'}"


@pytest.fixture
def run_case(build, fuzz):
    """Runs a campaign over one-byte inputs on a case of cases.c."""

    def run_case(name, *arguments, runs=20_000, **options):
        target = build("cases.c", TARGETS / "other_unit.c")
        environment = os.environ | {"CASE": name}
        return fuzz(target, "--runs", runs, "--max-len", 1, *arguments, env=environment, **options)

    return run_case
