"""libFuzzer's harness functions, beyond LLVMFuzzerTestOneInput."""

import os

import pytest


def test_a_failing_initialize_is_explained_and_is_no_finding(play):
    campaign = play("unruly.c", "unknown")
    assert (campaign.status, campaign.findings) == (2, [])
    assert "no scene is named unknown" in campaign.stderr
    assert "exited with status 3 before its first input" in campaign.stderr


@pytest.mark.parametrize("flags", [(), ("-fsanitize=memory",)])
def test_every_input_comes_from_the_targets_mutators(build, fuzz, usually, flags):
    def succeeds(seed):
        campaign = fuzz(build("own_mutator.c", *flags), "--runs", 20_000, out=f"o{seed}", seed=seed)
        summaries = {finding["summary"][:7] for finding in campaign.findings}
        assert summaries <= {"SIGABRT"}
        assert any(entry.read_bytes().startswith(b"\xde\x17\xa9\x42") for entry in campaign.corpus)
        return summaries

    assert usually(succeeds)


def test_a_crash_in_the_mutator_is_not_blamed_on_an_input(build, fuzz):
    environment = os.environ | {"BREAK_THE_MUTATOR": "1"}
    campaign = fuzz(build("own_mutator.c"), "--runs", 20_000, env=environment)
    assert campaign.status == 2
    assert "died of SIGABRT in its custom mutator" in campaign.stderr


def test_extra_counters_count_except_in_a_refused_input(build, fuzz):
    campaign = fuzz(build("extra_counters.c"), "--runs", 100_000)
    firsts = {entry.read_bytes()[:1] for entry in campaign.corpus} - {b""}
    assert sum(first < b"\x80" for first in firsts) == 128
    assert sum(first >= b"\x80" for first in firsts) <= 1
    assert campaign.stats["rejected"] > 0


def test_an_exception_behind_a_data_provider_is_found(build, fuzz):
    (finding,) = fuzz(build("provider.cc"), "--runs", 200_000, "--stop-on-finding").findings
    assert finding["input"] == b"open\x78\x56\x34\x12"
    assert "LLVMFuzzerTestOneInput at provider.cc:" in finding["summary"]
    assert "it opened" in finding["report"]
