"""What each annotation does to a campaign. The cases are in targets/cases.c."""

import os
import re
from pathlib import Path

import pytest

GUEST_DOMAINS = ["pc", "height", "ops", "values", "progress"]


def kept(campaign):
    return {path.read_bytes()[0] for path in campaign.corpus if path.stat().st_size}


def guest_features(campaign):
    features = campaign.stats["features"]
    return {domain: features[domain] for domain in GUEST_DOMAINS if features[domain]}


@pytest.mark.parametrize(
    ("case", "domain", "count"),
    [
        ("pc", "pc", 16),
        ("unit", "pc", 16),
        ("previous_pc", "pc", 1 + 4 + 16),
        ("opcode", "ops", 16),
        ("height", "height", 16 + 1),  # and the greatest
        ("set_count", "values", 2),
        ("mute", "values", 4),
        ("IJON_SET", "values", 8),
        ("IJON_BITS", "values", 9),
        ("ijon_set", "values", 8),
        ("ijon_map_set", "values", 8),
        ("disable", "values", 8),
        ("shared_slot", "progress", 1),
    ],
)
def test_features_land_in_their_domain(run_case, case, domain, count):
    assert run_case(case).stats["features"][domain] == count


@pytest.mark.parametrize(
    ("case", "count"), [("IJON_CMP", 9), ("IJON_BITS", 9), ("IJON_STRDIST", 2)]
)
def test_in_afls_meaning_each_distance_is_a_value(build, fuzz, case, count):
    other = Path(__file__).parent / "targets/other_unit.c"
    target, environment = build("cases.c", other, "-DLPC_IJON_AFL"), os.environ | {"CASE": case}
    campaign = fuzz(target, "--runs", 20_000, "--max-len", 1, "--max-rss", 512, env=environment)
    assert guest_features(campaign) == {"values": count}


def test_set_keeps_every_value_of_a_byte(run_case):
    assert len(kept(run_case("set", runs=100_000))) == 256
    assert len(kept(run_case("set", "--feedback", "edges", out="edges"))) == 1


@pytest.mark.parametrize("case", ["inc_count", "IJON_INC", "ijon_inc", "ijon_map_inc"])
def test_inc_also_counts(run_case, case):
    assert {value % 2 for value in kept(run_case(case))} == {0, 1}


def test_set_does_not_count(run_case):
    assert len(kept(run_case("set_count"))) == 1


@pytest.mark.parametrize(
    ("case", "best"),
    [
        ("max", [127]),
        ("min", [128]),
        ("max_at", [254, 255]),
        ("min_at", [0, 1]),
        ("IJON_MAX", [255 - ord("a"), 255 - ord("b")]),
        ("pointer", [255 - ord("a")]),
        ("IJON_MIN", b"a"),
        ("IJON_MAX_AT", [255 - ord("a")]),
        ("IJON_MIN_AT", b"a"),
        ("IJON_STACK_MAX", [255 - ord("a"), 255 - ord("b")]),
        ("IJON_STACK_MIN", b"ab"),
        ("IJON_DIST", b"a"),
        ("IJON_CMP", b"a"),
        ("IJON_STRDIST", b"a"),
        ("ijon_max", [254, 255]),
        ("ijon_min", [0, 1]),
    ],
)
def test_each_slot_keeps_its_best_input(run_case, case, best):
    campaign = run_case(case)
    assert guest_features(campaign) == {"progress": len(best)}
    assert kept(campaign) >= set(best)


@pytest.mark.parametrize("case", ["until", "until_at"])
def test_nothing_betters_the_limit(run_case, case):
    assert sum(value >= 9 for value in kept(run_case(case))) == 1


def test_annotations_count_anew_in_each_state(run_case):
    assert {value % 16 for value in kept(run_case("state"))} >= set(range(16)) - {0, 4, 8, 12}


def test_a_context_has_a_state_of_its_own(run_case):
    assert {value // 4 % 4 for value in kept(run_case("IJON_CTX"))} == set(range(4))


def test_ijon_changes_the_state_and_each_run_starts_without_one(run_case):
    assert run_case("states", runs=200).status == 0


def test_a_spent_budget_is_no_finding(run_case):
    assert run_case("budget", "--max-steps", 100, runs=200).status == 0
    assert run_case("budget", "--max-steps", 101, "--stop-on-finding", out="101").status == 1


def test_a_finding_is_keyed_by_unit_and_pc(run_case):
    findings = run_case("finding", runs=2000).findings
    assert sorted(finding["input"][0] % 4 for finding in findings) == [0, 1, 2, 3]
    assert {(f["kind"], f["summary"]) for f in findings} == {("guest", "the guest gave up")}


def test_a_rejected_input_earns_no_guest_coverage(run_case):
    campaign = run_case("reject")
    assert campaign.stats["rejected"] > 0
    assert guest_features(campaign) == {}


def test_an_error_is_counted_and_keeps_its_guest_coverage(run_case):
    campaign = run_case("error")
    assert (campaign.status, campaign.stats["rejected"]) == (0, 0)
    assert campaign.stats["errors"] > 10_000
    assert guest_features(campaign) == {"values": 4}


@pytest.mark.parametrize(("feedback", "found"), [("all", 1), ("edges", 0)])
def test_annotated_comparisons_are_solved(build, fuzz, feedback, found):
    options = ["--runs", 100_000, "--stop-on-finding", "--feedback", feedback]
    assert fuzz(build("hidden_comparison.c"), *options).status == found


def test_a_stack_hashes_alike_in_every_process(build, lpcfuzz, tmp_path):
    target = build("cases.c", Path(__file__).parent / "targets/other_unit.c")
    (tmp_path / "input").write_text("x")
    environment = os.environ | {"CASE": "hashstack"}
    replays = [lpcfuzz("replay", target, "input", env=environment) for _ in range(2)]
    first, second = (re.findall(r"stack (\d+)", r.stdout + r.stderr) for r in replays)
    assert first == second
    assert len(set(first)) == 2
