"""The main job: build, fuzz, find, replay, compare."""

import hashlib
import json
import shlex
import subprocess

import pytest


def test_a_crash_is_found_saved_and_replayed(build, fuzz, lpcfuzz, tmp_path):
    target = build("magic.c")
    campaign = fuzz(target, "--runs", 200_000, "--stop-on-finding")
    (finding,) = campaign.findings
    assert (campaign.status, finding["kind"], finding["input"]) == (1, "crash", b"FUZZ")
    assert "SIGABRT in LLVMFuzzerTestOneInput at magic.c:10" in campaign.stdout

    replay = lpcfuzz("replay", target, finding["folder"] / "input")
    assert replay.returncode == 1
    assert finding["id"] in replay.stdout
    assert lpcfuzz("replay", target, campaign.folder / "corpus").returncode == 0
    assert subprocess.run([target, finding["folder"] / "input"], check=False).returncode == 77


def test_the_campaign_goes_on_after_a_timeout_and_a_crash(build, fuzz):
    campaign = fuzz(build("hang_and_crash.c"), "--runs", 3000, "--timeout", 0.3)
    found = {finding["kind"]: finding["input"] for finding in campaign.findings}
    assert found == {"timeout": b"H", "crash": b"crash"}
    assert campaign.stats["executions"] == 3000


def test_the_folder_holds_a_plain_corpus_and_its_figures(build, fuzz, lpcfuzz):
    campaign = fuzz(build("lock.c"), "--runs", 5000)
    stats = campaign.stats
    assert all(hashlib.sha1(f.read_bytes()).hexdigest() == f.name for f in campaign.corpus)
    assert (stats["format"], stats["executions"]) == (1, 5000)
    assert stats["corpus_size"] == len(campaign.corpus) > 3
    assert 0 < stats["rejected"] < 5000
    assert stats["features"]["edges"] > 0 < stats["features"]["pc"]
    assert json.loads(lpcfuzz("status", campaign.folder, "--json").stdout) == stats


@pytest.mark.parametrize(("feedback", "opens"), [("all", True), ("edges", False), ("none", False)])
def test_only_the_logical_pc_opens_the_lock(build, fuzz, feedback, opens):
    campaign = fuzz(build("lock.c"), "--runs", 1_500_000, "--feedback", feedback)
    assert [f["summary"] for f in campaign.findings] == ["the lock is open"] * opens
    assert (campaign.stats["features"]["pc"] > 0) == opens
    assert (campaign.stats["features"]["edges"] > 0) == (feedback != "none")


def replay_command(output):
    return shlex.split(output.splitlines()[-1])


def test_compare_shows_both_sides_and_a_command_that_works(build, lpcfuzz):
    compare = lpcfuzz("compare", build("lock.c"), "--runs", 1_500_000, "--seed", 1, "--out", "a b")
    rows = {line[:26].strip(): line[26:].split() for line in compare.stdout.splitlines()}
    assert compare.returncode == 0
    assert rows["executions"] == ["1500000", "1500000"]
    assert rows["findings"] == ["0", "1"]
    assert int(rows["guest pcs reached"][0]) < int(rows["guest pcs reached"][1]) == 25
    assert subprocess.run(replay_command(compare.stdout), check=False).returncode == 1


def test_the_demo_finds_the_assertion(lpcfuzz):
    demo = lpcfuzz("demo", "--runs", 1_000_000, "--seed", 1)
    assert demo.returncode == 0
    assert "Found with logical PC: ASSERT failed at " in demo.stdout
    replay = subprocess.run(
        replay_command(demo.stdout), capture_output=True, text=True, check=False
    )
    assert (replay.returncode, "vault.asm" in replay.stdout) == (1, True)


def test_the_verifier_filters_bytecode(tools, fuzz):
    harness = tools.parent / "libexec/lpcfuzz/lpcvm-bytecode"
    campaign = fuzz(harness, "--runs", 50_000)
    assert campaign.status == 0
    assert 0 < campaign.stats["rejected"] < 50_000
    assert campaign.stats["features"]["ops"] > 20


@pytest.mark.parametrize(("option", "kind"), [("auto", "data"), ("program", "program")])
def test_the_kind_of_input_is_saved_and_shown(build, fuzz, lpcfuzz, option, kind):
    campaign = fuzz(build("lock.c"), "--runs", 1000, "--input", option)
    (totals,) = campaign.folder.glob("writers/*/totals.json")
    assert campaign.stats["input"] == json.loads(totals.read_text())["input"] == kind
    assert f"Input: {kind}" in campaign.stdout
    assert f"Input: {kind}" in lpcfuzz("status", campaign.folder).stdout


def test_the_input_is_a_program_if_any_writer_says_so(build, fuzz, lpcfuzz):
    first = fuzz(build("lock.c"), "--runs", 100, "--writer", "a")
    totals = first.folder / "writers/a-1/totals.json"
    totals.write_text(json.dumps(json.loads(totals.read_text()) | {"input": "program"}))
    campaign = fuzz(build("lock.c"), "--runs", 100, "--writer", "b", "--input", "data")
    status = json.loads(lpcfuzz("status", campaign.folder, "--json").stdout)
    assert (status["writers"], status["input"]) == (2, "program")
    assert campaign.stats["input"] == "program"


def test_an_unknown_kind_of_input_is_refused(build, lpcfuzz):
    process = lpcfuzz("run", build("lock.c"), "--input", "code")
    assert process.returncode == 2
    assert "--input takes auto, data or program, not 'code'" in process.stderr
