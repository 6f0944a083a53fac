"""Each planted bug can be reached, so that a miss is the fuzzer's."""

import re
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from bench.target import load_suite, load_targets

BENCH = Path(__file__).parents[2] / "bench"
WALKS = Path(__file__).with_name("solutions")  # found by exhaustive search
TARGETS = [
    target
    for target in load_targets(BENCH / "targets.toml")
    if target.suite in ("deep", "noise", "dispatch")
]
MACHINES = {target.name: target for target in load_suite(BENCH / "targets.toml", "bytecode")}


def event_loop():
    hello, login, begin, open_, write, suspend, resume, rekey, ack, _, rollback = range(1, 12)
    handle = 7
    messages = [
        *([hello, 3], [login, *b"anonymous"], [begin], [open_, handle]),
        *([write, handle, chunk] for chunk in range(6)),
        *([suspend], [rekey, *bytes(16)], [ack], [rollback]),
        *([begin], [resume, handle], [write, handle, 6]),
    ]
    return b"".join(bytes([kind, len(body), *body]) for kind, *body in messages)


def record():
    rules = re.findall(r"\{(\d+), (0x\w+)\}", (BENCH / "targets/record.c").read_text())
    scramble = {pow(3, byte, 257) - 1: byte for byte in range(256)}
    fields = {int(offset): scramble[int(value, 16)] for offset, value in rules}
    assert len(fields) == 32
    return bytes(fields.get(offset, 0) for offset in range(96))


def register_vm():
    return (
        struct.pack("<4sHHI4B", b"\x7fFWI", 0x0203, 88, 0x96F3B83D, 0xA0, 5, 0, 0xFF)
        + struct.pack("<HHB2sBI", 0x1D50, 0x6089, 3, b"rv", 32, 48_000_000)
        + struct.pack("<BBHIII", 1, 5, 512, 0x08004000, 0x08020000, 0x08004001)
        + struct.pack("<BBHIHBB", 2, 6, 256, 0x20000000, 1024, 100, 100)
        + struct.pack("<4sHHIHHI2s", b'SIG"', 64, 0x6907, 0x10001, 0x5AA5, 0, 0xC001D00D, b"\r\n")
    )


def stack_vm():
    return (
        struct.pack(">4sI8sII", b"FORM", 100, b"AIFCFVER", 4, 0xA2805140)
        + struct.pack(">4sI3B3H4s", b"COMM", 22, 1, 2, 4, 16, 0x400E, 44100, b"sowt")
        + struct.pack(">4s7BHH", b"INST", 60, 0x40, 48, 72, 1, 127, 2, 0, 1000)
        + struct.pack(">4sHHBHH", b"SSND", 0, 0xFFFF, 12, 0, 0x1234 ^ 0xBEEF)
        + struct.pack(">BHB4s", 83, 0xFFF1, 0x80, b"END!")
    )


def tree_walker():
    return (
        bytes.fromhex("01005e0000fb 024200000001 8100 002a 0800")
        + bytes.fromhex("45 b8 0064 0000 4000 01 11 0000 0a000001 e00000fb")
        + struct.pack(">4H", 50000, 5353, 80, 0)
        + struct.pack(">6H", 1, 0x8003, 1, 2, 0, 0)
        + b"\4_ipp\4_tcp\5local\0"
        + struct.pack(">5HI", 12, 0x8001, 0xC00C, 12, 1, 86401)
    )


SOLUTIONS = {
    "decoder": lambda: (
        b"SETUP /track1 RTSP/1.0\r\nCSeq: 22\r\nSession: 4f;timeout=60\r\n"
        b"Transport: RTP/AVP;unicast;client_port=80-81;ssrc=beef\r\nBlocksize: 512\r\n\r\n"
    ),
    "event_loop": event_loop,
    "keywords": lambda: b"create temporary trigger if not exists instead of delete",
    "maze": (WALKS / "maze.txt").read_bytes,
    "noisy": lambda: b"noisebug",
    "record": record,
    "regex": lambda: (
        b'10.0.0.1 - root [09/Mar/2021:13:55 +0100] "POST /api/v2/a/b/upload?id=3f HTTP/1.1" '
        b'503 17 "http://www.example.org/"'
    ),
    "register_vm": register_vm,
    "scroller": (WALKS / "scroller.txt").read_bytes,
    "stack_vm": stack_vm,
    "tree_walker": tree_walker,
}


@pytest.fixture
def build(tools, tmp_path):
    """Builds with no fuzzer, under sanitizers: the planted bug must be the only way to fail."""

    def build(target):
        binary = tmp_path / target.name
        driver = Path(__file__).parent / "targets/run_stdin.c"
        flags = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
        flags += [f"-I{tools.parent / 'include'}", *target.compiler_arguments()]
        subprocess.run(["clang", *flags, driver, "-o", binary], check=True)
        return lambda data: subprocess.run([binary], input=data).returncode

    return build


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.name)
def test_the_bug_needs_the_whole_solution(build, target):
    status_of = build(target)
    solution = SOLUTIONS[Path(target.sources[0]).stem]()
    assert status_of(solution) == -signal.SIGABRT
    assert status_of(solution[:-1]) == 0
    assert status_of(b"") == 0


@pytest.mark.parametrize(("name", "status"), [("maze", 0), ("maze-blocking", -signal.SIGABRT)])
def test_only_blocking_walls_forgive_a_wrong_move(build, name, status):
    [target] = (target for target in TARGETS if target.name == name)
    assert build(target)(b"w" + SOLUTIONS["maze"]()) == status


def test_the_segmented_stack_fails_on_one_pair_at_one_height(build):
    status_of = build(MACHINES["segmented-stack"])
    one, dup, tuck, inc = 3, 8, 14, 30

    def fails(height, *opcodes):
        status = status_of(bytes([one] * height + list(opcodes)))
        assert status in (0, -signal.SIGABRT)
        return status != 0

    assert [height for height in range(50) if fails(height, tuck, inc)] == [24]
    assert [first for first in range(33) if fails(24, first, inc)] == [tuck]
    assert [second for second in range(33) if fails(24, tuck, second)] == [inc]
    assert not fails(24, tuck, dup, inc)


def test_the_register_windows_fail_on_one_opcode_in_one_window(build):
    status_of = build(MACHINES["register-windows"])
    call, mulw = 1, 16

    def fails(base, opcode):
        slides = [15] * (base // 15) + [base % 15]
        calls = b"".join(bytes([call, slide, 0, 0]) for slide in slides)
        status = status_of(calls + bytes([opcode, 0, 0, 0]))
        assert status in (0, -signal.SIGABRT)
        return status != 0

    assert [base for base in (0, 63, *range(110, 132)) if fails(base, mulw)] == [127]
    assert [opcode for opcode in range(29) if fails(127, opcode)] == [mulw]


def test_the_tagged_accumulator_fails_on_one_operation_between_two_keys(build):
    status_of = build(MACHINES["tagged-accumulator"])
    boolean, character, integer, to_fixed, to_set = range(2, 7)
    store, get, put, sub = 11, 13, 14, 16

    def fails(left=to_set, right=character, first=put, operation=sub, last=get):
        program = [right, 1, store, 0, left, 1, first, 1, operation, 0, last, 1]
        status = status_of(bytes(program))
        assert status in (0, -signal.SIGABRT)
        return status != 0

    others = [boolean, character, integer, to_fixed, to_set]
    assert [left for left in others if fails(left=left)] == [to_set]
    assert [right for right in others if fails(right=right)] == [character]
    assert [operation for operation in range(26) if fails(operation=operation)] == [sub]
    assert not fails(first=store)
    assert not fails(last=store)
