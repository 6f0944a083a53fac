"""What `lpcvm fuzz` finds in guests, from no seed. Budgets are in executions."""

import pytest

from tests.vm.guarded import GUARDS, KINDS, guarded_guest

SUPPLY = ["--args", 1, "--store", "1=100"]
GAS = "--gas=100000"  # reading 30 words a byte at a time takes more than the default


def assert_lines(guest):
    lines = enumerate(guest.read_text().splitlines(), 1)
    return [number for number, line in lines if line.split()[:1] == ["ASSERT"]]


def assert_finds_every_assert(campaign, guest):
    assert campaign.status == 1, campaign.stderr
    expected = [f"ASSERT failed at {guest.name}:{line}" for line in assert_lines(guest)]
    assert sorted(finding["summary"] for finding in campaign.findings) == sorted(expected)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_unchecked_transfer_overflows(lpcvm, seeds, seed):
    guest = seeds / "audited/audited_transfer_unchecked.asm"
    campaign = lpcvm.fuzz(guest, *SUPPLY, "--runs", 100_000, "--stop-on-finding", seed=seed)
    assert_finds_every_assert(campaign, guest)
    value = int.from_bytes(campaign.findings[0]["input"][:32].ljust(32, b"\0"))
    assert value > 100 >= 2 * value % 2**256


def test_the_checked_transfer_holds(lpcvm, seeds):
    campaign = lpcvm.fuzz(seeds / "audited/audited_transfer_checked.asm", *SUPPLY, "--runs=100000")
    assert (campaign.status, campaign.findings) == (0, [])
    assert campaign.stats["executions"] >= 100_000


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("parsers/decimal", ["--runs", 50_000, "--stop-on-finding"]),
        ("parsers/records", ["--runs", 50_000]),
        ("demo/vault", ["--runs", 500_000, "--stop-on-finding"]),
    ],
)
def test_the_parsers_bugs_are_found(lpcvm, seeds, name, options):
    guest = seeds / f"{name}.asm"
    assert_finds_every_assert(lpcvm.fuzz(guest, *options), guest)


def status_of(lpcvm, guest, test_case):
    start = 32 * guest.argument_count
    arguments = [f"--arg=0x{test_case[at : at + 32].hex()}" for at in range(0, start, 32)]
    (lpcvm.folder / "input").write_bytes(test_case[start:])
    return lpcvm.run(guest.assembly, *arguments, "--input=input", GAS)["status"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_guards_admit_their_solution_and_not_a_near_miss(lpcvm, kind):
    guest = guarded_guest(kind)
    assert status_of(lpcvm, guest, guest.solution) == "assertion-failed"
    for at in range(0, len(guest.solution), len(guest.solution) // GUARDS):
        near_miss = bytearray(guest.solution)
        near_miss[at] ^= 1
        assert status_of(lpcvm, guest, near_miss) == "reverted"


@pytest.mark.parametrize("kind", KINDS)
def test_thirty_guards_are_solved(lpcvm, kind):
    guest = guarded_guest(kind)
    path = lpcvm.folder / lpcvm.file(guest.assembly)
    options = ["--args", guest.argument_count, GAS, "--runs", 1_500_000, "--stop-on-finding"]
    assert_finds_every_assert(lpcvm.fuzz(path, *options), path)


@pytest.mark.parametrize("operation", ["XOR", "SUB", "PUSH 3\nMUL\nSUB"], ids=["xor", "sub", "mul"])
def test_a_wide_value_that_is_tested_against_zero_is_solved(lpcvm, operation):
    key = 0x1BADC0DE5EEDF00D**4
    path = lpcvm.folder / lpcvm.file(f"PUSH {key}\nSWAP\n{operation}\nASSERT\n")
    options = ["--args", 1, "--runs", 100_000, "--stop-on-finding"]
    assert_finds_every_assert(lpcvm.fuzz(path, *options), path)
