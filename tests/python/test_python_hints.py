"""Values for constraints, callables, protocols and the like: each fits its hint, and its source."""

import abc
import collections
import contextlib
import dataclasses
import datetime
import decimal
import enum
import importlib
import io
import ipaddress
import math
import numbers
import os
import random
import re
import struct
import sys
import types
import typing
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Generator,
    Hashable,
    ItemsView,
    Iterator,
)
from typing import Annotated, NotRequired, Protocol, Self, TypedDict, TypeVar, Unpack

import pytest

from lpcfuzz.additions import MARKER
from lpcfuzz.context import Context, context_of
from lpcfuzz.hints import Shapes, why_unbuildable
from lpcfuzz.reader import ExcludedError, Reader
from lpcfuzz.reproducer import Construction, Writer
from lpcfuzz.shapes import Built, MismatchError

T_co = TypeVar("T_co", covariant=True)


class Limit(types.SimpleNamespace):
    """Constraints are known by their attributes."""

    __hash__ = object.__hash__


@dataclasses.dataclass
class Predicate:
    func: Callable


@dataclasses.dataclass
class AfterValidator:
    func: Callable


class Grouped:
    __is_annotated_types_grouped_metadata__ = True

    def __iter__(self):
        return iter([Limit(ge=10), Limit(lt=20)])


class ConstrainedInt(int): ...


class Percent(ConstrainedInt):
    ge, le = 0, 100


class Priced(Protocol):
    currency: str

    def price(self, count: int) -> float: ...
    @property
    def parent(self) -> "Priced": ...
    def __len__(self) -> int: ...


class Weighed(Protocol):
    def weight(self) -> int: ...


class Source(Protocol[T_co]):
    def read(self, size: int = -1) -> T_co: ...


class Ordered(Protocol):
    def __lt__(self, other: Self) -> bool: ...


class Fetcher(Protocol[T_co]):
    async def fetch(self) -> T_co: ...


class Parcel:
    def weight(self) -> int:
        return 3


class Letter(Parcel): ...


class Font:
    def weight(self) -> str:
        return "bold"


class Store(abc.ABC):
    def __init__(self, name: str, size: int = 0):
        self.name = name

    @abc.abstractmethod
    def load(self, key: str) -> bytes: ...


class LateError(ValueError): ...


class Style(TypedDict):
    width: int
    fill: NotRequired[str]


class Mode(enum.Enum):
    FAST = 1
    SAFE = 2


def finish(awaitable):
    async def wait():
        return await awaitable

    with pytest.raises(StopIteration) as stop:
        steps = wait()
        while True:
            steps.send(None)
    return stop.value.value


async def drain(items):
    return [each async for each in items]


def all_are(kind, values):
    return all(type(each) is kind for each in values)


Positive = Annotated[int, Limit(gt=0)]
DAY = datetime.date(2031, 5, 6)

