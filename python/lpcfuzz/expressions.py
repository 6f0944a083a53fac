"""Values that no constructor makes, such as functions. One piece of source both builds each and
stands for it in a finding's test, so the two cannot differ."""

import importlib
import re
from collections.abc import Callable

from lpcfuzz.reader import Reader
from lpcfuzz.shapes import MismatchError, Shape, simplest_bytes


class Expression:
    """Source in which {0}, {1} and so on stand for arguments, each of them once."""

    def __init__(self, source: str, *imports: str) -> None:
        self.source, self.imports = source, imports
        names = [f"_{index}" for index in range(len(re.findall(r"\{\d+\}", source)))]
        modules = {name: importlib.import_module(name) for name in imports}
        self._function = eval(f"lambda {', '.join(names)}: {source.format(*names)}", modules)

    def __call__(self, *arguments: object) -> object:
        return self._function(*arguments)


class Evaluated(Shape):
    """An expression of its parts. `fits` tells whether an example is of its kind."""

    def __init__(self, expression: Expression, fits: Callable[[object], bool], *parts: Shape):
        super().__init__(*parts)
        self.expression, self.fits = expression, fits

    def read(self, reader: Reader) -> object:
        return reader.build(self.expression, tuple([it.read(reader) for it in self.parts]), {})

    def write(self, value: object) -> bytes:
        """A function cannot be taken apart, so the simplest value stands in for the example."""
        if getattr(value, "factory", None) is self.expression:  # a call that was only noted
            arguments = zip(self.parts, vars(value)["arguments"], strict=True)
            return b"".join(part.write(each) for part, each in arguments)
        if not self.fits(value):
            raise MismatchError(value, "of the hinted type")
        return simplest_bytes(self)
