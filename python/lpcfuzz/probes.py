"""Makes a copy of a function's code that reports its own steps. Only Python 3.11 needs this.

A trace function gets an event for every instruction, and keeps CPython from specializing any. The
copy tests the truth of a constant before each step instead. That constant is the step's probe.
"""

import dis
import inspect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

CODE_UNIT_SIZE = 2
LONGEST_LOCATION = 8  # in code units
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

_originals: dict[int, CodeType] = {}  # by the id of a copy; they live as long as the process


@dataclass
class _Instruction:
    opcode: int
    argument: int
    caches: int
    positions: dis.Positions | None
    target: int | None = None  # an offset in the original

    def encode(self) -> bytes:
        *high, low = self.argument.to_bytes(max(1, (self.argument.bit_length() + 7) // 8))
        prefix = [byte for each in high for byte in (dis.EXTENDED_ARG, each)]
        return bytes([*prefix, self.opcode, low]) + bytes(self.caches * CODE_UNIT_SIZE)


def original(code: CodeType) -> CodeType:
    """A frame may be running a copy of its function's code."""
    return _originals.get(id(code), code)


def _with_probes(
    code: CodeType, constants: dict[int, int]
) -> tuple[list[_Instruction], dict[int, int]]:
    """The new instructions, and for each old offset the index at which its part starts."""
    old = list(dis.get_instructions(code))
    ends = [each.offset for each in old[1:]] + [len(code.co_code)]
    new: list[_Instruction] = []
    indices = {}
    for each, end in zip(old, ends, strict=True):
        indices[each.offset] = len(new)
        if each.offset in constants:
            load, test = dis.opmap["LOAD_CONST"], dis.opmap["POP_JUMP_FORWARD_IF_TRUE"]
            new.append(_Instruction(load, constants[each.offset], 0, each.positions))
            new.append(_Instruction(test, 0, 0, each.positions))
        if each.opcode != dis.EXTENDED_ARG:
            caches = (end - each.offset) // CODE_UNIT_SIZE - 1
            target = each.argval if each.opcode in dis.hasjrel else None
            argument = (each.arg or 0) if target is None else 0
            new.append(_Instruction(each.opcode, argument, caches, each.positions, target))
    return new, indices | {len(code.co_code): len(new)}


def _aim_jumps(instructions: list[_Instruction], indices: dict[int, int]) -> list[int]:
    """Gives each instruction's start, in code units. A jump that grows moves the others."""
    starts: list[int] = []
    while True:
        sizes = (len(each.encode()) // CODE_UNIT_SIZE for each in instructions)
        before, starts = starts, list(itertools.accumulate(sizes, initial=0))
        if starts == before:
            return starts
        for each, end in zip(instructions, starts[1:], strict=True):
            if each.target is not None:
                each.argument = abs(starts[indices[each.target]] - end)


def _groups(number: int) -> list[int]:
    """Of six bits, the lowest first."""
    return [number >> shift & 63 for shift in range(0, max(number.bit_length(), 1), 6)]


def _continued(groups: list[int]) -> list[int]:
    return [group | 64 for group in groups[:-1]] + groups[-1:]


def _locations(instructions: list[_Instruction], starts: list[int], line: int) -> Iterator[int]:
    """The format is in CPython's Objects/locations.md. Only its long form is used."""
    long_form, no_location = 0x80 | 14 << 3, 0x80 | 15 << 3
    for each, (start, end) in zip(instructions, itertools.pairwise(starts), strict=True):
        first, last, *columns = each.positions or (None, None)
        for at in range(start, end, LONGEST_LOCATION):
            size = min(end - at, LONGEST_LOCATION)
            yield (no_location if first is None else long_form) | (size - 1)
            if first is None:
                continue
            numbers = [abs(first - line) << 1 | (first < line), max((last or first) - first, 0)]
            for number in numbers + [0 if column is None else column + 1 for column in columns]:
                yield from _continued(_groups(number))
            line = first


def _handlers(code: CodeType, moved: dict[int, int]) -> Iterator[int]:
    """The format is in CPython's Objects/exception_handling_notes.txt."""
    for entry in dis.Bytecode(code).exception_entries:  # type: ignore[attr-defined]
        start, end, target = moved[entry.start], moved[entry.end], moved[entry.target]
        numbers = [start, end - start, target, entry.depth << 1 | entry.lasti]
        first, *rest = (byte for number in numbers for byte in _continued(_groups(number)[::-1]))
        yield from (first | 0x80, *rest)


def insert(request: tuple[CodeType, dict[int, object]]) -> CodeType | None:
    """The probes are by offset. A generator gets no copy, since its object holds the original."""
    code, probes = request
    if code.co_flags & RESUMABLE or any(code.co_code[at] == dis.opmap["CALL"] for at in probes):
        return None  # and PRECALL jumps over a CALL, which must be the next instruction
    constants = {offset: index for index, offset in enumerate(probes, len(code.co_consts))}
    instructions, indices = _with_probes(code, constants)
    starts = _aim_jumps(instructions, indices)
    copy = code.replace(
        co_code=b"".join(each.encode() for each in instructions),
        co_consts=(*code.co_consts, *probes.values()),
        co_stacksize=code.co_stacksize + 1,
        co_linetable=bytes(_locations(instructions, starts, code.co_firstlineno)),
        co_exceptiontable=bytes(_handlers(code, {at: starts[i] for at, i in indices.items()})),
    )
    _originals[id(copy)] = code
    return copy