CONSTRAINED = [
    (Positive, lambda it: it > 0),
    (Annotated[int, Limit(lt=-5.5)], lambda it: it < -5.5),
    (Annotated[int, Grouped()], lambda it: 10 <= it < 20),
    (Annotated[int, Limit(gt=1, le=40, multiple_of=6)], lambda it: it in range(6, 41, 6)),
    (Annotated[int, Limit(metadata=[Limit(ge=3), Limit(le=4)])], lambda it: it in (3, 4)),
    (Annotated[Positive | None, Limit(le=3)], lambda it: it in (None, 1, 2, 3)),
    (Annotated[float, Limit(gt=0, lt=1)], lambda it: 0 < it < 1),
    (Annotated[float, Limit(allow_inf_nan=False)], math.isfinite),
    (Annotated[float, Limit(ge=1, multiple_of=0.5)], lambda it: it >= 1 and it % 0.5 == 0),
    (Annotated[str, Limit(min_length=2, max_length=3)], lambda it: len(it) in (2, 3)),
    (Annotated[str, Limit(pattern=r"^[A-Z]{2}-\d+$")], re.compile(r"[A-Z]{2}-\d+").fullmatch),
    (Annotated[list[Positive], Limit(min_items=2)], lambda it: len(it) > 1 and min(it) > 0),
    (Annotated[dict[str, int], Limit(min_length=3, max_length=3)], lambda it: len(it) == 3),
    (Annotated[set[int], Limit(min_length=2)], lambda it: len(it) > 1),
    (Annotated[list[Callable[[], str]], Limit(min_length=1)], lambda it: type(it[0]()) is str),
    (Annotated[datetime.date, Limit(gt=DAY)], lambda it: it > DAY),
    (Annotated[int, Predicate(lambda it: it % 2 == 0)], lambda it: it % 2 == 0),
    (Annotated[int, AfterValidator(lambda it: None), "note"], lambda it: type(it) is int),
    (Annotated[datetime.datetime, Limit(tz=...)], lambda it: it.tzinfo),
    (Percent, lambda it: 0 <= it <= 100),
]
BEHAVIOURS = [
    (Callable[[int], str], lambda it: type(it(1)) is str),
    (Callable[..., Callable[[], Positive]], lambda it: it(1, key=2)() > 0),
    (Callable[[], Iterator[bool]], lambda it: list(it()) == list(it())),
    (Callable[[], Awaitable[int]], lambda it: finish(it()) == finish(it())),
    (type[Parcel], lambda it: it in (Parcel, Letter)),
    (type[Weighed], lambda it: it in (Parcel, Letter)),
    (type[Store], lambda it: type(it("name").load("key")) is bytes),
    (type[int | str], lambda it: issubclass(it, int | str)),
    (Priced, lambda it: all_are(str, [it.parent.currency]) and len(it) >= 0),
    (Weighed, lambda it: type(it.weight()) is int),
    (Source[bytes], lambda it: type(it) is io.BytesIO),
    (Source[str], lambda it: type(it) is io.StringIO),
    (Ordered, lambda it: type(it) in (int, float)),
    (Fetcher[bytes], lambda it: type(finish(it.fetch())) is bytes),
    (Store, lambda it: isinstance(it, Store) and type(it.load(it.name)) is bytes),
    (tuple[int, *tuple[str, ...], bool], lambda it: all_are(str, it[1:-1]) and it[-1] in (0, 1)),
    (Generator[str, None, None], lambda it: all_are(str, it)),
    (AsyncIterator[int], lambda it: all_are(int, finish(drain(it)))),
    (ItemsView[str, bool], lambda it: all_are(bool, dict(it).values())),
    (collections.defaultdict[str, list[int]], lambda it: type(it["missing"]) is list),
    (re.Pattern[bytes], lambda it: type(it.pattern) is bytes),
    (re.Pattern[str], lambda it: type(it.pattern) is str),
    (re.Match[str], lambda it: type(it[0]) is str),
    (os.PathLike[str], lambda it: type(os.fspath(it)) is str),
    (io.TextIOBase, lambda it: type(it.read()) is str),
    (typing.SupportsIndex, lambda it: type(it) is int),
]
CLASSES = [
    *(typing.SupportsInt, typing.SupportsFloat, typing.SupportsAbs, typing.SupportsBytes),
    *(Hashable, numbers.Real, datetime.tzinfo, range, slice, ipaddress.IPv6Address),
    *(LateError, Exception, contextlib.AbstractContextManager, types.MappingProxyType),
]
HINTS = CONSTRAINED + BEHAVIOURS + [(c, lambda it, c=c: isinstance(it, c)) for c in CLASSES]


def construct(factory, arguments, keywords):
    return factory(*arguments, **keywords)


def settled(shapes, shape):
    shapes.settle([shape])
    assert why_unbuildable(shape) is None
    return shape


def shape_of(hint, modules=(__name__,)):
    shapes = Shapes(modules)
    return settled(shapes, shapes.of(hint, Context(modules[0])))


