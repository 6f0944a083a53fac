"""Writes guests that reach a failing ASSERT only through 30 guards of one kind.

Each kind is a generator of (assembly, bytes): a guard that leaves 1 or 0, and the next part of a
test case that passes it. Every guard is written out, so each has a pc of its own.
"""

import random
from dataclasses import dataclass
from itertools import count, islice

GUARDS = 30

# Memory: 0 cursor, 1 checksum of the bytes read.
LIBRARY = """
.func next 0 1 / PUSH 0 / MLOAD / DUP / PUSH 1 / ADD / PUSH 0 / MSTORE / INBYTE / RET
.func field 1 1 / PUSH 0
again: / OVER / JZ done / PUSH 8 / SHL / CALL next / OR / SWAP / PUSH 1 / SUB / SWAP / JMP again
done: / SWAP / DROP / RET
.func fold 0 0 / PUSH 1 / MLOAD / PUSH 31 / MUL / CALL next / ADD
PUSH 0xffff / AND / PUSH 1 / MSTORE / RET
.func masked 1 1 / CALL next / XOR / RET
.func matches 2 1 / CALL masked / EQ / RET
"""


def single_bytes(rng):
    for index in count():
        byte = rng.randbytes(1)
        yield f"PUSH {index} / INBYTE / PUSH 0x{byte.hex()} / EQ", byte


def fields(rng):
    """Big-endian, of 2, 4 or 8 bytes."""
    while True:
        field = rng.randbytes(rng.choice([2, 4, 8]))
        yield f"PUSH {len(field)} / CALL field / PUSH 0x{field.hex()} / EQ", field


def input_words(rng):
    while True:
        word = rng.randbytes(32)
        yield f"PUSH 32 / CALL field / PUSH 0x{word.hex()} / EQ", word


def argument_words(rng):
    while True:
        word = rng.randbytes(32)
        yield f"PUSH 0x{word.hex()} / EQ", word


def checksum(rng):
    """Each byte must bring a running checksum to the next of a series of values."""
    total = 0
    while True:
        byte = rng.randbytes(1)
        total = (31 * total + byte[0]) & 0xFFFF
        yield f"CALL fold / PUSH 1 / MLOAD / PUSH {total} / EQ", byte


def checksum_fields(rng):
    """Each byte is followed by the running checksum, as a 2-byte field."""
    total = 0
    while True:
        byte = rng.randbytes(1)
        total = (31 * total + byte[0]) & 0xFFFF
        guard = "CALL fold / PUSH 2 / CALL field / PUSH 1 / MLOAD / EQ"
        # A checksum of 0 is refused, or an input of zeros would pass every guard.
        yield f"{guard} / PUSH 0 / PUSH 1 / MLOAD / LT / AND", byte + total.to_bytes(2)


def calls(rng):
    """All guards share one EQ, two calls down, and the byte is masked before it gets there."""
    while True:
        byte, mask = rng.randbytes(2)
        yield f"PUSH {byte ^ mask} / PUSH {mask} / CALL matches", bytes([byte])


def mixed(rng):
    kinds = [fields(rng), checksum(rng), calls(rng), input_words(rng)]
    while True:
        yield from map(next, kinds)


KINDS = {
    kind.__name__: kind
    for kind in (
        single_bytes,
        fields,
        input_words,
        argument_words,
        checksum,
        checksum_fields,
        calls,
        mixed,
    )
}


@dataclass
class Guest:
    assembly: str
    argument_count: int
    solution: bytes


def guarded_guest(kind: str) -> Guest:
    guards, parts = zip(*islice(KINDS[kind](random.Random(kind)), GUARDS), strict=True)
    # Each guard has a REVERT of its own, since those over arguments fail at different heights.
    steps = [
        f"{guard} / JZ refuse{i} / JMP passed{i} / refuse{i}: / REVERT / passed{i}:"
        for i, guard in enumerate(guards)
    ]
    assembly = "\n".join([*steps, "PUSH 0 / ASSERT", LIBRARY]).replace(" / ", "\n")
    if kind == "argument_words":
        return Guest(assembly, GUARDS, b"".join(reversed(parts)))
    return Guest(assembly, 0, b"".join(parts))
