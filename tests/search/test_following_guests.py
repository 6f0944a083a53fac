"""What the search does for the guests of real interpreters, each shown on a tiny one."""

from itertools import count

import pytest

NO_COMPARE = ("--feedback", "edges,pc,height,ops,values,progress")


@pytest.fixture
def explore(build, fuzz, tmp_path):
    campaigns = count()

    def explore(guest, runs, *options, seeds=(), seed=1):
        (tmp_path / "seeds").mkdir(exist_ok=True)
        for number, content in enumerate(seeds):
            (tmp_path / "seeds" / str(number)).write_bytes(content)
        arguments = ("--runs", runs, "--stop-on-finding", "--seeds", "seeds", *options, "--", guest)
        campaign = fuzz(build("guests.c"), *arguments, out=f"out-{next(campaigns)}", seed=seed)
        assert campaign.status in (0, 1), campaign.stderr
        return campaign

    return explore


@pytest.fixture
def solves(explore, usually):
    return lambda *arguments, **options: usually(
        lambda seed: explore(*arguments, **options, seed=seed).findings
    )


@pytest.fixture
def misses(explore, usually):
    return lambda *arguments, **options: usually(
        lambda seed: not explore(*arguments, **options, seed=seed).findings
    )


def test_keywords_that_take_the_same_steps_are_told_apart(solves, misses):
    assert solves("keywords", 400_000)
    assert misses("keywords", 400_000, *NO_COMPARE)


def test_a_counted_string_grows_with_its_record(solves, misses):
    seeds = [b"\x06\x04abcd!"]
    assert solves("counted", 20_000, seeds=seeds)
    assert misses("counted", 20_000, "--without", "solve", seeds=seeds)


def test_a_counted_string_shrinks_though_its_start_already_matches(solves):
    assert solves("shortened", 20_000, seeds=[b"\x08\x06abcdef!!!"])


def test_records_of_several_entries_are_joined(solves, misses):
    lines = [b"open the vault", b"count its gold", b"close the door"]
    seeds = [b"ledger\n" + line for line in lines]
    # The target's strings hold the lines, and the text mutator too takes them from other entries.
    assert solves("records", 50_000, "--without", "strings,text", seeds=seeds)
    assert misses("records", 50_000, "--without", "strings,text,splice", seeds=seeds)


def test_the_fields_that_a_guest_looks_for_are_added(solves, misses):
    assert solves("settings", 10_000)
    assert misses("settings", 10_000, "--without", "fields")


def test_a_parsed_number_is_replaced(solves):
    assert solves("decimal", 5000, seeds=[b"hold\n", b"hold\n47110000"])


def test_a_comparison_that_a_heavy_host_does_not_report_is_solved_too(solves):
    assert solves("half_reported", 200_000)


def test_pcs_stop_counting_when_the_input_is_the_program(explore):
    campaign = explore("program", 100_000)
    assert campaign.stats["input"] == "program"
    assert campaign.stats["features"]["pc"] < 400 < 1000 < campaign.stats["reached"]["guest_pcs"]
    assert "noisy" not in campaign.stderr


def test_the_user_can_overrule_the_guess_either_way(explore):
    as_data = explore("program", 100_000, "--input", "data").stats
    assert as_data["input"] == "data"
    assert as_data["features"]["pc"] > 1000
    assert explore("machine", 20_000).stats["input"] == "data"
    assert explore("machine", 20_000, "--input", "program").stats["input"] == "program"


def test_a_machine_that_passes_its_event_as_the_opcode_is_no_program(solves, misses):
    assert solves("machine", 400_000)
    assert misses("machine", 400_000, "--feedback", "edges,ops,compare")
