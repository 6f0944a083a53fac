"""No command writes its result over a file that it reads."""

import shutil
import subprocess
from pathlib import Path

import pytest

GATE = Path(__file__).parents[1] / "report/targets/gate.c"


@pytest.mark.parametrize("out", ["sum.asm", "./sub/../sum.asm", "soft", "hard"])
def test_the_assembler_spares_its_source(tools, tmp_path, out):
    source = tmp_path / "sum.asm"
    source.write_text("PUSH 1 # precious\n")
    (tmp_path / "sub").mkdir()
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    command = [tools / "lpcvm", "asm", "sum.asm", "-o", out]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, "the source itself" in done.stderr) == (2, True)
    assert source.read_text() == "PUSH 1 # precious\n"


def test_minimize_and_report_spare_what_they_read(build, fuzz, lpcfuzz, tmp_path):
    shutil.copy(build(GATE), tmp_path / "gate")
    (tmp_path / "guest.txt").write_text("one\ntwo\n")
    (tmp_path / "failing").write_text("<long")
    fuzz("gate", "--runs", 0, "--", "guest.txt")
    for line in [
        "minimize gate failing -o gate",
        "minimize gate failing -o guest.txt -- guest.txt",
        "report out --lcov -o guest.txt",
        "report out --lcov -o out/stats.json",
    ]:
        words = line.split()
        out = tmp_path / words[words.index("-o") + 1]
        before = out.read_bytes()
        done = lpcfuzz(*words)
        assert (done.returncode, "would be overwritten" in done.stderr) == (2, True), line
        assert out.read_bytes() == before

    # Shortening a file in its place is what the user asked for.
    assert lpcfuzz("minimize", "gate", "failing", "-o", "failing").returncode == 0
    assert len((tmp_path / "failing").read_text()) < len("<long")
