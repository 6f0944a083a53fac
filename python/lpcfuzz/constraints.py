"""Keeps values within the constraints of annotated_types and pydantic, read by their attributes.

A value that meets them stays as its bytes have it, so that the solver can copy an operand over it.
Another is moved within them where that is simple, and its bytes are rewritten to match. Otherwise
the input stands for no call.
"""

import contextlib
import copy
import datetime
import math
import operator
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from lpcfuzz import tokens
from lpcfuzz.reader import ExcludedError, Reader
from lpcfuzz.shapes import Many, MismatchError, Named, Shape, Union

Constraint = tuple[str, Any]  # a key of TESTS, and its operand

TESTS: dict[str, Callable[[Any, Any], object]] = {
    "gt": operator.gt,
    "ge": operator.ge,
    "lt": operator.lt,
    "le": operator.le,
    "multiple_of": lambda value, step: value % step == 0,
    "min_length": lambda value, least: len(value) >= least,
    "max_length": lambda value, most: len(value) <= most,
    "allow_inf_nan": lambda value, allows: allows or math.isfinite(value),
    "pattern": lambda value, pattern: re.search(pattern, value),
    "regex": lambda value, pattern: re.match(pattern, value),
    "tz": lambda value, zone: value.tzinfo is not None and zone in (..., value.tzinfo),
    "func": lambda value, predicate: predicate(value),
}
ATTRIBUTES = {name: name for name in TESTS} | {"min_items": "min_length", "max_items": "max_length"}
TIMES = (datetime.date, datetime.datetime, datetime.time, datetime.timedelta)
SPARE_ITEMS = 8  # more tries at filling a set or a dict, whose new items may be repeats


def constraints_in(metadata: Iterable[Any]) -> Iterator[Constraint]:
    for item in metadata:
        if getattr(item, "__is_annotated_types_grouped_metadata__", False) is True:
            yield from constraints_in(item)
            continue
        if isinstance(inner := getattr(item, "metadata", None), list):  # pydantic 2's Field
            yield from constraints_in(inner)
        # Validators have a `func` too, but it returns a value and not a verdict.
        is_predicate = any(cls.__name__ == "Predicate" for cls in type(item).__mro__)
        for attribute, name in ATTRIBUTES.items():
            operand = getattr(item, attribute, None)
            if operand is not None and (is_predicate if name == "func" else not callable(operand)):
                yield name, operand


def _fold(value: Any, low: Any, high: Any, span: Any, if_zero: float = 0) -> Any:
    """Measures from the bound that is nearer to zero, so that zero gives the simplest value."""
    if low <= value <= high:
        return value
    distance = abs(value) % span if 0 < span < math.inf else abs(value) * bool(span)
    distance = distance or if_zero
    return low + distance if abs(low) <= abs(high) else high - distance


def _is_stored_exactly(value: Any) -> bool:
    """The bytes of the tiniest floats stand for other numbers."""
    if type(value) is float:
        return value == 0 or abs(value) >= sys.float_info.min
    return type(value) in (int, str, bytes)


def _choices(shape: Shape) -> list[Shape]:
    """It, and the shapes that may supply its value."""
    found = [shape]
    for each in found:
        if isinstance(each, Named | Union | Constrained):
            found += [part for part in each.parts if part not in found]
    return found


