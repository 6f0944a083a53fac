"""The standard library's classes that have no hints, and are built by an expression."""

import re
import types
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from lpcfuzz.expressions import Evaluated, Expression
from lpcfuzz.shapes import Many, Shape, Tuple, Union


def _between(low: int, high: int) -> object:
    return Annotated[int, types.SimpleNamespace(ge=low, le=high)]


# A part of an expression is a hint, or one of these, made from the class's own type arguments.
FIRST, LAST, ITEMS, PAIRS = object(), object(), object(), object()

Small = _between(-1000, 1000)
# Arbitrary patterns would mostly be invalid, and some would take exponential time.
Patterns = Literal["", ".*", r"\w+", r"\s+", r"(\d+)", r"(\w+)\W(\w+)", "^.", "$"]
BytePatterns = Literal[b"", b".*", rb"\w+", rb"\s+", rb"(\d+)", rb"(\w+)\W(\w+)", b"^.", b"$"]

# By module and name, so that a module is imported only if a hint uses it.
PLAIN: dict[str, object] = {
    "abc.Hashable": int | str | bytes | tuple[int, ...] | None,
    "abc.Sized": list[int] | str | dict[str, int],
    "abc.Buffer": bytes | bytearray,
    "abc.ByteString": bytes | bytearray,
    "typing_extensions.Buffer": bytes | bytearray,
    "numbers.Number": int | float,
    "numbers.Complex": int | float,
    "numbers.Real": int | float,
    "numbers.Rational": int,
    "numbers.Integral": int,
}
EXPRESSIONS: dict[str, tuple[object, ...]] = {
    "abc.Container": ("{0}", ITEMS),
    "abc.Reversible": ("{0}", ITEMS),
    "abc.Generator": ("(it for it in {0})", ITEMS),
    "abc.KeysView": ("dict.fromkeys({0}).keys()", ITEMS),
    "abc.ValuesView": ("dict(enumerate({0})).values()", ITEMS),
    "abc.ItemsView": ("dict({0}).items()", PAIRS),
    "abc.Awaitable": ("asyncio.sleep(0, {0})", FIRST),
    "abc.Coroutine": ("asyncio.sleep(0, {0})", LAST),
    **dict.fromkeys(
        ["abc.AsyncIterable", "abc.AsyncIterator", "abc.AsyncGenerator"],
        ("(await asyncio.sleep(0, it) for it in {0})", ITEMS),
    ),
    "builtins.mappingproxy": ("types.MappingProxyType(dict({0}))", PAIRS),
    "builtins.module": ("types.ModuleType('module')",),
    "builtins.range": ("range({0}, {1}, {2} or 1)", Small, Small, Small),
    "builtins.slice": ("slice({0}, {1}, {2} or None)", int | None, int | None, int),
    "collections.defaultdict": (
        "collections.defaultdict(lambda it={0}: copy.copy(it), {1})",
        LAST,
        PAIRS,
    ),
    "contextlib.AbstractContextManager": ("contextlib.nullcontext({0})", FIRST),
    "contextlib.AbstractAsyncContextManager": ("contextlib.nullcontext({0})", FIRST),
    **dict.fromkeys(
        ["datetime.tzinfo", "datetime.timezone"],
        ("datetime.timezone(datetime.timedelta(minutes={0}))", _between(-1439, 1439)),
    ),
    "io.TextIOBase": ("io.StringIO({0})", str),
    "io.TextIOWrapper": ("io.TextIOWrapper(io.BytesIO({0}.encode()), 'utf-8')", str),
    "io.IOBase": ("io.BytesIO({0})", bytes),
    "io.BufferedIOBase": ("io.BytesIO({0})", bytes),
    "io.BufferedReader": ("io.BufferedReader(io.BytesIO({0}))", bytes),
    "ipaddress.IPv4Address": ("ipaddress.IPv4Address({0})", _between(0, 2**32 - 1)),
    "ipaddress.IPv6Address": ("ipaddress.IPv6Address({0} % 2**128)", int),
    "logging.Logger": ("logging.getLogger('lpcfuzz')",),
}
MODULE = re.compile(r"(?<![\w.])(?!dict\.)([a-z]+)\.")  # one that an expression uses

# What the constructor of a built-in class takes, and so that of a subclass which has none.
ARGUMENTS: dict[type, object] = {
    BaseException: str,
    **{each: each for each in (str, bytes, int, float)},
    **dict.fromkeys([list, tuple, set, frozenset], list[int]),
    dict: dict[str, int],
}


def _evaluated(cls: type, source: str, *parts: Shape) -> Shape:
    imports = MODULE.findall(source)
    return Evaluated(Expression(source, *imports), lambda value: isinstance(value, cls), *parts)


def shape_of(cls: type, given: Sequence[Shape], of: Callable[[object], Shape]) -> Shape | None:
    """`given` are the shapes of its type arguments."""
    module = cls.__module__.lstrip("_").replace("collections.abc", "abc")
    name = f"{module}.{cls.__name__}"
    if name in PLAIN:
        return of(PLAIN[name])
    if name in ("re.Pattern", "re.Match"):
        return _regular(cls, bool(given) and type(given[0]) is type(of(bytes)), of)
    if name not in EXPRESSIONS:
        return None
    first, last = (given[0], given[-1]) if given else (of(int), of(Any))
    made = {
        FIRST: first,
        LAST: last,
        ITEMS: Many(first, list),
        PAIRS: Many(Tuple(first, last), list),
    }
    source, *parts = EXPRESSIONS[name]
    shapes = [made[each] if type(each) is object else of(each) for each in parts]
    return _evaluated(cls, str(source), *shapes)


def _regular(cls: type, is_binary: bool, of: Callable[[object], Shape]) -> Shape:
    text = of(bytes if is_binary else str)
    if cls.__name__ == "Match":
        return _evaluated(cls, f"re.match({'b' * is_binary}'(?s)(.*)', {{0}})", text)
    return Union(
        _evaluated(cls, "re.compile({0})", of(BytePatterns if is_binary else Patterns)),
        _evaluated(cls, "re.compile(re.escape({0}))", text),
    )


def argument_of(cls: type) -> object:
    """The hint for the one argument of a class that a built-in base constructs; or None."""
    base = next((each for each in ARGUMENTS if issubclass(cls, each)), None)
    generic = [it for it in getattr(cls, "__orig_bases__", ()) if type(it) is types.GenericAlias]
    return next((it for it in generic if it.__origin__ is base), base and ARGUMENTS[base])


def unwrap(value: Any) -> object:
    """The argument that `argument_of` describes."""
    return str(value) if isinstance(value, BaseException) else value


def constrained_base(cls: type) -> object:
    """For the classes that pydantic 1's conint and its kin make, the type that they constrain."""
    if not any(each.__name__.startswith("Constrained") for each in cls.__mro__[1:]):
        return None
    base: Any = next(
        (it for it in (int, float, str, bytes, list, set) if issubclass(cls, it)), None
    )
    return base[cls.item_type] if base and hasattr(cls, "item_type") else base
