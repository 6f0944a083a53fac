"""What users give in an --examples file: seeds, and round trips to check."""

from collections.abc import Callable
from typing import NamedTuple


class Example(NamedTuple):
    function: Callable[..., object]
    arguments: tuple[object, ...]
    keywords: dict[str, object]


calls: list[Example] = []
values: list[tuple[object, object]] = []
round_trips: list[tuple[Callable[..., object], Callable[..., object]]] = []


def example(function: Callable[..., object], /, *arguments: object, **keywords: object) -> None:
    """Starts the search from this call too. For a method, the first argument is the instance."""
    calls.append(Example(function, arguments, keywords))


def example_values(hint: object, /, *examples: object) -> None:
    """Starts the search from these values too, wherever a call needs a value of that type."""
    values.extend((hint, value) for value in examples)


def round_trip(dumps: Callable[..., object], loads: Callable[..., object], /) -> None:
    """Checks that `loads(dumps(value)) == value`, for values built from the hint of `dumps`."""
    round_trips.append((dumps, loads))
