"""A target that has too much of something keeps its feedback, or is told which limit it met."""

import os
import re
import subprocess

import pytest

PATIENT = ("--timeout", 60, "--max-rss", 512)


@pytest.fixture(scope="module")
def target(build):
    return build("excess.c", "-pthread")


def exceeded(campaign):
    return re.findall(r"exceeds the limit of (\d+ \w+)", "\n".join(campaign.stats["warnings"]))


def test_a_guest_of_a_million_instructions_keeps_its_feedback(target, fuzz, tmp_path):
    seeds = tmp_path / "seeds"
    seeds.mkdir()
    for text in ("a", "b", "c", "aa", "bb", "cc"):
        (seeds / text).write_text(text)
    campaign = fuzz(target, "--seeds", seeds, "--runs", 0, *PATIENT, "--", "large")
    assert sorted(path.read_text() for path in campaign.corpus) == ["a", "b", "c"]
    assert campaign.stats["reached"]["guest_pcs"] == 1_000_003
    assert not campaign.stats["warnings"]


def test_endless_units_take_bounded_memory_and_are_named(target, tools, tmp_path):
    # The throttle would only put the limit off.
    options = ("--without", "throttle", "--runs", 32, "--seed", 1, "--out", tmp_path / "out")
    command = [tools / "lpcfuzz", "run", target, *map(str, options + PATIENT), "--", "units"]
    with (tmp_path / "log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert re.search(
        r"excess\.c:\d+: LPC_STEP has reached the limit of 96 MiB", (tmp_path / "log").read_text()
    )
    assert usage.ru_maxrss < 200 * 1024


def test_each_full_part_of_the_map_is_named(target, fuzz):
    campaign = fuzz(target, "--feedback", "values", "--runs", 0, *PATIENT, "--", "all", 2100)
    assert sorted(exceeded(campaign)) == [
        "1024 guest",
        "1024 opcodes",
        "1250000 distinct",
        "2048 instrumented",
        "262144 instructions",
        "4096 annotation",
        "4194304 bytes",
        "65535 bytes",
        "65536 bytes",
    ]


def test_hundreds_of_modules_give_edges(target, fuzz):
    campaign = fuzz(target, "--runs", 500, *PATIENT, "--", "modules", 300)
    assert len({path.read_bytes()[0] % 8 for path in campaign.corpus}) == 8
    assert exceeded(campaign) == ["262144 edges"]


def test_a_harness_cannot_warn_without_end(target, fuzz):
    campaign = fuzz(target, "--runs", 1000, *PATIENT, "--", "warnings")
    assert exceeded(campaign) == ["100 different"]
    assert len(campaign.stats["warnings"]) == 101


def test_a_background_thread_is_named_and_keeps_no_inputs(target, fuzz):
    campaign = fuzz(target, "--runs", 100_000, *PATIENT, "--", "collector")
    assert re.search(r"background thread runs .*sweep_heap", campaign.stderr)
    assert len(campaign.corpus) <= 1


@pytest.mark.parametrize("scene", ["helper", "both"])
def test_a_thread_that_works_for_the_input_keeps_its_coverage(target, fuzz, scene):
    campaign = fuzz(target, "--runs", 50_000, "--stop-on-finding", *PATIENT, "--", scene)
    assert campaign.findings[0]["input"] == b"job!"
    assert ("background thread" in campaign.stderr) == (scene == "both")
    assert "answer_requests" not in " ".join(campaign.stats["warnings"])
