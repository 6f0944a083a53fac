"""The same annotations under real libFuzzer and AFL++. The cases are in targets/cases.c."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"
CASES = [TARGETS / "cases.c", TARGETS / "other_unit.c"]
CELLS = 1 << 18  # so many that a few features are unlikely to collide
FLAGS = ["-O1", "-fsanitize=fuzzer", "-DLPC_MAX_STEPS=100", f"-DLPC_CELLS={CELLS}"]

# How many different sets of counters the 256 values of a byte give.
OUTCOMES = {
    "nothing": 1,
    "set": 256,
    "set_count": 1,
    "inc_count": 2,
    "pc": 16,
    "unit": 16,
    "previous_pc": 16,
    "opcode": 16,
    "height": 16,
    "levels": 16,
    "IJON_CMP": 9,
    "below_the_best": 1,
    "state": 16,
    "mute": 4,
    "reject": 1,
    "cmp": 2,
    "cmp_bytes": 2,
    "until": 10,
    "IJON_BITS": 9,
    "IJON_CTX": 16,
}


def run(*command, case="", **options):
    environment = os.environ | {"CASE": case, "AFL_QUIET": "1", "AFL_MAP_SIZE": str(2 * CELLS)}
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=60, **options
    )


def compile_to(target, *command):
    compiler = run(*command, *FLAGS, "-o", target)
    assert compiler.returncode == 0, compiler.stderr
    return target


@pytest.fixture(scope="module")
def libfuzzer(include, tmp_path_factory):
    target = tmp_path_factory.mktemp("libfuzzer") / "cases"
    return compile_to(target, "clang", include, "-DLPC_LIBFUZZER", "-fsanitize=address", *CASES)


@pytest.fixture(scope="module")
def afl(include, tmp_path_factory):
    target = tmp_path_factory.mktemp("afl") / "cases"
    return compile_to(target, "afl-clang-fast", include, "-DLPC_AFL", *CASES)


@pytest.fixture(scope="module")
def every_byte(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bytes")
    for value in range(256):
        (folder / str(value)).write_bytes(bytes([value]))
    return folder


@pytest.fixture
def afl_maps(afl, every_byte, tmp_path):
    """The map of each one-byte input, all run in one persistent process."""

    def afl_maps(case):
        run("afl-showmap", "-r", "-i", every_byte, "-o", case, "--", afl, case=case, cwd=tmp_path)
        return [(tmp_path / case / str(value)).read_text() for value in range(256)]

    return afl_maps


@pytest.mark.parametrize("case", OUTCOMES)
def test_afl_tells_outcomes_apart(afl_maps, case):
    assert len(set(afl_maps(case))) == OUTCOMES[case]


@pytest.mark.parametrize("case", ["nothing", "set", "pc", "levels", "mute", "reject", "until"])
def test_libfuzzer_keeps_an_input_for_each_outcome(libfuzzer, tmp_path, case):
    log = run(libfuzzer, "-seed=1", "-runs=10000", "-max_len=1", case=case, cwd=tmp_path).stderr
    assert f"{CELLS} Extra Counters" in log, "the translation units must share one array"
    assert int(re.search(r"DONE.* corp: (\d+)", log)[1]) == OUTCOMES[case]


@pytest.mark.parametrize("case", ["budget", "states"])
def test_each_input_starts_afresh(libfuzzer, afl_maps, tmp_path, case):
    assert run(libfuzzer, "-seed=1", "-runs=100", case=case, cwd=tmp_path).returncode == 0
    assert len(set(afl_maps(case))) == 1


def test_a_finding_prints_and_aborts(libfuzzer, afl, every_byte, tmp_path):
    under_libfuzzer = run(libfuzzer, "-runs=9", case="finding", cwd=tmp_path)
    under_afl = run(afl, every_byte / "0", case="finding")
    assert "deadly signal" in under_libfuzzer.stderr
    assert under_afl.returncode == -signal.SIGABRT
    for process in under_libfuzzer, under_afl:
        assert re.search(r"cases.c:\d+: LPC_FINDING: the guest gave up", process.stderr)


@pytest.mark.parametrize(("flag", "found"), [("-DLPC_LIBFUZZER", True), ("-DOFF", False)])
def test_libfuzzer_solves_annotated_comparisons(include, tmp_path, flag, found):
    target = compile_to(tmp_path / "t", "clang", include, flag, TARGETS / "hidden_comparison.c")
    process = run(target, "-seed=1", "-runs=200000", "-len_control=0", "-max_len=16", cwd=tmp_path)
    assert ("deadly signal" in process.stderr) == found


def test_a_stack_hashes_alike_in_every_process_and_run(libfuzzer, afl, every_byte, tmp_path):
    for command in [libfuzzer, "-seed=1", "-runs=20"], [afl, every_byte / "0"]:
        printed = "".join(run(*command, case="hashstack", cwd=tmp_path).stdout for _ in range(2))
        assert len(set(re.findall(r"stack (\d+)", printed))) == 2
