"""Tells whether a failure took values that no real caller would pass."""

import contextlib
import functools
import math
import re
import traceback
from collections.abc import Iterable, Iterator
from types import CodeType

from lpcfuzz import tokens
from lpcfuzz.reproducer import Construction

LARGEST = 10**9  # counts, sizes and prices stay below this
SMALLEST = 1e-9

# Python's words for a number that the code has computed or parsed, and that is out of all range.
EXTREME_RESULT = re.compile(
    r"cannot convert (float )?(NaN|infinity)|for integer string conversion"
    r"|year -?\d{5,} is out of range|9999, not -?\d{5,}|too big$|Too many decimal digits",
    re.IGNORECASE,
)
# A field of a fixed width overflows with ordinary numbers, as (256).to_bytes(1) does.
FIXED_WIDTH = re.compile("too big to convert|negative|than m(ax|in)imum")

_named: dict[CodeType, frozenset[float]] = {}


def leaves_of(value: object) -> Iterator[object]:
    """The plain values within an argument that has been studied, and not built."""
    match value:
        case Construction():
            yield from leaves_of([value.arguments, value.keywords])
        case dict():
            yield from leaves_of(list(value.items()))
        case list() | tuple() | set() | frozenset():
            for item in value:
                yield from leaves_of(item)
        case _:
            yield value


def _numbers_in_text(leaves: list[object]) -> Iterator[float]:
    """A Decimal is built from text, and many functions take a number in that form."""
    for leaf in leaves:
        if isinstance(leaf, str):
            with contextlib.suppress(ValueError):
                yield float(leaf)


def _is_named_on_the_way(number: float, error: BaseException) -> bool:
    """Only the traceback's functions count, so that each process comes to the same verdict."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code not in _named:
            constants = tokens.constants_of(frame.f_code, frame.f_globals)
            numbers = [each for each in constants if isinstance(each, int | float)]
            _named[frame.f_code] = frozenset(n + step for n in numbers for step in (-1, 0, 1))
        if number in _named[frame.f_code]:
            return True
    return False


def _is_extreme(error: BaseException, number: float) -> bool:
    # Integers are exact at any size, so an assertion about them has no excuse.
    if isinstance(number, int) and isinstance(error, AssertionError):
        return False
    is_ordinary = not number or SMALLEST <= abs(number) <= LARGEST
    return not is_ordinary and not _is_named_on_the_way(number, error)


def _in_words(number: float) -> str:
    if isinstance(number, float) and not math.isfinite(number):
        return f"an argument holds {number}"
    return f"an argument holds a {'huge' if abs(number) > 1 else 'tiny'} number"


def reason_to_set_apart(
    error: BaseException, message: str, numbers: Iterable[float], leaves: list[object]
) -> str:
    """Empty if the values are ordinary. `numbers` are those that the arguments were built from."""
    extremes = filter(functools.partial(_is_extreme, error), [*numbers, *_numbers_in_text(leaves)])
    if (number := next(extremes, None)) is not None:
        return _in_words(number)
    overflows = isinstance(error, OverflowError) and not FIXED_WIDTH.search(message)
    if overflows or (isinstance(error, ValueError) and EXTREME_RESULT.search(message)):
        return "a number that it computes is out of range"
    return ""