class Constrained(Shape):
    def __init__(self, part: Shape, constraints: Iterable[Constraint], *, rejects: bool = True):
        super().__init__(part)
        self.constraints, self.rejects = list(constraints), rejects
        self._operands: dict[str, list[Any]] = {}
        self._many: Many | None = None
        self._adjusts = True
        self._matches: list[str] = []

    def measure(self) -> float:
        """That of the bare type, so that constraints do not reorder a union."""
        return self.parts[0].height

    def settle(self) -> None:
        choices = _choices(self.parts[0])
        inner = [each for each in choices if isinstance(each, Constrained)]
        # An adjusted value must still meet the constraints of whichever option supplied it.
        options = [it for it in choices if not isinstance(it, Named | Union | Constrained)]
        self._adjusts = not inner or sum(getattr(it, "values", 0) != [None] for it in options) == 1
        if self._adjusts:
            self.constraints += [it for each in inner for it in each.constraints]
        for name, operand in self.constraints:
            self._operands.setdefault(name, []).append(operand)
        for pattern in self._each("pattern") + self._each("regex"):
            samples = tokens.matches_of(getattr(pattern, "pattern", pattern))
            self._matches += sorted(each.decode(errors="replace") for each in samples)
        collections = [each for each in options if isinstance(each, Many)]
        # A copy, since a collection of an added type is about to get other parts.
        self._many = copy.copy(collections[0]) if len(collections) == 1 else None

    def read(self, reader: Reader) -> object:
        start = reader.at
        value = given = self.parts[0].read(reader)
        if self._adjusts:
            value = self._adjusted(given, reader)
        if _is_stored_exactly(value) and value != given:
            with contextlib.suppress(MismatchError):
                reader.rewrite(start, self.parts[0].write(value))
        # As a constructor's call, a predicate is traced, and is not run while an input is studied.
        reader.build(self._require, (value,), {})
        return value

    def write(self, value: object) -> bytes:
        if not self._allows(value):
            raise MismatchError(value, "within the constraints of its hint")
        return self.parts[0].write(value)

    def _allows(self, value: object) -> bool:
        """Constraints on an optional type are about the values other than None."""
        if not self.rejects:
            return True
        try:
            return value is None or all(TESTS[name](value, it) for name, it in self.constraints)
        except Exception:  # predicates are the user's code
            return False

    def _require(self, value: object) -> None:
        if not self._allows(value):
            raise ExcludedError

    def _adjusted(self, value: Any, reader: Reader) -> object:
        kind = type(value)
        try:
            if kind is int or kind is float:
                value = self._integer(value) if kind is int else self._float(value)
                if reader.numbers:
                    reader.numbers[-1] = value
            elif kind is str or kind is bytes:
                return self._text(value)
            elif kind in TIMES:
                return self._time(value)
            elif self._many and kind is self._many.collect:
                return self._collection(value, self._many, reader)
        except (ArithmeticError, TypeError, ValueError):
            pass  # an operand is of another type, so only the tests can judge
        return value

    def _each(self, name: str) -> list[Any]:
        return self._operands.get(name, [])

    def _integer(self, value: int) -> int:
        def finite(name: str) -> list[Any]:
            return [bound for bound in self._each(name) if abs(bound) != math.inf]

        lows = [*map(math.ceil, finite("ge")), *(math.floor(it) + 1 for it in finite("gt"))]
        highs = [*map(math.floor, finite("le")), *(math.ceil(it) - 1 for it in finite("lt"))]
        step = math.lcm(*(it.as_integer_ratio()[0] for it in self._each("multiple_of")))
        low = -(-max(lows) // step) if lows else -math.inf
        high = min(highs) // step if highs else math.inf
        return int(_fold(value // step, low, high, high - low + 1)) * step

    def _float(self, value: float) -> float:
        above = [math.nextafter(it, math.inf) for it in self._each("gt")]
        below = [math.nextafter(it, -math.inf) for it in self._each("lt")]
        low = float(max([-math.inf, *self._each("ge"), *above]))
        high = float(min([math.inf, *self._each("le"), *below]))
        if not math.isfinite(value):
            return value if self._is_in_form(value) else self._float(0.0)
        if not low <= value <= high:
            # Zero would give the float next to an open bound, such as 5e-324, which is not simple.
            inside = min(1.0, (high - low) / 2) if above or below else 0.0
            value = _fold(value, low, high, high - low, inside)
        for step in self._each("multiple_of"):
            value -= value % step
            value += step * (value < low)
        return value

    def _is_in_form(self, value: object) -> bool:
        """Leaves out predicates, so that none of the user's code is run."""
        return all(TESTS[name](value, it) for name, it in self.constraints if name != "func")

    def _text(self, value: Any) -> object:
        """Few texts match a pattern by chance, so the others stand for samples that do."""
        least, most = self._lengths(len(value))
        text = value[:most].ljust(least, "a" if type(value) is str else b"a")
        if not self._matches or self._is_in_form(text):
            return text
        start = len(value) % len(self._matches)
        return next(filter(self._is_in_form, self._matches[start:] + self._matches[:start]), text)

    def _time(self, value: Any) -> object:
        for zone in self._each("tz"):  # only a fixed offset is written as source that runs
            is_fixed = type(zone) is datetime.timezone
            value = value.replace(tzinfo=zone if is_fixed else datetime.UTC)
        unit = datetime.timedelta(1) if type(value) is datetime.date else datetime.timedelta(0, 1)
        lows = [*self._each("ge"), *(it + unit for it in self._each("gt"))]
        highs = [*self._each("le"), *(it - unit for it in self._each("lt"))]
        return min([max([value, *lows]), *highs])

    def _lengths(self, length: int) -> tuple[int, int]:
        least = max(self._each("min_length"), default=0)
        return least, min(self._each("max_length"), default=max(least, length))

    def _collection(self, value: Any, many: Many, reader: Reader) -> object:
        least, most = self._lengths(len(value))
        is_set = isinstance(value, set | frozenset)  # which has no first items to keep
        if least <= len(value) and (len(value) <= most or is_set):
            return value
        items = list(value.items() if isinstance(value, dict) else value)[:most]
        is_unique = is_set or isinstance(value, dict)
        for number in range(least + SPARE_ITEMS):
            if len(many.collect(items)) >= least or many.parts[0].height == math.inf:  # type: ignore[arg-type]
                break
            filler = Reader(bytes([number % 128]) * is_unique, reader.build)
            filler.depth = reader.depth
            items.append(many.parts[0].read(filler))
        return many.collect(items)
