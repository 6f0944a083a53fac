"""lpcfuzz check says where a run's time goes. The shares have wide margins, for a busy machine."""

import json
import os
import subprocess

import pytest


@pytest.fixture
def check(build, fuzz, lpcfuzz):
    """Checks a campaign whose figures are made up, so that the machine's speed does not count."""
    campaign = fuzz(build("plain.c"), "--runs", 0)
    (campaign.folder / "corpus" / "entry").write_text("G")

    def check(target, cost, *arguments, speed=1000, runs=1000):
        stats = campaign.stats | {"seconds": runs / speed, "executions": runs}
        (campaign.folder / "stats.json").write_text(json.dumps(stats))
        # Inputs of one byte leave few distinct probes, which keeps the check short.
        options = ("--out", campaign.folder, "--max-len", 1, "--max-rss", 512, *arguments)
        return lpcfuzz("check", target, *options, env=os.environ | {"COST": cost}).stdout

    return check


def diagnosis(report, kind):
    [found] = [each for each in report["problems"] + report["notes"] if each["kind"] == kind]
    return found


def test_start_up_is_named_though_the_harness_skips_the_empty_input(build, check):
    report = json.loads(check(build("costly.c"), "set-up", "--json"))
    time = report["time"]
    assert (time["start_up"]["input"], time["start_up"]["dominates"]) == ("\n", True)
    assert time["functions"][0]["name"] == "build_tables"
    assert time["functions"][0]["share"] > 0.5
    calls = [(call["depth"], call["name"]) for call in time["calls"]]
    assert calls[:3] == [(0, "LLVMFuzzerTestOneInput"), (1, "set_up"), (2, "build_tables")]
    assert "set_up" in diagnosis(report, "start-up")["text"]
    assert "<lpcfuzz/heap.h>" in diagnosis(report, "start-up")["advice"]


def test_library_time_has_its_caller_in_a_target_with_a_thread_and_sigprof(build, check):
    report = json.loads(check(build("costly.c"), "input", "--json"))
    hottest = report["time"]["functions"][0]
    assert (hottest["origin"], hottest["caller"]) == ("libc.so.6", "clear_block")
    assert not report["time"]["start_up"]["dominates"]
    assert report["time"]["waiting"]["share"] < 0.5


def test_a_sleep_is_the_cause_of_slowness_and_is_not_interrupted(build, check):
    report = json.loads(check(build("costly.c"), "sleep", "--json", speed=499, runs=499))
    assert "waiting in a sleep" in diagnosis(report, "slow")["text"]
    assert report["time"]["waiting"]["for"] == "sleep"


def test_a_stripped_program_in_the_sandbox_has_offsets_for_names(build, check, tmp_path):
    subprocess.run(["strip", build("costly.c", "-DWITH_MAIN"), "-o", tmp_path / "t"], check=True)
    text = check("./t", "", "--sandbox")
    assert "%  t+0x" in text
    assert "do not strip" in text
    assert "start-up dominates" in text
    assert "Write a harness" in text
