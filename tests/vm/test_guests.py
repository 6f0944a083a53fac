"""The installed guest programs."""

import math

import pytest


def call(lpcvm, contract, argument, storage):
    stores = [f"--store={key}={value}" for key, value in storage.items()]
    result = lpcvm.run(contract, "--arg", argument, *stores)
    after = {int(key): int(value) for key, value in result["storage"].items()}
    return result["status"], [int(word) for word in result["stack"]], after


def test_vending_machine(lpcvm, seeds):
    machine = seeds / "contracts/vending_machine.asm"
    stocked = {0: 3, 1: 25, 2: 100}
    assert call(lpcvm, machine, 30, stocked) == ("ok", [5], {0: 2, 1: 25, 2: 125})
    assert call(lpcvm, machine, 25, {0: 1, 1: 25}) == ("ok", [0], {1: 25, 2: 25})
    assert call(lpcvm, machine, 24, stocked) == ("reverted", [24], stocked)
    assert call(lpcvm, machine, 30, {1: 25}) == ("reverted", [30], {1: 25})


@pytest.mark.parametrize("form", ["checked", "unchecked"])
def test_batch_transfer(lpcvm, seeds, form):
    contract = seeds / f"contracts/batch_transfer_{form}.asm"
    assert call(lpcvm, contract, 10, {1: 100, 3: 1}) == ("ok", [], {1: 80, 2: 10, 3: 11})
    assert call(lpcvm, contract, 50, {1: 100}) == ("ok", [], {2: 50, 3: 50})
    for refused in (0, 51):
        assert call(lpcvm, contract, refused, {1: 100})[::2] == ("reverted", {1: 100})


def test_only_the_unchecked_transfer_mints(lpcvm, seeds):
    huge = 2**255
    unchecked = call(lpcvm, seeds / "contracts/batch_transfer_unchecked.asm", huge, {1: 100})
    assert unchecked == ("ok", [], {1: 100, 2: huge, 3: huge})
    checked = call(lpcvm, seeds / "contracts/batch_transfer_checked.asm", huge, {1: 100})
    assert checked[::2] == ("reverted", {1: 100})


@pytest.mark.parametrize(
    ("name", "depth"),
    [("vending_machine", 3), ("batch_transfer_unchecked", 4), ("batch_transfer_checked", 4)],
)
def test_a_run_reaches_the_proved_depth(lpcvm, seeds, name, depth):
    contract = seeds / f"bytecode/{name}.lvm"
    assert lpcvm.verify(contract, args=1) == depth
    done = lpcvm("run", contract, "--arg=2", "--store=0=1", "--store=1=2", "--trace", "--json")
    stacks = [line.split("[")[1].split("]")[0] for line in done.stderr.splitlines() if "[" in line]
    assert max(len(stack.split()) for stack in stacks) == depth


def withdrawal(amount):
    def checksum(data):
        return sum(byte * 31**i for i, byte in enumerate(reversed(data))) % 256

    data = bytearray(b"VAULT1Ukeeper;P4071T%cT%cT%cK" % (62, 57, 66))
    for key in (0x5A, 0xC3, 0x17, 0x9E):
        data.append(checksum(data) ^ key)
    data += b"W%c" % amount
    return bytes([*data, checksum(data)])


def open_vault(lpcvm, seeds, data):
    (lpcvm.folder / "input").write_bytes(data)
    return lpcvm.run(seeds / "demo/vault.asm", "--input", "input")


def test_vault_pays_out(lpcvm, seeds):
    assert open_vault(lpcvm, seeds, withdrawal(150) + b"Q")["storage"] == {"0": "150"}
    assert open_vault(lpcvm, seeds, withdrawal(250) + b"Q")["status"] == "reverted"


def test_every_byte_guards_the_vaults_bug(lpcvm, seeds):
    attack = withdrawal(200)
    assert len(attack) >= 30
    assert open_vault(lpcvm, seeds, attack)["status"] == "assertion-failed"
    for i, byte in enumerate(attack):
        near_miss = attack[:i] + bytes([byte ^ 1]) + attack[i + 1 :]
        assert open_vault(lpcvm, seeds, near_miss)["status"] != "assertion-failed"


@pytest.mark.parametrize(
    ("name", "argument", "result"),
    [
        ("loops/fibonacci", 0, 0),
        ("loops/fibonacci", 90, 2880067194370816120),
        ("loops/count_primes", 100, 25),
        ("calls/lcm", 84, math.lcm(84, 360)),
        ("calls/power", 1000, pow(3, 1000, 2**127 - 1)),
    ],
)
def test_loops_and_calls(lpcvm, seeds, name, argument, result):
    assert call(lpcvm, seeds / f"{name}.asm", argument, {})[:2] == ("ok", [result])


@pytest.mark.parametrize(
    ("form", "huge"), [("checked", "reverted"), ("unchecked", "assertion-failed")]
)
def test_the_audit_objects_only_to_minting(lpcvm, seeds, form, huge):
    contract = seeds / f"audited/audited_transfer_{form}.asm"
    assert call(lpcvm, contract, 50, {1: 100}) == ("ok", [], {2: 50, 3: 50})
    assert call(lpcvm, contract, 2**255, {1: 100})[0] == huge


def records(*items):
    data = b"RECS" + b"".join(items) + b"E"
    return data + sum(data).to_bytes(4)


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("decimal", b"4071", {"status": "ok", "stack": ["4071"]}),
        ("decimal", b"40/1", {"status": "reverted"}),
        ("decimal", b"%d" % 2**64, {"status": "assertion-failed"}),
        ("records", records(b"S\2\1\0", b"D\0\6"), {"status": "ok", "storage": {"0": "250"}}),
        ("records", records()[:-1], {"status": "reverted"}),
        ("records", records(b"D\0\1"), {"status": "assertion-failed"}),
        ("records", records() + b"!", {"status": "assertion-failed"}),
    ],
)
def test_parsers(lpcvm, seeds, name, data, expected):
    (lpcvm.folder / "input").write_bytes(data)
    result = lpcvm.run(seeds / f"parsers/{name}.asm", "--input", "input")
    assert {key: result[key] for key in expected} == expected
