"""Lets a type become buildable without changing what stored inputs mean.

The first release read no bytes for `key: Callable | None` but the choice of None, its only option.
To give that choice a second option would change old inputs. So where such a choice has grown, it
is read as it was, unless the input has MARKER at that place.
"""

import copy
import math
from collections.abc import Collection, Iterable

from lpcfuzz.reader import Reader
from lpcfuzz.shapes import (
    Many,
    MismatchError,
    Named,
    Omissible,
    Shape,
    Unbuildable,
    Union,
    simplest_bytes,
)

MARKER = b"\xf7\xc1"


class Added(Named):
    """Holds a shape for a hint that the first release could not build."""

    def __init__(self, part: Shape) -> None:
        super().__init__(Added)
        self.parts = [part]


class Marked(Named):
    """What follows a marker. `Target.inputs_with(Marked, Marked)` gives seeds that reach one."""

    def __init__(self, grown: Shape, first_added: int) -> None:
        super().__init__(Marked)
        self.parts, self.height, self.first_added = [grown], grown.height + 1, first_added

    def write(self, value: object) -> bytes:
        if value is Marked:
            return self.parts[0].lead_in(self.first_added) or b""
        return super().write(value)


class _Grown:
    """The methods that a choice has in place of its own once it has more options."""

    def __init__(self, marked: Marked, original: Shape) -> None:
        self.marked, self.original = marked, original

    def read(self, reader: Reader) -> object:
        if not reader.skip(MARKER):
            return self.original.read(reader)
        start = reader.at - len(MARKER)
        value = self.marked.read(reader)
        reader.suggest(reader.at - start, [b""] * (not isinstance(self.original, Union)))
        return value

    def write(self, value: object) -> bytes:
        if isinstance(self.original, Union):
            try:
                return self.original.write(value)
            except MismatchError:
                return MARKER + self.marked.write(value)
        try:
            data = self.marked.write(value)
        except MismatchError:
            return self.original.write(value)
        return b"" if data == b"\0" else MARKER + data

    def lead_in(self, index: int) -> bytes | None:
        return (MARKER, b"")[index]

    def lead_out(self, index: int) -> bytes:
        return b""

    def filler(self) -> bytes:
        return simplest_bytes(self.original)


def _measure(shapes: Collection[Shape]) -> None:
    while lowered := [shape for shape in shapes if shape.measure() < shape.height]:
        for shape in lowered:
            shape.height = shape.measure()


def _grow(choice: Shape, added: Collection[Shape]) -> None:
    original, grown = copy.copy(choice), copy.copy(choice)
    original.parts = [it for it in choice.parts if it not in added] or [Unbuildable("it is added")]
    original.settle()
    first = next((at for at, part in enumerate(grown.parts) if part in added), 0)
    methods = _Grown(Marked(grown, first), original)
    choice.parts = [methods.marked, original]
    vars(choice).update({name: getattr(methods, name) for name in vars(_Grown) if name[0] != "_"})


def _reachable(roots: Iterable[Shape], excluded: Collection[Shape]) -> list[Shape]:
    shapes = [root for root in dict.fromkeys(roots) if root not in excluded]
    seen = set(shapes)
    for shape in shapes:
        fresh = [it for it in dict.fromkeys(shape.parts) if it not in seen and it not in excluded]
        seen.update(fresh)
        shapes += fresh
    return shapes


def settle(roots: Collection[Shape], settled: set[Shape]) -> None:
    """Heights order the options of a union, so a shape that had one without additions keeps it."""
    shapes = _reachable(roots, settled)
    settled.update(shapes)
    _measure([shape for shape in shapes if not isinstance(shape, Added)])
    unbuilt = [shape for shape in shapes if shape.height == math.inf]
    _measure(unbuilt)
    added = {shape for shape in unbuilt if shape.height < math.inf}
    for shape in shapes:
        shape.settle()
    for shape in _reachable(roots, set(unbuilt)):
        if isinstance(shape, Union | Many | Omissible) and added.intersection(shape.parts):
            _grow(shape, added)
