"""A function to fuzz, and how an input holds its arguments."""

import inspect
import string
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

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


@dataclass
class Target:
    name: str  # within its module, such as Cart.add
    module: str
    function: Callable[..., object]
    parameters: list[Parameter]
    on_instance: str = ""  # for a method, how it is used on its first argument: "call" or "get"
    tag: bytes = b""
    _order: list[int] = field(init=False)

    def __post_init__(self) -> None:
        """Strings go last, where the search does most of its growing, and need no terminator."""
        for index, (_, shape, _) in enumerate(self.parameters):
            if isinstance(shape, scalars.Bytes):
                whole = type(shape)(takes_rest=True)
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
        return values

    def completed(self, readers: Sequence[Reader]) -> bytes:
        return self.tag + SEPARATOR.join([reader.data for reader in readers])

    def _join(self, parts: dict[int, bytes]) -> bytes:
        return self.tag + SEPARATOR.join(parts.get(index, b"") for index in self._order)

    def write(self, arguments: tuple[object, ...], keywords: dict[str, object]) -> bytes:
        """Raises TypeError or MismatchError if the call does not fit."""
        given = dict(signature_of(self.function).bind(*arguments, **keywords).arguments)
        if self.on_instance:
            given[self.parameters[0].name] = arguments[0]
        parts = {}
        for index, (name, shape, passed) in enumerate(self.parameters):
            parts[index] = shape.write(given.get(name, NOTHING_PASSED.get(passed, ABSENT)))
        return self._join(parts)

    def inputs_with(self, hint: object, value: object) -> Iterator[bytes]:
        """For each argument that can hold a value of that type, an input in which it does."""
        for index, parameter in enumerate(self.parameters):
            if (data := _place(parameter.shape, hint, value)) is not None:
                yield self._join({index: data})


def _is_for(shape: Shape, hint: object) -> bool:
    if isinstance(shape, Named):
        return bool(shape.hint == hint)
    return inspect.isclass(hint) and SCALARS.get(hint) is type(shape)


def _place(root: Shape, hint: object, value: object) -> bytes | None:
    """Breadth first, so the value goes to the outermost place that takes it."""
    ways = {root: b""}
    queue = [root]
    for shape in queue:
        if _is_for(shape, hint):
            return ways[shape] + shape.write(value)
        for index, part in enumerate(shape.parts):
            if part not in ways and (lead_in := shape.lead_in(index)) is not None:
                ways[part] = ways[shape] + lead_in
                queue.append(part)
    return None
