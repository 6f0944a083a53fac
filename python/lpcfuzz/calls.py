"""A function to fuzz, and how an input holds its arguments."""

import inspect
import math
import string
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lpcfuzz import scalars
from lpcfuzz.hints import SCALARS, signature_of
from lpcfuzz.reader import Builder, Reader
from lpcfuzz.shapes import ABSENT, NOTHING_PASSED, Named, Parameter, Shape

TAG_SIZE = 4

# Between arguments, so that no change within one can move another.
SEPARATOR = b"\xf5\xc1"


def tag_of(name: str) -> bytes:
    """An input starts with its function's tag, which stays the same when others come and go."""
    number, letters = zlib.crc32(name.encode()), string.ascii_letters.encode()
    return bytes(letters[number // len(letters) ** at % len(letters)] for at in range(TAG_SIZE))


# The way from an argument to a shape within it: each shape on the way, and which part is next.
Route = tuple[tuple[Shape, int], ...]


class Check(NamedTuple):
    """The source of a target that lpcfuzz wrote itself, such as a test of a round trip."""

    source: str  # has a field for `arguments`, and one for each of the names
    names: dict[str, tuple[str, str]]  # a module, and a name within it
    subject: object = None  # the function whose examples suit the check too


@dataclass
class Target:
    name: str  # within its module, such as Cart.add
    module: str
    function: Callable[..., object]
    parameters: list[Parameter]
    on_instance: str = ""  # for a method, how it is used on its first argument: "call" or "get"
    tag: bytes = b""
    check: Check | None = None
    uses_factories: bool = False  # see factories.py
    # Told of inputs whose arguments were built, and if it makes objects, of those that it accepted.
    on_built: Callable[[Sequence[Reader]], None] | None = None
    on_return: Callable[[Sequence[Reader]], None] | None = None
    _order: list[int] = field(init=False)

    def __post_init__(self) -> None:
        """Strings go last, where the search does most of its growing, and need no terminator."""
        for index, (_, shape, _) in enumerate(self.parameters):
            if isinstance(shape, scalars.Bytes):
                whole = type(shape)(takes_rest=True)
                whole.height = shape.height
                self.parameters[index] = self.parameters[index]._replace(shape=whole)
        self._order = sorted(
            range(len(self.parameters)),
            key=lambda index: isinstance(self.parameters[index].shape, scalars.Bytes),
        )

    def readers(self, data: bytes, build: Builder, *, studies: bool = False) -> list[Reader]:
        """One for each argument, in the order of the input."""
        count = len(self._order)
        parts = data[len(self.tag) :].split(SEPARATOR, count - 1)[:count]
        parts += [b""] * (count - len(parts))
        return [Reader(part, build, studies=studies) for part in parts]

    def read(self, readers: Sequence[Reader]) -> list[object]:
        values: list[object] = [None] * len(readers)
        for index, reader in zip(self._order, readers, strict=True):
            values[index] = self.parameters[index].shape.read(reader)
        if self.on_built:
            self.on_built(readers)
        return values

    def completed(self, readers: Sequence[Reader]) -> bytes:
        return self.tag + SEPARATOR.join([reader.data for reader in readers])

    def join(self, parts: dict[int, bytes]) -> bytes:
        """An input with these bytes for the arguments of these indexes, and filler for the rest."""
        return self.tag + SEPARATOR.join(
            parts[index] if index in parts else self.parameters[index].shape.filler()
            for index in self._order
        )

    def write(self, arguments: tuple[object, ...], keywords: dict[str, object]) -> bytes:
        """Raises TypeError or MismatchError if the call does not fit."""
        given = dict(signature_of(self.function).bind(*arguments, **keywords).arguments)
        if self.on_instance:
            given[self.parameters[0].name] = arguments[0]
        parts = {}
        for index, (name, shape, passed) in enumerate(self.parameters):
            parts[index] = shape.write(given.get(name, NOTHING_PASSED.get(passed, ABSENT)))
        return self.join(parts)

    def first_inputs(self) -> Iterator[bytes]:
        """The simplest call. A constructor that refuses zeros in several places at once, as that
        of a date does, gives no sign that one of them is right; so it gets ones too."""
        yield self.tag
        numbers = {
            index: shape.write(1)
            for index, (_, shape, _) in enumerate(self.parameters)
            if type(shape) is scalars.Integer
        }
        if isinstance(self.function, type) and len(numbers) > 1:
            yield self.join(numbers)

    def inputs_with(self, hint: object, value: object) -> Iterator[bytes]:
        """For each argument that can hold a value of that type, an input in which it does."""
        for index, parameter in enumerate(self.parameters):
            for shape, route in routes_from(parameter.shape).items():
                if _is_for(shape, hint):
                    yield self.join({index: placed(route, shape.write(value))})
                    break


def give_tags(targets: list[Target]) -> None:
    """Gives a tag of its own to each that has none."""
    tags = {target.tag for target in targets}
    for target in targets:
        if not target.tag:
            target.tag = tag_of(f"{target.module}.{target.name}" + "+" * target.uses_factories)
            while target.tag in tags:
                target.tag = tag_of(target.tag.decode())
            tags.add(target.tag)


def _is_for(shape: Shape, hint: object) -> bool:
    if isinstance(shape, Named):
        return bool(shape.hint == hint)
    return inspect.isclass(hint) and SCALARS.get(hint) is type(shape)


def routes_from(root: Shape) -> dict[Shape, Route]:
    """Breadth first, so a value goes to the outermost place that takes it."""
    routes: dict[Shape, Route] = {root: ()}
    queue = [root]
    for shape in queue:
        for index, part in enumerate(shape.parts):
            if part not in routes and part.height < math.inf and shape.lead_in(index) is not None:
                routes[part] = (*routes[shape], (shape, index))
                queue.append(part)
    return routes


def placed(route: Route, data: bytes) -> bytes:
    """The bytes of an argument that holds `data` at the end of the route."""
    for shape, index in reversed(route):
        data = (shape.lead_in(index) or b"") + data + shape.lead_out(index)
    return data
