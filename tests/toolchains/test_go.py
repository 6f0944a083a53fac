"""Go's libFuzzer archives, whose counters are registered late and by another thread."""

import os
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "targets/go/harness.go"


@pytest.fixture(scope="module")
def target(tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp("go")
    flags = ["-buildmode=c-archive", "-gcflags=all=-d=libfuzzer", "-tags=libfuzzer"]
    debians = os.environ | {"PATH": "/usr/bin:/bin", "GOROOT": "", "GOCACHE": str(folder / "cache")}
    subprocess.run(
        ["go", "build", *flags, "-o", "go.a", SOURCE], cwd=folder, env=debians, check=True
    )
    link = [tools / "lpcfuzz-cc", "-fsanitize=fuzzer", "go.a", "-o", "target"]
    subprocess.run(link, cwd=folder, check=True)
    return folder / "target"


def test_every_start_is_accepted(target, fuzz, tmp_path):
    for start in range(10):
        campaign = fuzz(target, "--runs", 5, out=f"out-{start}")
        assert campaign.status == 0, campaign.stderr
        direct = subprocess.run([target, "-runs=5", "-seed=1"], cwd=tmp_path, capture_output=True)
        assert direct.returncode == 0, direct.stderr


def test_a_campaign_finds_a_panic(target, fuzz):
    [finding] = fuzz(target, "--runs", 500_000, "--stop-on-finding").findings
    assert finding["input"].startswith(b"Go!")
    assert finding["status"] == "reproduces"
    assert "panic: runtime error: index out of range" in finding["report"]
