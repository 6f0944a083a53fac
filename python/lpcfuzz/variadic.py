"""The shapes behind Unpack: tuples with a starred part, and typed *args and **kwargs."""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

from lpcfuzz.reader import Reader
from lpcfuzz.shapes import ABSENT, MismatchError, Parameter, Shape, expect


class Spliced(Shape):
    """Items, of which the one at `star` is a tuple whose own items take its place."""

    def __init__(
        self, parts: Iterable[Shape], star: int, collect: Callable[[list[object]], object]
    ) -> None:
        super().__init__(*parts)
        self.star, self.collect = star, collect

    def read(self, reader: Reader) -> object:
        items = [part.read(reader) for part in self.parts]
        items[self.star : self.star + 1] = cast("Iterable[object]", items[self.star])
        return self.collect(items)

    def write(self, value: object) -> bytes:
        if not isinstance(value, Sequence) or len(value) < len(self.parts) - 1:
            raise MismatchError(value, f"a tuple of at least {len(self.parts) - 1}")
        end = len(value) - len(self.parts[self.star + 1 :])
        items = [*value[: self.star], tuple(value[self.star : end]), *value[end:]]
        return b"".join(part.write(item) for part, item in zip(self.parts, items, strict=True))


class Keywords(Shape):
    """The keys of a TypedDict, to be passed by name."""

    def __init__(self, keys: Sequence[Parameter]) -> None:
        super().__init__(*(key.shape for key in keys))
        self.keys = keys

    def read(self, reader: Reader) -> object:
        values = {name: shape.read(reader) for name, shape, _ in self.keys}
        return {name: value for name, value in values.items() if value is not ABSENT}

    def write(self, value: object) -> bytes:
        given = expect(value, dict)
        return b"".join(shape.write(given.get(name, ABSENT)) for name, shape, _ in self.keys)
