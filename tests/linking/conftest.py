"""Builds the targets by shell commands, as a project's script would."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"


@pytest.fixture
def script(tools, tmp_path):
    """Runs commands in a copy of the targets. They must succeed without a warning.

    $CC and $CXX are plain clang, and lpcfuzz-cc is on the path.
    """
    shutil.copytree(TARGETS, tmp_path, dirs_exist_ok=True)
    libraries = tools.parent / "lib"
    environment = os.environ | {
        "CC": os.environ.get("LPCFUZZ_CC", "clang"),
        "CXX": os.environ.get("LPCFUZZ_CXX", "clang++"),
        "FLAGS": "-O1 -g -fsanitize=fuzzer-no-link",
        "ENGINE": str(libraries / "liblpcfuzz.a"),
        "NO_MAIN": str(libraries / "liblpcfuzz_no_main.a"),
        "PATH": f"{tools}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
    }

    def script(commands):
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        process = subprocess.run(["sh", "-ec", commands], check=False, **options)
        assert (process.returncode, process.stderr) == (0, "")
        return process.stdout

    return script


@pytest.fixture
def assert_passes_the_gates(fuzz, tmp_path):
    """Fuzzes ./target, which must get through gates.c, and gives the campaign."""

    def assert_passes_the_gates():
        environment = os.environ | {"GATES": str(tmp_path / "gates.so")}
        campaign = fuzz("./target", "--runs", 200_000, "--stop-on-finding", env=environment)
        assert campaign.status == 1, campaign.stdout + campaign.stderr
        (finding,) = campaign.findings
        assert finding["summary"].startswith("SIGABRT in pass_gates at gates.c:")
        assert finding["input"][8:29] == b"\xde\xc0\xed\x5esesame!!swordfish"
        assert campaign.stats["reached"]["edges"] > 16
        return campaign

    return assert_passes_the_gates
