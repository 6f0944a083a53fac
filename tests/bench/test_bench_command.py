"""The runner from end to end, with the real fuzzers."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SHALLOW_BUG = Path(__file__).parent / "targets/shallow_bug.c"
UNTIL_THE_BUG = "--seconds=120"  # a trial ends at its bug, so only a slow machine pays for this


@pytest.fixture
def bench(pytestconfig, tools, tmp_path):
    def run(*arguments, targets=None):
        options = ["--bin", tools, "--out", tmp_path, "--trials=1", "--seconds=1"]
        if targets is not None:
            (tmp_path / "targets.toml").write_text(targets)
            options += ["--targets", tmp_path / "targets.toml"]
        command = [sys.executable, "-m", "bench", *options, *arguments]
        return subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)

    return run


def shallow_bug(flags="[]"):
    return f'[shallow]\nsuite = "bugs"\nsources = ["{SHALLOW_BUG}"]\nflags = {flags}'


def test_speed_suite_measures_both_fuzzers_with_and_without_asan(bench, tmp_path):
    result = bench("speed", "--seconds=3", "--parallel=2")
    assert result.returncode == 0, result.stderr
    assert "lpcfuzz/this" in result.stdout

    raw = json.loads((tmp_path / "speed.json").read_text())
    assert "clang" in raw["versions"]["libFuzzer"]
    assert raw["machine"]["cores"] >= 1
    assert [(trial["target"], trial["contestant"]) for trial in raw["trials"]] == [
        ("tiny", "lpcfuzz"),
        ("tiny", "libFuzzer"),
        ("tiny-asan", "lpcfuzz"),
        ("tiny-asan", "libFuzzer"),
    ]
    for measured in (trial["measurement"] for trial in raw["trials"]):
        assert measured["executions"] > 0
        assert measured["corpus_size"] > 0
        assert measured["memory"]
        assert measured["bug"] is None


def test_both_fuzzers_report_when_they_found_a_bug(bench, tmp_path):
    result = bench("bugs", UNTIL_THE_BUG, targets=shallow_bug())
    assert result.returncode == 0, result.stderr

    trials = json.loads((tmp_path / "bugs.json").read_text())["trials"]
    assert len(trials) == 2
    for measured in (trial["measurement"] for trial in trials):
        assert 0 < measured["bug"]["executions"] <= measured["executions"]
        assert 0 <= measured["bug"]["seconds"] <= measured["seconds"]


def test_chosen_contestants_and_targets_run_in_parallel_and_in_order(bench, tmp_path):
    contestants = ["libFuzzer-annotated", "lpcfuzz-edges"]
    result = bench("deep", "--only=record", "--parallel=2", "--contestants", ",".join(contestants))
    assert result.returncode == 0, result.stderr

    raw = json.loads((tmp_path / "deep.json").read_text())
    assert raw["parallel"] == min(2, len(os.sched_getaffinity(0)))
    assert [trial["contestant"] for trial in raw["trials"]] == contestants
    assert {trial["target"] for trial in raw["trials"]} == {"record"}
    assert "A12" in result.stdout


def test_a_bench_resumes_notices_changes_and_redraws(bench, tmp_path):
    def run(*arguments):
        targets = shallow_bug().replace("[shallow]", '["=$a_$"]')
        options = "--contestants=lpcfuzz,AFL++-annotated", UNTIL_THE_BUG
        return bench(*options, *arguments, targets=targets)

    def saved():
        return json.loads((tmp_path / "bugs.json").read_text())["trials"]

    assert run().returncode == 0
    first = saved()
    assert "2 trials to run" in run("--trials=2").stdout
    assert saved()[:2] == first
    assert [trial["seed"] for trial in saved()] == [1, 1, 2, 2]
    assert "a change to --seconds" in run("--seconds=2").stderr

    plot = tmp_path / "bugs-edges.svg"
    plot.unlink()
    assert run("--report").returncode == 0
    assert ">=$a_$<" in plot.read_text()
    assert plot.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    rows = csv.DictReader((tmp_path / "bugs.csv").read_text().splitlines())
    assert [row["target"] for row in rows] == ["'=$a_$"] * 4

    assert run("--fresh", "--contestants=lpcfuzz").returncode == 0
    assert len(saved()) == 1


def test_trials_of_two_engines_are_never_mixed(bench, tools, tmp_path):
    shutil.copytree(tools.parent, tmp_path / "copy")

    def run(*arguments):
        return bench("quick", "--bin", tmp_path / "copy/bin", "--seconds=0.2", *arguments)

    assert run("--suites=deep", "--only=decoder", "--contestants=lpcfuzz").returncode == 0
    with (tmp_path / "copy/include/lpcfuzz/heap/pages.h").open("a") as header:
        header.write("\n")
    newcomer = run("--suites=deep", "--only=decoder", "--contestants=lpcfuzz-edges")
    assert "a change to the engine" in newcomer.stderr
    assert "deep.json was measured on another engine" in run("--suites=speed", "--fresh").stderr


def test_targets_that_were_not_tuned_on_are_shown_apart(bench):
    targets = f'{shallow_bug()}\n[unseen]\nlike = "shallow"\ntuned = false\nauto = true'
    result = bench("--contestants=lpcfuzz", UNTIL_THE_BUG, targets=targets)
    assert result.returncode == 0, result.stderr
    tuned, untuned = result.stdout.split("was not tuned on")
    assert ("shallow" in tuned, "unseen" in tuned) == (True, False)
    assert ("shallow" in untuned, "unseen" in untuned) == (False, True)


def test_the_mechanisms_table_fills_piece_by_piece(bench, tools, tmp_path):
    def run(*arguments):
        result = bench("mechanisms", "--only=record", "--seconds=0.25", *arguments)
        assert result.returncode == 0, result.stderr
        lines = [line for line in result.stdout.splitlines() if line.startswith("|")]
        headings, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
        return {row[0]: dict(zip(headings, row, strict=True)) for row in rows}

    [row] = run("--contestants=no-pc", "--reference-trials=2").values()
    assert float(row["deep"]) > 0
    assert row["vm"] == row["libraries"] == ""

    table = run("--contestants=baseline", "--baseline", tools, "--reference-trials=3")
    assert set(table) == {"`no-pc`", "`baseline`"}
    assert run("--report") == table
    assert list(run("--report", "--contestants=no-*")) == ["`no-pc`"]

    folder = tmp_path / "mechanisms"
    assert {file.name for file in folder.iterdir()} == {"deep.json", "table.md"}
    assert not (tmp_path / "deep/record/replay").exists()
    trials = json.loads((folder / "deep.json").read_text())["trials"]
    names = sorted(trial["contestant"] for trial in trials)
    assert names == ["baseline", *["lpcfuzz"] * 3, "no-pc"]


def test_a_baseline_joins_a_suite_with_its_own_engine(bench, tools, tmp_path):
    shutil.copytree(tools.parent, tmp_path / "old")
    options = ["--contestants=lpcfuzz", "--baseline", tmp_path / "old/bin", UNTIL_THE_BUG]
    assert bench(*options, "--build-only", targets=shallow_bug()).returncode == 0
    assert not (tmp_path / "bugs.json").exists()
    assert len(list(tmp_path.glob("cache/objects/*"))) == 2  # one for both, and the replay's

    result = bench(*options, targets=shallow_bug())
    assert result.returncode == 0, result.stderr
    assert "to the bug, pooled over 1 of 1 targets: lpcfuzz against baseline: " in result.stdout

    (tmp_path / "old/lib/liblpcfuzz.a").unlink()
    assert "liblpcfuzz.a" in bench(*options, "--build-only", targets=shallow_bug()).stderr


def test_a_baseline_may_lack_the_newer_annotations(bench, tools, tmp_path):
    shutil.copytree(tools.parent, tmp_path / "old")
    header = tmp_path / "old/include/lpcfuzz.h"
    newer = "LPC_FAULT|LPC_TYPES|LPC_ERROR|lpc_describe_opcode"
    header.write_text(re.sub(newer, lambda name: name[0][:-1], header.read_text()))
    (tmp_path / "new.c").write_text("""
        #include <lpcfuzz.h>
        int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
            lpc_describe_opcode(0, "NOP"), LPC_TYPES(size, 0);
            if (LPC_FAULT("alloc")) LPC_ERROR();
            return 0;
        }
    """)
    options = ["--contestants=baseline", "--baseline", tmp_path / "old/bin", "--build-only"]
    result = bench(*options, targets=f'[new]\nsuite = "bugs"\nsources = ["{tmp_path}/new.c"]\n')
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "bugs/new/baseline").exists()


def test_step_suite_subtracts_the_bare_loop(bench):
    result = bench("step")
    assert result.returncode == 0, result.stderr
    assert "ns added" in result.stdout


def test_a_missing_fuzzer_is_skipped_and_the_rest_run(bench, tmp_path):
    result = bench("bugs", "--bin", tmp_path / "nowhere", targets=shallow_bug())
    assert result.returncode == 0, result.stderr
    assert "lpcfuzz: skipped: " in result.stdout

    raw = json.loads((tmp_path / "bugs.json").read_text())
    assert list(raw["skipped"]) == ["lpcfuzz"]
    assert [trial["contestant"] for trial in raw["trials"]] == ["libFuzzer"]


@pytest.mark.parametrize(
    ("arguments", "targets", "message"),
    [
        (["sped"], None, "no suite 'sped'; choose from: ablation, "),
        (["deep", "--only=maize"], None, "no target 'maize'; choose from: maze,"),
        (["--contestants=afl"], None, "no contestant 'afl'; choose from: lpcfuzz,"),
        (["--trials=0"], None, "must be at least 1"),
        (["--seconds=nan"], None, "must be a number above"),
        (["mechanisms", "--suites=dep"], None, "no suite 'dep'; choose from: deep,"),
        (["mechanisms", "--contestants=libFuzzer"], None, "race libFuzzer in a suite"),
        (["deep", "--baseline=absent"], None, "--baseline needs the bin folder"),
        (["--targets=absent.toml"], None, "absent.toml"),
        (["bugs"], "[unclosed\n", "line 1"),
        (["bugs"], shallow_bug() + '\nsanitiser = "address"', "did you mean 'sanitizer'"),
        (["bugs"], shallow_bug(flags='"-O0"'), "must be lists"),
        (["bugs"], shallow_bug() + '\ntuned = "false"', "must be true or false"),
        (["bugs"], shallow_bug(flags='["-fmistyped"]'), "unknown argument: '-fmistyped'"),
    ],
    ids=[
        *("suite", "target", "contestant", "count", "seconds", "part", "peer", "baseline"),
        *("file", "syntax", "key", "type", "boolean", "compile"),
    ],
)
def test_wrong_use_names_its_cause(bench, arguments, targets, message):
    result = bench(*arguments, targets=targets)
    assert result.returncode == 2
    assert message in result.stderr
    assert "Traceback" not in result.stderr
