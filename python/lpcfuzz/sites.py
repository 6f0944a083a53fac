"""Reads bytecode, to tell the tracer which instructions are steps and where their operands lie.

Straight-line code says nothing new after its first instruction. So only these are steps: the first
of a line or a block, a branch, and one with operands worth reporting.
"""

import dis
import inspect
import os
import struct
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from lpcfuzz import _engine

SITE = struct.Struct("=BBH")  # tracer.c's Site
CODE_UNIT_SIZE = 2

JUMPS = {"JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"}
EXITS = {"RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE"}
SILENT = {"RESUME", "END_FOR", "NOT_TAKEN"}  # they have no event, or are jumped over

INSTRUCTION_KINDS = {
    "COMPARE_OP": _engine.COMPARE,
    "CONTAINS_OP": _engine.MEMBER,
    "BINARY_SUBSCR": _engine.INDEX,
}
OPERATOR_KINDS = {
    **dict.fromkeys(["/", "//", "%"], _engine.DIVIDE),
    **dict.fromkeys(["**", "<<"], _engine.POWER),
    "*": _engine.REPEAT,
    "[]": _engine.INDEX,
}
CALLEE_KINDS = {
    **dict.fromkeys(["find", "rfind", "index", "count", "get", "split"], _engine.SEARCH),
    **dict.fromkeys(["partition", "rpartition", "rsplit"], _engine.SEARCH),
    **dict.fromkeys(["startswith", "removeprefix"], _engine.PREFIX),
    **dict.fromkeys(["endswith", "removesuffix"], _engine.SUFFIX),
    **dict.fromkeys(["ljust", "rjust", "center", "zfill", "bytes", "bytearray"], _engine.SIZE),
    **dict.fromkeys(["list", "tuple", "set", "sorted", "sum"], _engine.SIZE),
}
CALL = "PRECALL" if "PRECALL" in dis.opmap else "CALL"  # the last at which all arguments are there


class Site(NamedTuple):
    offset: int
    line: int
    opcode: int
    kind: int
    slot: int
    is_branch: bool


def _target(instruction: dis.Instruction) -> int | None:
    jumps = instruction.opcode in dis.hasjrel and instruction.opname != "END_ASYNC_FOR"
    return instruction.argval if jumps else None


def _effect(instruction: dis.Instruction, *, jump: bool) -> int:
    if instruction.opname == "RETURN_GENERATOR":
        return 1  # the value that resumes it, which only later versions count
    return dis.stack_effect(instruction.opcode, instruction.arg, jump=jump)


def _handlers(code: CodeType) -> list[tuple[int, int]]:
    entries = dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
    return [(entry.target, entry.depth + 1 + entry.lasti) for entry in entries]


def stack_depths(code: CodeType, instructions: list[dis.Instruction]) -> dict[int, int]:
    """The depth before each instruction. The tracer reads memory by it, so if anything does not
    add up, as it may in a later Python, there are none."""
    indices = {instruction.offset: index for index, instruction in enumerate(instructions)}
    depths: dict[int, int] = {}
    waiting = [(0, 0), *_handlers(code)]
    while waiting:
        offset, depth = waiting.pop()
        if depths.get(offset, depth) != depth or not 0 <= depth <= code.co_stacksize + 1:
            return {}
        if offset in depths:
            continue
        depths[offset] = depth
        instruction = instructions[indices[offset]]
        if (target := _target(instruction)) is not None:
            waiting.append((target, depth + _effect(instruction, jump=True)))
        if instruction.opname not in JUMPS | EXITS and indices[offset] + 1 < len(instructions):
            following = instructions[indices[offset] + 1].offset
            waiting.append((following, depth + _effect(instruction, jump=False)))
    return depths


def _operands(instruction: dis.Instruction, depth: int, methods: dict[int, str]) -> tuple[int, int]:
    """The kind of site and its first slot. `methods` remembers the name loaded at each slot."""
    name, count = instruction.opname, instruction.arg or 0
    if name in ("LOAD_METHOD", "LOAD_ATTR") and _effect(instruction, jump=False) == 1:
        methods[depth] = instruction.argval
    if name == "LOAD_GLOBAL" and _effect(instruction, jump=False) == 2:
        methods[depth + 1] = instruction.argval
    if name == CALL:
        kind = CALLEE_KINDS.get(methods.pop(depth - count - 1, "")) if count else None
        if kind == _engine.PREFIX and count > 1:
            kind = _engine.PREFIX_AT
        return kind or _engine.NONE, depth - count - 1
    if name == "BINARY_OP":
        return OPERATOR_KINDS.get(instruction.argrepr.removesuffix("="), _engine.NONE), depth - 2
    return INSTRUCTION_KINDS.get(name, _engine.NONE), depth - 2


def sites_of(code: CodeType) -> Iterator[Site]:
    instructions = list(dis.get_instructions(code))
    depths = stack_depths(code, instructions)
    entries = {_target(each) for each in instructions} | {start for start, _ in _handlers(code)}
    methods: dict[int, str] = {}
    has_begun, starts_block, last_line, prefix = False, True, 0, None
    for each in instructions:
        starts_block |= each.offset in entries
        has_begun |= each.opname == "RESUME"
        if each.opname == "EXTENDED_ARG":  # the first of these gets the event
            prefix = each.offset if prefix is None else prefix
            continue
        offset, prefix = each.offset if prefix is None else prefix, None
        kind, slot = _engine.NONE, 0
        if each.offset in depths:
            kind, slot = _operands(each, depths[each.offset], methods)
        line = each.positions and each.positions.lineno
        if not has_begun or not line or each.opname in SILENT:
            continue
        is_branch = _target(each) is not None and each.opname not in JUMPS | {"SEND"}
        if kind and 0 <= slot < 2**16:
            yield Site(offset, line, each.opcode, kind, slot, is_branch)
        elif starts_block or is_branch or line != last_line:
            yield Site(offset, line, each.opcode, _engine.STEP, 0, is_branch)
        starts_block, last_line = is_branch, line


def is_function(code: CodeType) -> bool:
    """The bodies of modules and classes run once, whatever the input."""
    return bool(code.co_flags & inspect.CO_OPTIMIZED)


def unit_of(code: CodeType, file_name: str) -> int:
    name = f"{file_name}:{code.co_qualname}:{code.co_firstlineno}:".encode(errors="replace")
    return _engine.unit_id(name + code.co_code)


def plan(code: CodeType, file_name: str) -> tuple[int, bytes]:
    """What the tracer needs. The engine is told the sites' lines."""
    unit, file = unit_of(code, file_name), os.fsencode(code.co_filename)
    table = bytearray(len(code.co_code) // CODE_UNIT_SIZE * SITE.size)
    for site in sites_of(code):
        at = site.offset // CODE_UNIT_SIZE * SITE.size
        SITE.pack_into(table, at, site.kind, site.opcode, site.slot)
        _engine.describe(unit, site.offset, file, site.line, site.is_branch)
    return unit, bytes(table)


def describe_lines(code: CodeType, file_name: str) -> None:
    """Tells the engine of every line, so that reports can show those that never ran."""
    if is_function(code):
        unit, file = unit_of(code, file_name), os.fsencode(code.co_filename)
        begin = code.co_code[::CODE_UNIT_SIZE].index(dis.opmap["RESUME"]) * CODE_UNIT_SIZE
        starts = {line: start for start, _, line in code.co_lines() if line and start > begin}
        for line, start in starts.items():
            if line != code.co_firstlineno:
                _engine.describe(unit, start, file, line, False)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            describe_lines(constant, file_name)
