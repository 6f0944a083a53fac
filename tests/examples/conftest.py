"""Builds the adapters with scripts/example.sh, as `./run example` does."""

import os
import subprocess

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
