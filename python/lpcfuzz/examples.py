"""Values that users give as seeds."""

from collections.abc import Callable
from typing import NamedTuple


class Example(NamedTuple):
    function: Callable[..., object]
    arguments: tuple[object, ...]
    keywords: dict[str, object]


calls: list[Example] = []
values: list[tuple[object, object]] = []


def example(function: Callable[..., object], /, *arguments: object, **keywords: object) -> None:
    """Starts the search from this call too. For a method, the first argument is the instance."""
    calls.append(Example(function, arguments, keywords))


def example_values(hint: object, /, *examples: object) -> None:
    """Starts the search from these values too, wherever a call needs a value of that type."""
    values.extend((hint, value) for value in examples)
