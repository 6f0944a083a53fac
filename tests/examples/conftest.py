"""Builds the adapters with scripts/example.sh, as `./run example` does."""

import os
import subprocess
from functools import partial

import pytest


@pytest.fixture(scope="session")
def example(pytestconfig, tools):
    """example("lua", *options) runs the script; `env` overrides variables.

    It builds without optimization, which takes a tenth of the time.
    """
    root = pytestconfig.rootpath
    defaults = {"LPCFUZZ_EXAMPLES": str(root / "build/examples")} | dict(os.environ)

    def example(*arguments, env=None, **options):
        return subprocess.run(
            [root / "scripts/example.sh", *map(str, arguments)],
            env=defaults | {"LPCFUZZ_BIN": str(tools), "CFLAGS": "-O0 -g"} | (env or {}),
            capture_output=True,
            text=True,
            check=False,
            timeout=600,
            **options,
        )

    return example


@pytest.fixture(scope="module")
def adapt(example, request):
    """Builds the adapter that the test's module names as ADAPTER."""
    return partial(example, request.module.ADAPTER, "--build-only", "--sanitizer=none")


@pytest.fixture(scope="module")
def guest(adapt, tools, request):
    built = adapt()
    assert built.returncode == 0, built.stderr
    return tools / f"lpcfuzz-{request.module.ADAPTER}"


@pytest.fixture
def program(guest):
    return guest.with_name(f"{guest.name}-program")
