"""The engine and the tracer. Most of these are the C functions with lpc_ before their names."""

from collections.abc import Callable
from types import CodeType
from typing import NoReturn

# What an instruction does with its operands; operands.h explains each.
NONE: int
STEP: int
COMPARE: int
MEMBER: int
SEARCH: int
INDEX: int
DIVIDE: int
REPEAT: int
POWER: int
SIZE: int
PREFIX: int
PREFIX_AT: int
SUFFIX: int

def take_over(argv: list[bytes], /) -> tuple[str, bool]:
    """Becomes the supervisor. Returns in each worker: a scratch folder, and whether it replays."""

def serve(
    harness: Callable[[bytes], bool],
    plan: Callable[[CodeType], tuple[int, bytes] | None],
    overrun: Callable[[], None],
    /,
) -> NoReturn:
    """Gives inputs to the harness, which says if it accepts each. tracer.h explains the others."""

def call(
    function: Callable[..., object], arguments: tuple[object, ...], keywords: dict[str, object], /
) -> object:
    """Calls the function, traced."""

def unit_id(name: bytes, /) -> int: ...
def describe(unit: int, pc: int, file: bytes, line: int, is_branch: bool, /) -> None: ...
def finding(key: int, text: bytes, /) -> None: ...
def warn(text: bytes, /) -> None: ...
def seed(data: bytes, /) -> None: ...
def token(data: bytes, /) -> None: ...
def complete(data: bytes, /) -> None: ...
def reproducer(test: bytes, /) -> None: ...
def simplification(at: int, old_size: int, data: bytes, /) -> None: ...