def call_of(function, context=None):
    """A shape that calls it."""
    shapes = Shapes([__name__])
    parameters = shapes.parameters(function, context or Context(__name__))
    return settled(shapes, Built(function, parameters))


def inputs():
    dice = random.Random(2)
    alphabets = [range(256), [b"\0", b"\1", b"\2", b"a", b"\xff", MARKER]]
    for number in range(40):
        pieces = dice.choices(alphabets[number % 2], k=dice.randrange(30) * bool(number))
        yield b"".join(pieces) if number % 2 else bytes(pieces)


def values_of(shape):
    """Each one both as it is built, and from its source."""
    values = []
    for data in inputs():
        with contextlib.suppress(ExcludedError):
            values.append(shape.read(Reader(data, construct)))
            writer = Writer()
            source = writer.value(shape.read(Reader(data, Construction, studies=True)))
            values.append(eval(source, {name: sys.modules[name] for name in writer.imports}))
    assert len(values) >= 30
    return values


@pytest.mark.parametrize(("hint", "is_right"), HINTS, ids=range(len(HINTS)))
def test_each_value_fits_its_hint_and_so_does_its_source(hint, is_right):
    assert all(map(is_right, values_of(shape_of(hint))))


def test_a_value_within_its_bounds_is_its_own_bytes_and_zeros_give_a_plain_one():
    shape = shape_of(Annotated[int, Limit(ge=1900, le=2100)])
    assert shape.read(Reader(struct.pack("<q", 1987), construct)) == 1987
    assert shape.read(Reader(b"", construct)) == 1900
    assert shape_of(Annotated[float, Limit(gt=0)]).read(Reader(b"", construct)) == 1
    price = shape_of(Annotated[decimal.Decimal, Limit(gt=5, le=9)])
    assert price.read(Reader(b"", construct)) == 6
    with pytest.raises(MismatchError, match="constraints"):
        shape.write(5)


def test_a_protocol_gets_the_classes_that_fit_and_a_made_up_one():
    names = {type(each).__name__ for each in values_of(shape_of(Weighed))}
    assert names == {"Parcel", "Letter", "Weighed"}


def test_unpack_describes_all_of_args_or_kwargs():
    def draw(*corner: *tuple[int, str], **style: "Unpack[Style]"):
        return list(map(type, corner)), {name: type(it) for name, it in style.items()}

    shape = call_of(draw)
    results = [shape.read(Reader(data, construct)) for data in inputs()]
    expected = [([int, str], {"width": int}), ([int, str], {"width": int, "fill": str})]
    assert all(each in expected for each in results)
    assert all(each in results for each in expected)


def test_the_forms_of_typing_extensions_mean_the_same():
    extensions = pytest.importorskip("typing_extensions")

    class Margins(extensions.TypedDict):
        top: extensions.Literal[1, 2]
        name: extensions.LiteralString

    def lay_out(**margins: extensions.Unpack[Margins]):
        return margins["top"], type(margins["name"])

    shape = call_of(lay_out)
    assert {shape.read(Reader(data, construct)) for data in inputs()} == {(1, str), (2, str)}
    assert {each["top"] for each in values_of(shape_of(Margins))} == {1, 2}


def test_a_parameter_without_a_hint_follows_its_default_its_overloads_or_its_base():
    def tune(mode=Mode.FAST, names=("a", "b")):
        return mode, tuple(map(type, names)), names == ("a", "b")

    @typing.overload
    def pick(key: int): ...
    @typing.overload
    def pick(key: bytes): ...
    def pick(key):
        return type(key)

    class Shop(Store):
        def __init__(self, name):
            self.name = name

    def results(shape):
        return {shape.read(Reader(data, construct)) for data in inputs()}

    data = MARKER + b"\1\1" + MARKER + b"\1x"
    assert call_of(tune).read(Reader(data, construct)) == (Mode.SAFE, (str, str), False)
    assert results(call_of(pick)) == {int, bytes}
    Shop.__abstractmethods__ = frozenset()
    assert {type(each.name) for each in results(call_of(Shop, context_of(Shop)))} == {str}


