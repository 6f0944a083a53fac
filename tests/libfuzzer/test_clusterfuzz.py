"""What ClusterFuzz reads in a harness's output, and the flags that must not fuzz for ever."""

import re

import pytest

FRAME = re.compile(r" +#(\d+) 0x[0-9a-f]+ +(?:in (\S+) .*|\((.*)\+0x[0-9a-f]+\).*)")
# The frames that ClusterFuzz leaves out of a crash's state, as far as these targets meet them.
PASSED_OVER = re.compile(
    r"LLVMFuzzerTestOneInput|fuzzer::|abort|raise|gsignal|malloc|__interceptor"
)


def first_stack(text):
    """A (function, module) for each frame, of which one is None."""
    lines = re.search(r"^ +#0 .*\n(?: +#[1-9].*\n)*", text, re.M).group().splitlines()
    frames = [FRAME.fullmatch(line) for line in lines]
    assert all(frames), text
    return [frame.group(2, 3) for frame in frames]


@pytest.mark.parametrize(
    ("word", "line", "options"),
    [
        ("overflow", "c/seed", "fast_unwind_on_fatal=1"),
        ("overflow", "-runs=0 c", "fast_unwind_on_fatal=0"),
        ("leak", "c/seed", ""),
        ("abort", "-runs=0 -fork=1 c", ""),
    ],
)
def test_only_the_target_is_in_a_crashs_state(word, line, options, harness, start, tmp_path):
    seeds = {"c/seed": f"=%={word}".encode()}
    process = start(harness("moods+address"), line, tmp_path, seeds, ASAN_OPTIONS=options)
    functions = [function for function, _ in first_stack(process.stderr) if function]
    assert [function for function in functions if not PASSED_OVER.match(function)] == ["act"]


def test_a_stack_without_names_has_no_engine_frame(harness, start, tmp_path):
    """ClusterFuzz names the frames itself. Two are in the program: `act`, and the harness."""
    target, seeds = harness("moods"), {"seed": b"=%=exit"}
    process = start(target, "seed", tmp_path, seeds, LLVM_SYMBOLIZER_PATH="missing")
    assert [module for _, module in first_stack(process.stderr)].count(str(target)) == 2


def test_fork_prints_its_start_and_then_progress(harness, start, tmp_path):
    log = start(harness("ladder"), "-fork=1 -runs=100", tmp_path).stderr
    progress = r"#\d+: cov: \d+ ft: \d+ corp: \d+ exec/s: \d+ oom/timeout/crash: 0/0/0 time: \d+s"
    assert re.search(rf"^INFO: -fork=1: fuzzing in separate process\(s\)\n{progress}", log, re.M)


def test_cleansing_keeps_the_bug_and_only_what_it_needs(harness, start, tmp_path):
    line = "-cleanse_crash=1 -exact_artifact_path=clean file"
    files = {"file": b"ID: 4711 Jane Doe"}
    assert start(harness("ledger+address"), line, tmp_path, files).returncode == 0
    assert (tmp_path / "clean").read_bytes() == b"ID  \xff".ljust(len(files["file"]))


def test_an_input_that_passes_is_not_cleansed(harness, start, tmp_path):
    line = "-cleanse_crash=1 -exact_artifact_path=clean file"
    process = start(harness("moods"), line, tmp_path, {"file": b"fine"})
    assert process.returncode == 1
    assert "does not make the target fail" in process.stderr
    assert not (tmp_path / "clean").exists()


@pytest.mark.parametrize(
    "flag",
    [
        "-exit_on_src_pos=ladder.c",
        "-exit_on_item=1a2b",
        "-analyze_dict=1",
        "-collect_data_flow=tracer",
        "-merge_inner=1",
        "-minimize_crash_internal_step=1",
    ],
)
def test_a_flag_that_would_end_the_run_is_refused(flag, harness, start, tmp_path):
    name = flag.partition("=")[0]
    process = start(harness("ladder"), f"-runs=9 {flag}", tmp_path)
    assert process.returncode == 1
    assert f"does not implement {name};" in process.stderr
    assert "Done 9 runs" in start(harness("ladder"), f"-runs=9 {name}=0", tmp_path).stderr
