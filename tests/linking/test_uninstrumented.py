"""Code that gives no coverage is named, and seeds that may differ only there are kept."""

import json
import subprocess
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parent / "targets/digits_library.c"
SEEDS = {b"12345", b"1a2b3", b"words"}


@pytest.fixture(scope="module")
def libraries(tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    for command in (
        ["gcc", "-shared", "-fPIC", LIBRARY, "-o", "libdigits.so"],
        ["gcc", "-O2", "-g", "-c", LIBRARY, "-o", "digits.o"],
        ["ar", "rc", "libdigits.a", "digits.o"],
        [tools / "lpcfuzz-cc", "-shared", "-fPIC", LIBRARY, "-o", "libcovered.so"],
    ):
        subprocess.run(command, cwd=folder, check=True)
    return folder


@pytest.fixture
def seeds(tmp_path):
    (tmp_path / "seeds").mkdir()
    for seed in SEEDS:
        (tmp_path / "seeds" / seed.decode()).write_bytes(seed)
    return tmp_path / "seeds"


def notes(lpcfuzz, target):
    report = json.loads(lpcfuzz("check", target, "--runs", 50, "--json").stdout)
    return [note["text"] for note in report["notes"] if note["kind"] == "uninstrumented-library"]


@pytest.mark.parametrize(
    ("library", "name"),
    [("libdigits.so", "libdigits.so"), ("libdigits.a", "count_digits in digits_library.c")],
)
def test_it_is_named_and_no_seed_is_dropped(build, fuzz, lpcfuzz, libraries, seeds, library, name):
    target = build("digits_harness.c", libraries / library)
    campaign = fuzz(target, "--seeds", seeds, "--runs", 2000)
    [warning] = [line for line in campaign.stderr.splitlines() if "not instrumented" in line]
    assert name in warning
    assert {path.read_bytes() for path in campaign.corpus} >= SEEDS
    [note] = notes(lpcfuzz, target)
    assert name in note


@pytest.mark.parametrize("way", ["shared", "sanitized"])
def test_an_instrumented_target_is_quiet(build, fuzz, libraries, seeds, way):
    flags = {
        "shared": [libraries / "libcovered.so"],
        "sanitized": [LIBRARY, "-fsanitize=address,undefined"],
    }
    campaign = fuzz(build("digits_harness.c", *flags[way], "-lm"), "--seeds", seeds, "--runs", 0)
    assert campaign.status == 0
    assert "not instrumented" not in campaign.stderr