@dataclasses.dataclass
class Job:
    hooks: list[Callable[[], int]]
    owner: Callable[[], int] | list[int] | str
    retry: Callable[[], int] | None = None
    priority: int = 0


def test_inputs_from_before_a_type_could_be_built_keep_their_meaning():
    shape, seven = shape_of(Job), struct.pack("<q", 7)
    stored = b"\0me\xff" + b"\1\0" + b"\1" + seven
    assert shape.read(Reader(stored, construct)) == Job([], "me", None, 7)
    job = shape.read(Reader(MARKER + b"\1" + seven + b"\0" + stored, construct))
    assert (job.hooks[0](), job.owner, job.priority) == (7, "me", 7)
    assert shape.read(Reader(shape.write(Job([int], "me")), construct)).hooks[0]() == 0


def test_a_quoted_name_is_looked_up_in_the_module_that_wrote_it(tmp_path, monkeypatch):
    head = "import typing, dataclasses\nclass Cell: ...\n"
    (tmp_path / "sheet_rows.py").write_text(
        f"{head}Row = list['Cell']\nMaybe = typing.Union['Cell', int]\n"
        "Text: typing.TypeAlias = 'tuple[Cell]'\nC = typing.TypeVar('C', bound='Cell')\n"
        "T = typing.TypeVar('T')\n"
        "@dataclasses.dataclass\nclass Slot(typing.Generic[T]):\n    item: T\n"
    )
    (tmp_path / "sheet.py").write_text(
        f"{head}import sheet_rows as rows\nOwn = list['Cell']\nHeld = rows.Slot['Cell']\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    sheet = importlib.import_module("sheet")

    def homes(hint, part):
        values = values_of(shape_of(hint, ["sheet", "sheet_rows"]))
        return {type(it).__module__ for value in values for it in part(value)}

    assert homes(sheet.rows.Row, list) == {"sheet_rows"}
    assert homes("rows.Text", list) == {"sheet_rows"}
    assert homes(sheet.rows.C, lambda it: [it]) == {"sheet_rows"}
    assert homes(sheet.Held, lambda it: [it.item]) == {"sheet"}
    both = tuple[list[sheet.Own], list[sheet.rows.Row]]
    assert homes(both, lambda it: sum(it[0], [])) == {"sheet"}  # noqa: RUF017
    assert homes(both, lambda it: sum(it[1], [])) == {"sheet_rows"}  # noqa: RUF017


def test_names_that_exist_only_for_a_type_checker_can_be_imported(tmp_path, monkeypatch):
    head = "import typing\nif typing.TYPE_CHECKING:\n"
    (tmp_path / "unit_kinds.py").write_text(f"{head}    Unit = typing.Literal['kg']\n")
    (tmp_path / "units.py").write_text(
        f"{head}    from unit_kinds import Unit\n    from _typeshed import SupportsRead\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("units")
    values = values_of(shape_of("tuple[Unit, SupportsRead[bytes]]", ["units"]))
    assert {(unit, type(file)) for unit, file in values} == {("kg", io.BytesIO)}


def test_a_campaign_solves_within_constraints_and_writes_tests_that_fail(python, run_tests):
    source = """
        from types import SimpleNamespace as Limit
        from typing import Annotated, Callable, Protocol

        class Meter(Protocol):
            def level(self) -> int: ...

        class Pump: ...

        def weekday(day: Annotated[int, Limit(ge=1, le=7)]):
            return "MTWTFSS"[day - 1]

        def year(number: Annotated[int, Limit(gt=1000)]):
            assert number != 31337

        def check(meter: Meter, kind: type[Pump]):
            assert meter.level() != 4242

        def retry(delay: Callable[[int], int] | None = None):
            assert delay is None or delay(1) != 999
    """
    campaign = python(source, runs=8000)
    assert [each["summary"].split()[0] for each in campaign.findings] == ["AssertionError"] * 3
    assert run_tests().startswith("3 failed")
