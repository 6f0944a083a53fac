"""Properties of the values that are built from hints, over seeded random bytes."""

import abc
import collections
import dataclasses
import datetime
import enum
import random
import sys
import types
import typing
import uuid
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Generic, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

import pytest

from lpcfuzz.calls import SEPARATOR, Target
from lpcfuzz.context import Context
from lpcfuzz.hints import Shapes, why_unbuildable
from lpcfuzz.reader import Reader, TooDeepError
from lpcfuzz.reproducer import Construction, Writer

T = TypeVar("T")
Json = typing.Union[list["Json"], dict[str, "Json"], int, None]  # noqa: UP007
UserId = typing.NewType("UserId", int)


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Point(NamedTuple):
    x: int
    y: "Colour" = Colour.RED


class Movie(TypedDict):
    title: str
    year: NotRequired[int]


class Expression(abc.ABC):
    @abc.abstractmethod
    def evaluate(self): ...


@dataclasses.dataclass
class Sum(Expression):
    left: Expression
    right: Expression

    def evaluate(self):
        return self.left.evaluate() + self.right.evaluate()


@dataclasses.dataclass
class Number(Expression):
    value: int

    def evaluate(self):
        return self.value


@dataclasses.dataclass
class Box(Generic[T]):
    content: T


@dataclasses.dataclass
class Crate(Box[list[T]]):
    label: T


class Words(Crate[str]): ...


class Access(enum.Flag):
    READ = 1
    WRITE = 2


Pair = NamedTuple("Renamed", [("left", int)])  # noqa: UP014


class Account:
    def __init__(self, owner: str, *tags: bytes, limit: int = 5):
        self._owner, self.tags, self.limit = owner, tags, limit

    def __eq__(self, other):
        return vars(self) == vars(other)


@dataclasses.dataclass
class Endless:
    inner: "Endless"


def each_is(kind):
    return lambda values: all(type(value) is kind for value in values)


HINTS = [
    (int, lambda value: type(value) is int),
    (bool, lambda value: type(value) is bool),
    (str, lambda value: value.encode() is not None),
    (bytes | None, lambda value: value is None or type(value) is bytes),
    (Literal["a", 3], lambda value: value in ("a", 3)),
    (Annotated[UserId, "note"], lambda value: type(value) is int),
    (Colour, lambda value: value in Colour),
    (list[str], each_is(str)),
    (Sequence[bytes], each_is(bytes)),
    (frozenset[int], lambda value: type(value) is frozenset and each_is(int)(value)),
    (tuple[int, ...], lambda value: type(value) is tuple and each_is(int)(value)),
    (tuple[str, bool], lambda value: list(map(type, value)) == [str, bool]),
    (tuple[()], lambda value: value == ()),
    (Mapping[Colour, str], each_is(Colour)),
    (collections.deque[int], lambda value: type(value) is collections.deque),
    (datetime.datetime, lambda value: type(value) is datetime.datetime),
    (datetime.date, lambda value: type(value) is datetime.date),
    (datetime.timedelta, lambda value: type(value) is datetime.timedelta),
    (Point, lambda value: type(value.y) is Colour),
    (Movie, lambda value: type(value["title"]) is str and type(value.get("year", 0)) is int),
    (Json, lambda value: isinstance(value, list | dict | int | None)),
    (Expression, lambda value: type(value.evaluate()) is int),
    (Box[str], lambda value: type(value.content) is str),
    (Words, lambda value: each_is(str)([*value.content, value.label])),
    (Access, lambda value: type(value) is Access),
    (uuid.UUID, lambda value: type(value) is uuid.UUID),
    (Pair, lambda value: type(value.left) is int),
    (Account, lambda value: each_is(bytes)(value.tags)),
]


def shape_of(hint):
    shapes = Shapes([__name__])
    shape = shapes.of(hint, Context(__name__))
    shapes.settle([shape])
    return shape


def construct(factory, arguments, keywords):
    return factory(*arguments, **keywords)


def inputs(count=150):
    dice = random.Random(1)
    alphabets = [range(256), b"\0\1\2a\xff\xf6\xc0"]
    for number in range(count):
        yield bytes(dice.choices(alphabets[number % 2], k=dice.randrange(40)))


@pytest.mark.parametrize(("hint", "is_right"), HINTS, ids=[str(hint) for hint, _ in HINTS])
def test_any_bytes_give_a_value_of_the_type_that_can_be_written_back(hint, is_right):
    shape = shape_of(hint)
    for data in inputs():
        reader = Reader(data, construct)
        try:
            value = shape.read(reader)
        except TooDeepError:
            continue
        assert is_right(value)
        assert shape.read(Reader(shape.write(value), construct)) == value

        again = Reader(reader.data, construct)
        assert (shape.read(again), again.data) == (value, reader.data)

        writer = Writer()
        source = writer.value(shape.read(Reader(data, Construction)))
        assert eval(source, {name: sys.modules[name] for name in writer.imports}) == value


@pytest.mark.parametrize("hint", [float, Any, Json, Expression, datetime.datetime, list[str]])
def test_simplifying_comes_to_an_end(hint):
    shape = shape_of(hint)
    for data in inputs(30):
        seen = set()
        while True:
            reader = Reader(data, Construction, studies=True)
            shape.read(reader)
            assert reader.data not in seen
            seen.add(reader.data)
            if not reader.edits:
                break
            at, size, simpler = reader.edits[len(seen) % min(len(reader.edits), 5)]
            data = reader.data[:at] + simpler + reader.data[at + size :]


def test_a_change_within_one_argument_leaves_the_others_alone():
    def function(a: list[int], b: str | None, c: Point, d: bytes): ...

    shapes = Shapes([__name__])
    target = Target("f", __name__, function, shapes.parameters(function, Context(__name__)))
    shapes.settle(each.shape for each in target.parameters)
    values = [[1, 2], "text", Point(3, Colour.BLUE), b"end"]
    parts = target.write(tuple(values), {}).split(SEPARATOR)
    for number, data in enumerate(inputs()):
        at = number % len(parts)
        changed = SEPARATOR.join([*parts[:at], data, *parts[at + 1 :]])
        read = target.read(target.readers(changed, construct))
        assert read[:at] + read[at + 1 :] == values[:at] + values[at + 1 :]


@pytest.mark.parametrize(
    ("hint", "reason"),
    [
        (Endless, "without end"),
        (Box[typing.NoReturn], "cannot build"),
        (types.FrameType, "cannot build a frame"),
        ("Nowhere", "not defined"),
    ],
)
def test_what_cannot_be_built_has_a_reason(hint, reason):
    assert reason in why_unbuildable(shape_of(hint))
