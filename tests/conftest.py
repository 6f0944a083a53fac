import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def tools(pytestconfig) -> Path:
    """The folder of the installed commands, which `./run build` fills."""
    default = pytestconfig.rootpath / "build/install/bin"
    return Path(os.environ.get("LPCFUZZ_BIN", default)).resolve()
