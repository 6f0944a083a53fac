"""Follows docs/builds.md, which builds three of Debian's libraries and fuzzes them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "docs"))
from manual import ROOT, blocks

OPENING, *SECTIONS = (ROOT / "docs/builds.md").read_text().split("\n## ")
ASAN = " -fsanitize=address"
FEWEST_EDGES = 100  # the harnesses alone have under 40


# A sanitizer asks more of a build system, so one build without it is enough.
@pytest.mark.parametrize(
    ("system", "has_asan"),
    [("Autotools", True), ("CMake", True), ("Meson", True), ("CMake", False)],
)
def test_a_library_builds_and_is_fuzzed(tools, tmp_path, system, has_asan):
    [section] = [text for text in SECTIONS if text.startswith(system)]
    script = ""
    for block in blocks(OPENING) + blocks(section):
        if name := block.marks.get("file"):
            (tmp_path / name).write_text(block.text)
        else:
            script += re.sub(r"--time \d+", "--seed 1 --runs 3000", block.text)
    assert ASAN in script
    process = subprocess.run(
        ["bash", "-euc", script if has_asan else script.replace(ASAN, "")],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{tools}:{os.environ['PATH']}", "LPCFUZZ_SOURCE": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert process.returncode == 0, process.stdout + process.stderr
    assert "not instrumented" not in process.stderr

    for kind in ("static", "shared"):
        [target] = tmp_path.glob(f"*-{kind}")
        stats = json.loads((tmp_path / "lpcfuzz-out" / target.name / "stats.json").read_text())
        assert stats["features"]["edges"] > FEWEST_EDGES
        assert (str(tmp_path) in subprocess.getoutput(f"ldd {target}")) == (kind == "shared")
        assert (b"__asan_report_load" in target.read_bytes()) == has_asan
