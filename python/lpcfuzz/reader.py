"""Reads the fields of one argument from its bytes."""

from collections.abc import Callable, Iterable

Builder = Callable[[Callable[..., object], tuple[object, ...], dict[str, object]], object]


class TooDeepError(Exception):
    """The bytes nest a recursive type further than is of any use."""


class ExcludedError(TooDeepError):
    """The bytes give a value that its hint excludes, so they too stand for no call."""


class Reader:
    """Bytes that run out are completed with those of the simplest value, so all bytes are valid."""

    __slots__ = ("at", "build", "data", "depth", "edits", "numbers")

    def __init__(self, data: bytes, build: Builder, *, studies: bool = False) -> None:
        self.data = data
        self.at = self.depth = 0
        self.build = build  # calls a constructor, or only notes the call
        # While studying: the edits that would simplify the value, and the numbers in it.
        self.edits: list[tuple[int, int, bytes]] | None = [] if studies else None
        self.numbers: list[float] = []

    def take(self, size: int) -> bytes:
        start = self.at
        self.at += size
        if self.at > len(self.data):
            self.data = self.data.ljust(self.at, b"\0")
        return self.data[start : self.at]

    def choose(self, count: int) -> int:
        """One of `count` options, of which the first is the simplest."""
        size = 1 if count <= 256 else 2
        choice = int.from_bytes(self.take(size), "little") % count
        if choice and self.edits is not None:
            self.suggest(size, [bytes(size)])
        return choice

    def skip(self, marker: bytes) -> bool:
        """Passes the marker, if it comes next."""
        is_next = self.data.startswith(marker, self.at)
        self.at += len(marker) * is_next
        return is_next

    def take_until(self, terminator: bytes) -> bytes:
        """With no terminator, all that is left."""
        start = self.at
        end = self.data.find(terminator, start) if terminator else len(self.data)
        if end < 0:
            end = len(self.data)
            self.data += terminator
        self.at = end + len(terminator)
        return self.data[start:end]

    def rewrite(self, start: int, data: bytes) -> None:
        """Puts other bytes of the same meaning in place of those that were read from `start` on.

        The engine keeps them only if the input grows or keeps its size. A study's edits are for
        the input as it was. And 0xF5 might begin the separator between arguments.
        """
        if len(data) >= self.at - start and self.edits is None and 0xF5 not in data:
            self.data = self.data[:start] + data + self.data[self.at :]
            self.at = start + len(data)

    def suggest(self, size: int, simpler: Iterable[bytes]) -> None:
        """Offers replacements for the last `size` bytes that were read."""
        if self.edits is not None:
            self.edits += [(self.at - size, size, data) for data in simpler]
