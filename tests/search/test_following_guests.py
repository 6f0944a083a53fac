"""What the search does for the guests of real interpreters, each shown on a tiny one."""

import pytest

NO_COMPARE = ("--feedback", "edges,pc,height,ops,values,progress")


@pytest.fixture
def explore(build, fuzz, tmp_path):
    def explore(guest, runs, *options, seeds=(), out="out"):
        (tmp_path / "seeds").mkdir(exist_ok=True)
        for number, seed in enumerate(seeds):
            (tmp_path / "seeds" / str(number)).write_bytes(seed)
        limits = ("--runs", runs, "--stop-on-finding", "--seeds", "seeds")
        campaign = fuzz(build("guests.c"), *limits, *options, "--", guest, out=out)
        assert campaign.status in (0, 1), campaign.stderr
        return campaign

    return explore


def test_keywords_that_take_the_same_steps_are_told_apart(explore):
    assert explore("keywords", 400_000).findings
    assert not explore("keywords", 400_000, *NO_COMPARE, out="without").findings


def test_a_counted_string_grows_with_its_record(explore):
    seeds = [b"\x06\x04abcd!"]
    assert explore("counted", 20_000, seeds=seeds).findings
    assert not explore("counted", 20_000, "--without", "solve", seeds=seeds, out="without").findings


def test_a_counted_string_shrinks_though_its_start_already_matches(explore):
    assert explore("shortened", 20_000, seeds=[b"\x08\x06abcdef!!!"]).findings


def test_records_of_several_entries_are_joined(explore):
    lines = [b"open the vault", b"count its gold", b"close the door"]
    seeds = [b"ledger\n" + line for line in lines]

    def is_solved(without):
        return explore("records", 50_000, "--without", without, seeds=seeds, out=without).findings

    # The target's strings hold the lines, and the text mutator too takes them from other entries.
    assert is_solved("strings,text")
    assert not is_solved("strings,text,splice")


@pytest.mark.parametrize("seed", range(3))
def test_a_parsed_number_is_replaced_in_its_closest_miss(explore, seed):
    assert explore("decimal", 5000, "--seed", seed, seeds=[b"hold\n", b"hold\n47110000"]).findings


def test_pcs_stop_counting_when_the_input_is_the_program(explore):
    campaign = explore("program", 100_000)
    assert campaign.stats["features"]["pc"] < 400 < 1000 < campaign.stats["reached"]["guest_pcs"]
    assert "noisy" not in campaign.stderr


def test_a_machine_that_passes_its_event_as_the_opcode_is_no_program(explore):
    assert explore("machine", 400_000).findings
    assert not explore(
        "machine", 400_000, "--feedback", "edges,ops,compare", out="without"
    ).findings
