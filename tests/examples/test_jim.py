"""The bench's harness for Jim Tcl: it is shut in, bounded and repeatable."""

import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ADAPTER = ROOT / "bench/targets/jim"
SEEDS = ROOT / "seeds/jim/inputs"


@pytest.fixture(scope="module")
def jim(tools, tmp_path_factory):
    tree, out = tmp_path_factory.mktemp("tree"), tmp_path_factory.mktemp("annotated")
    subprocess.run([ROOT / "scripts/debian-source.sh", "jimtcl", tree], check=True)
    subprocess.run([ADAPTER / "annotate.sh", tree, out], check=True)
    sources = [*out.glob("*.c"), ADAPTER / "program.c"]
    flags = [f"-I{out}", "-lm", "-o", out / "jim"]
    subprocess.run([tools / "lpcfuzz-cc", *sources, *flags], check=True)
    return out / "jim"


def test_every_seed_finishes_and_repeats(jim, fuzz, lpcfuzz):
    campaign = fuzz(jim, "--seeds", SEEDS, "--runs", 0)
    assert campaign.stats["finished"] == campaign.stats["executions"] > 20
    replay = json.loads(lpcfuzz("check", jim, "--out", campaign.folder, "--json").stdout)["replay"]
    assert replay["same"] == replay["entries"] > 20


@pytest.mark.parametrize(
    ("program", "ending"),
    [
        ("set x {", "rejected"),
        ("error oops", "errors"),
        ("while 1 {}", "errors"),
        ("while 1 {catch {while 1 {}}}", "errors"),
        ("proc f {} {tailcall f}; f", "errors"),
        ("string repeat {} 2000000000", "errors"),
        ("catch {range 100000000}", "errors"),
        ("regexp {(a+)+b} [string repeat a 60]cb", "errors"),
        ("string match [string repeat *a 30]b [string repeat a 60]", "errors"),
        *((f"rename {name} {{}}", "errors") for name in ["source", "env", "exec", "open", "file"]),
    ],
)
def test_programs_that_do_not_finish(jim, fuzz, tmp_path, program, ending):
    (tmp_path / "seed").write_text(program)
    campaign = fuzz(jim, "--seeds", "seed", "--runs", 0)
    assert (campaign.status, campaign.stats[ending]) == (0, 1)
