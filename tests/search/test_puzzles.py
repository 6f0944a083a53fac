"""Each mechanism has a puzzle that is usually solved within a budget with it, and not without."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"
DOMAINS = ["edges", "pc", "height", "ops", "values", "progress", "compare"]
SECRET = 0x1BADC0DE5EEDF00D


def no_domain(name):
    return ("--feedback", ",".join(domain for domain in DOMAINS if domain != name))


def without(names):
    return ("--without", names)


@dataclass
class Puzzle:
    name: str
    budget: int
    off: tuple
    always: tuple = ()  # keeps other mechanisms from standing in
    seeds: tuple = ()


HALVES = (
    SECRET.to_bytes(8, "little") + bytes(8),
    bytes(8) + (~SECRET % 2**64).to_bytes(8, "little"),
)

PUZZLES = [
    Puzzle("pc", 60_000, no_domain("pc")),
    Puzzle("height", 700_000, no_domain("height")),
    Puzzle("ops", 700_000, no_domain("ops")),
    Puzzle("op_height", 2_000_000, no_domain("height"), ("--input", "program")),
    Puzzle("types", 2_000_000, no_domain("ops"), ("--input", "program")),
    Puzzle("reentry", 2_000_000, no_domain("ops"), ("--input", "program")),
    Puzzle("values", 60_000, no_domain("values")),
    Puzzle("state", 80_000, no_domain("values")),
    Puzzle("progress", 30_000, no_domain("progress")),
    Puzzle("closest_miss", 600_000, no_domain("compare"), without("solve")),
    Puzzle("long_lock", 600_000, without("frontier")),
    Puzzle("crowded_lock", 225_000, without("yield"), without("frontier,solve")),
    Puzzle("loose_lock", 200_000, without("trim"), ("--max-len", 32)),
    Puzzle("far_lock", 1_000_000, without("aim"), without("solve"), seeds=(b"\xff" * 600,)),
    Puzzle("small_digits", 200_000, without("adapt"), without("solve")),
    Puzzle("little_endian", 1_000, without("solve")),
    Puzzle("big_endian", 1_000, without("solve"), without("probe")),
    Puzzle("off_by_one", 1_000, without("solve"), without("probe")),
    Puzzle("decimal", 1_000, without("solve")),
    Puzzle("length", 100, without("solve")),
    Puzzle("string", 1_000, without("solve"), without("tokens")),
    Puzzle("guest_string", 1_000, ("--feedback", "edges")),
    Puzzle("one_host_site", 40_000, ("--feedback", "edges")),
    Puzzle("line", 2_000, without("probe")),
    Puzzle("bit_linear", 2_000, without("probe")),
    Puzzle("out_of_order", 400_000, without("probe")),
    Puzzle("all_at_once", 10_000, without("chain")),
    Puzzle("sum_first", 2_000, without("repair")),
    Puzzle("sum_last", 2_000, without("repair")),
    Puzzle("sum_bytewise", 15_000, without("repair")),
    Puzzle("digest", 15_000, without("repair")),
    Puzzle("nested_sums", 2_000, without("repair")),
    Puzzle("residue", 50_000, without("repair")),
    Puzzle("guest_sum", 2_000, without("repair")),
    Puzzle("framed_name", 2_000, without("repair")),
    Puzzle("overheard", 2_000, without("tokens"), without("solve")),
    Puzzle("hashed_literal", 100_000, without("strings")),
    Puzzle("two_halves", 150_000, without("splice"), seeds=HALVES),
    Puzzle("rephrased", 60_000, without("text"), seeds=(b"join(pad(right, 2), cut(left, 10))\n",)),
]


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)
def test_a_puzzle_needs_its_mechanism(build, fuzz, usually, tmp_path, puzzle):
    (tmp_path / "seeds").mkdir()
    for number, seed in enumerate(puzzle.seeds):
        (tmp_path / "seeds" / str(number)).write_bytes(seed)

    def is_solved(out, seed, *options):
        limits = ("--runs", puzzle.budget, "--stop-on-finding", "--seeds", "seeds")
        options = (*limits, *puzzle.always, *options, "--", puzzle.name)
        campaign = fuzz(build("puzzles.c"), *options, out=f"{out}-{seed}", seed=seed)
        assert campaign.status in (0, 1), campaign.stderr
        return bool(campaign.findings)

    assert usually(lambda seed: is_solved("with", seed))
    assert usually(lambda seed: not is_solved("without", seed, *puzzle.off))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_loops_condition_needs_the_plugin(tools, fuzz, usually, tmp_path, level):
    # lpcfuzz-cc gives the plugin only to the very clang that it was built for.
    other_clang = tmp_path / "other-clang"
    other_clang.write_text(f'#!/bin/sh\nexec {os.environ.get("LPCFUZZ_CC", "clang")} "$@"\n')
    other_clang.chmod(0o755)
    for name, variables in ("with", {}), ("without", {"LPCFUZZ_CC": str(other_clang)}):
        command = [tools / "lpcfuzz-cc", level, TARGETS / "sync_word.c", "-o", tmp_path / name]
        subprocess.run(command, env=os.environ | variables, check=True)

    def is_solved(name, seed):
        limits = ("--runs", 10_000, "--stop-on-finding")
        campaign = fuzz(tmp_path / name, *limits, out=f"{name}-{seed}", seed=seed)
        assert campaign.status in (0, 1), campaign.stderr
        return bool(campaign.findings)

    assert usually(lambda seed: is_solved("with", seed))
    assert usually(lambda seed: not is_solved("without", seed))


def test_the_throttle_bounds_a_noisy_corpus(build, fuzz):
    options = ("--runs", 6000, "--", "noisy_lock")
    throttled = fuzz(build("puzzles.c"), *options, out="with")
    flooded = fuzz(build("puzzles.c"), *without("throttle"), *options, out="without")
    assert len(throttled.corpus) < 1500 < 3000 < len(flooded.corpus)


def test_trimming_lowers_the_length_of_a_last_record(build, fuzz, tmp_path):
    key = SECRET.to_bytes(8, "little")
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds/long").write_bytes(bytes([90]) + key + bytes(82))
    options = ("--runs", 20_000, "--seeds", "seeds", "--", "counted_record")
    campaign = fuzz(build("puzzles.c"), *options)
    assert bytes([9]) + key in [file.read_bytes()[:-1] for file in campaign.corpus]


def test_the_newest_entry_does_not_wait_for_those_that_it_superseded(tools, fuzz, usually):
    guest = tools.parent / "libexec/lpcfuzz/lpcvm-guest"
    vault = tools.parent / "share/lpcfuzz/seeds/demo/vault.asm"

    def is_past_the_pin(seed):
        campaign = fuzz(guest, "--runs", 35_000, "--", vault, out=f"out-{seed}", seed=seed)
        return any(b";P4071" in file.read_bytes() for file in campaign.corpus)

    assert usually(is_past_the_pin)
