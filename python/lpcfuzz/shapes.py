"""A shape is how the values of one type lie in bytes. These are the ones made of other shapes."""

import math
import reprlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from lpcfuzz.reader import Reader, TooDeepError

DEEPEST = 40

T = TypeVar("T")


class MismatchError(Exception):
    """An example does not fit its shape."""

    def __init__(self, value: object, wanted: str) -> None:
        super().__init__(f"{reprlib.repr(value)} is not {wanted}")


def expect(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise MismatchError(value, f"a {kind.__name__}")
    return value


class Shape:
    def __init__(self, *parts: "Shape") -> None:
        self.parts = list(parts)
        self.height = math.inf  # of its simplest value; infinite if it has none

    def read(self, reader: Reader) -> object:
        raise NotImplementedError

    def write(self, value: object) -> bytes:
        """The bytes that `read` turns into this value."""
        raise NotImplementedError

    def measure(self) -> float:
        """Its height, as far as its parts' are known."""
        return 1 + max((part.height for part in self.parts), default=0)

    def settle(self) -> None:
        """Called when all heights are final."""

    def lead_in(self, index: int) -> bytes | None:
        """The bytes that bring a reader to this part; None if there are none."""
        return b"".join(part.filler() for part in self.parts[:index])

    def lead_out(self, index: int) -> bytes:
        """The bytes that end the value after this part."""
        return b""

    def filler(self) -> bytes:
        """The bytes of its simplest value, but with objects that are known to build."""
        return simplest_bytes(self)


def simplest_bytes(shape: Shape) -> bytes:
    reader = Reader(b"", lambda *call: object())
    shape.read(reader)
    return reader.data


class Unbuildable(Shape):
    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason

    def measure(self) -> float:
        return math.inf


class Named(Shape):
    """The shape of one hint. It exists before its only part, so that a type can contain itself."""

    def __init__(self, hint: object) -> None:
        super().__init__()
        self.hint = hint

    def read(self, reader: Reader) -> object:
        reader.depth += 1
        if reader.depth > DEEPEST:
            raise TooDeepError
        value = self.parts[0].read(reader)
        reader.depth -= 1
        return value

    def write(self, value: object) -> bytes:
        return self.parts[0].write(value)

    def filler(self) -> bytes:
        return self.parts[0].filler()


def meaning_of(shape: Shape) -> Shape:
    """The shape behind all of a hint's names."""
    while isinstance(shape, Named) and shape.height < math.inf:
        shape = shape.parts[0]
    return shape


class Union(Shape):
    """The simplest option comes first, so that zeros end a recursion."""

    def measure(self) -> float:
        return 1 + min((part.height for part in self.parts), default=math.inf)

    def settle(self) -> None:
        possible = [part for part in self.parts if part.height < math.inf]
        self.parts = sorted(possible, key=lambda part: part.height)[:256] or self.parts

    def read(self, reader: Reader) -> object:
        return self.parts[reader.choose(len(self.parts))].read(reader)

    def write(self, value: object) -> bytes:
        for index, part in enumerate(self.parts):
            try:
                return bytes([index]) + part.write(value)
            except MismatchError:
                continue
        raise MismatchError(value, "of any type in its union")

    def lead_in(self, index: int) -> bytes | None:
        return bytes([index])

    def filler(self) -> bytes:
        return b"\0" + self.parts[0].filler()


class Many(Shape):
    """Any number of items, each after a byte that is not zero."""

    def __init__(self, item: Shape, collect: Callable[[list[object]], object]) -> None:
        super().__init__(item)
        self.collect = collect

    def measure(self) -> float:
        return 1

    def read(self, reader: Reader) -> object:
        item, items = self.parts[0], []
        while item.height < math.inf and reader.take(1) != b"\0":
            start = reader.at - 1
            items.append(item.read(reader))
            reader.suggest(reader.at - start, [b""])
        return self.collect(items)

    def write(self, value: object) -> bytes:
        if not isinstance(value, Collection) or isinstance(value, str | bytes):
            raise MismatchError(value, "a collection")
        items = expect(value, dict).items() if self.collect is dict else value
        if isinstance(items, dict):
            raise MismatchError(value, "a sequence or a set")
        if self.parts[0].height == math.inf:
            return b""
        return b"".join(b"\1" + self.parts[0].write(item) for item in items) + b"\0"

    def lead_in(self, index: int) -> bytes | None:
        return b"\1" if self.parts[0].height < math.inf else None

    def lead_out(self, index: int) -> bytes:
        return b"\0"


class Fields(Shape):
    """Each of its parts, one after another."""

    def lead_out(self, index: int) -> bytes:
        return b"".join(part.filler() for part in self.parts[index + 1 :])

    def filler(self) -> bytes:
        return b"".join(part.filler() for part in self.parts)


class Tuple(Fields):
    def read(self, reader: Reader) -> object:
        return tuple([part.read(reader) for part in self.parts])

    def write(self, value: object) -> bytes:
        if not isinstance(value, Sequence) or len(value) != len(self.parts):
            raise MismatchError(value, f"a tuple of {len(self.parts)}")
        return b"".join(part.write(item) for part, item in zip(self.parts, value, strict=True))


ABSENT = object()


class Omissible(Shape):
    """A parameter with a default, or a key that is not required."""

    def measure(self) -> float:
        return 1

    def read(self, reader: Reader) -> object:
        part = self.parts[0]
        return part.read(reader) if part.height < math.inf and reader.choose(2) else ABSENT

    def write(self, value: object) -> bytes:
        if self.parts[0].height == math.inf:
            return b""
        return b"\0" if value is ABSENT else b"\1" + self.parts[0].write(value)

    def lead_in(self, index: int) -> bytes | None:
        return b"\1" if self.parts[0].height < math.inf else None


class Parameter(NamedTuple):
    name: str
    shape: Shape
    passed: str  # "" by position, "=" by name, or "*" or "**"


NOTHING_PASSED: dict[str, object] = {"*": (), "**": {}}

Arguments = tuple[tuple[object, ...], dict[str, object]]


def arrange(parameters: Iterable[Parameter], values: Iterable[object]) -> Arguments:
    positional: list[object] = []
    keywords: dict[str, object] = {}
    for (name, _, passed), value in zip(parameters, values, strict=True):
        if value is ABSENT:
            continue
        if not passed:
            positional.append(value)
        elif passed == "=":
            keywords[name] = value
        elif isinstance(value, dict):
            taken = {parameter.name for parameter in parameters} | {"self", "cls"}
            keywords |= {key: item for key, item in value.items() if key not in taken}
        else:
            positional += expect(value, list)
    return tuple(positional), keywords


@dataclass(eq=False)
class Construction:
    """Stands for an object whose constructor has not been run."""

    factory: Callable[..., object]
    arguments: tuple[object, ...]
    keywords: dict[str, object]


def _values_in(parameters: Sequence[Parameter], call: Construction) -> list[object]:
    """Undoes `arrange`."""
    positional, keywords = list(call.arguments), dict(call.keywords)
    values: list[object] = []
    for name, _, passed in parameters:
        if "*" in passed:
            values.append(positional if passed == "*" else keywords)
        else:
            values.append(
                positional.pop(0) if positional and not passed else keywords.pop(name, ABSENT)
            )
    return values


def constructor_of(factory: object) -> object:
    """Classes that inherit one constructor accept the same arguments."""
    if not isinstance(factory, type):
        return factory
    names = {"__init__", "__new__", "__post_init__"}
    return next(base for base in factory.__mro__ if vars(base).keys() & names)


class Built(Fields):
    """What a constructor makes of its arguments."""

    def __init__(
        self,
        factory: Callable[..., object],
        parameters: Sequence[Parameter],
        take_apart: Callable[[object], Sequence[object]] | None = None,
    ) -> None:
        super().__init__(*(parameter.shape for parameter in parameters))
        self.factory, self.parameters = factory, parameters
        self.take_apart = take_apart or self._attributes
        self.kept: bytes | None = None  # those of an object that the constructor has accepted

    def filler(self) -> bytes:
        return super().filler() if self.kept is None else self.kept

    def read(self, reader: Reader) -> object:
        values = [part.read(reader) for part in self.parts]
        return reader.build(self.factory, *arrange(self.parameters, values))

    def write(self, value: object) -> bytes:
        values: Sequence[object]
        if isinstance(value, Construction):
            if value.factory != self.factory:
                raise MismatchError(value, f"made by {self.factory}")
            values = _values_in(self.parameters, value)
        else:
            if isinstance(self.factory, type):
                expect(value, self.factory)
            values = self.take_apart(value)
        return b"".join(part.write(each) for part, each in zip(self.parts, values, strict=True))

    def _attributes(self, value: object) -> list[object]:
        """Most classes keep each argument of their constructor under its own name."""
        values = []
        for name, shape, passed in self.parameters:
            if isinstance(value, dict):
                found = value.get(name, ABSENT)
            else:
                found = getattr(value, name, getattr(value, f"_{name}", ABSENT))
            if found is ABSENT and not isinstance(shape, Omissible) and "*" not in passed:
                raise MismatchError(value, f"one that keeps its {name}")
            values.append(NOTHING_PASSED.get(passed, ABSENT) if found is ABSENT else found)
        return values
