"""Turns type hints into shapes."""

import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import inspect
import io
import math
import os
import pathlib
import sys
import types
import typing
import uuid
from collections import abc
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from lpcfuzz import names, scalars
from lpcfuzz.context import Context, declarer_of
from lpcfuzz.shapes import (
    Built,
    Many,
    Named,
    Omissible,
    Parameter,
    Shape,
    Tuple,
    Unbuildable,
    Union,
)

SCALARS: dict[object, Callable[[], Shape]] = {
    None: lambda: scalars.OneOf([None]),
    types.NoneType: lambda: scalars.OneOf([None]),
    bool: lambda: scalars.OneOf([False, True]),
    int: scalars.Integer,
    float: scalars.Float,
    str: scalars.Text,
    typing.LiteralString: scalars.Text,
    bytes: scalars.Bytes,
    datetime.date: scalars.Date,
    datetime.time: scalars.Time,
    datetime.datetime: scalars.DateTime,
    datetime.timedelta: scalars.Duration,
    uuid.UUID: scalars.Uuid,
}

# Classes whose constructors have no hints: what to build them from, and how to get that back.
WRAPPERS: dict[object, tuple[Callable[..., object], object, Callable[[Any], object]]] = {
    bytearray: (bytearray, bytes, bytes),
    memoryview: (memoryview, bytes, bytes),
    complex: (complex, float, lambda value: value.real),
    decimal.Decimal: (decimal.Decimal, int | str, str),
    fractions.Fraction: (fractions.Fraction, int | str, str),
    pathlib.Path: (pathlib.Path, str, str),
    pathlib.PurePath: (pathlib.PurePath, str, str),
    os.PathLike: (pathlib.Path, str, str),
    io.StringIO: (io.StringIO, str, io.StringIO.getvalue),
    io.BytesIO: (io.BytesIO, bytes, io.BytesIO.getvalue),
}
WRAPPERS |= {typing.TextIO: WRAPPERS[io.StringIO], typing.BinaryIO: WRAPPERS[io.BytesIO]}

COLLECTIONS: dict[object, Callable[[Any], object]] = {
    **dict.fromkeys([list, abc.Sequence, abc.MutableSequence, abc.Collection, abc.Iterable], list),
    **dict.fromkeys([set, abc.Set, abc.MutableSet], set),
    frozenset: frozenset,
}
MAPPINGS = (dict, abc.Mapping, abc.MutableMapping)
QUALIFIERS: tuple[object, ...] = (
    typing.Annotated,
    typing.Final,
    typing.Required,
    typing.NotRequired,
)
if sys.version_info >= (3, 13):
    QUALIFIERS += (typing.ReadOnly,)

Anything = None | bool | int | float | str | bytes | list[Any] | dict[str, Any]


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)


def _hints_of(cls: type) -> Mapping[str, object]:
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(cls, format=annotationlib.Format.FORWARDREF)
    return cls.__annotations__


def why_unbuildable(shape: Shape) -> str | None:
    """A collection that could only ever be empty is not worth building either."""
    while isinstance(shape, Named | Many):
        shape = shape.parts[0]
    if shape.height < math.inf:
        return None
    causes = [shape]
    for cause in causes:
        if isinstance(cause, Unbuildable):
            return cause.reason
        causes += [part for part in cause.parts if part.height == math.inf and part not in causes]
    return "its type contains itself without end"


def _is_starred(hint: object) -> bool:
    return getattr(hint, "__unpacked__", False) or typing.get_origin(hint) is typing.Unpack


def _needs_nothing(cls: type) -> bool:
    """The standard library has no hints, so only a trial shows what its constructors accept."""
    try:
        signature_of(cls)
        cls()
    except Exception:
        return False
    return True


class Shapes:
    """The shapes of one campaign. Use none before `settle`."""

    def __init__(self, modules: Iterable[str]) -> None:
        self._modules = list(modules)
        self._named: dict[object, Named] = {}

    def parameters(
        self, function: Callable[..., object], context: Context, *, skip_self: bool = False
    ) -> list[Parameter]:
        """For a class, `context` is its own."""
        listed = list(signature_of(function).parameters.values())[skip_self:]
        has_rest = any(each.kind is each.VAR_POSITIONAL for each in listed)

        def home(name: str) -> Context:
            if isinstance(function, type):
                return context.inherited_from(declarer_of(function, name))
            own = getattr(function, "__type_params__", ())
            return context._replace(declared=(*context.declared, *own))

        return [
            self._parameter(each, home(each.name), has_rest)
            for each in listed
            if each.annotation is not each.empty or "VAR" not in each.kind.name
        ]

    def _parameter(self, given: inspect.Parameter, context: Context, has_rest: bool) -> Parameter:
        hint, has_default = given.annotation, given.default is not given.empty
        if hint is given.empty and type(given.default) in SCALARS:
            hint = type(given.default)
        shape = (
            Unbuildable("it has no type hint") if hint is given.empty else self.of(hint, context)
        )
        if given.kind is given.VAR_POSITIONAL:
            return Parameter(given.name, Many(shape, list), "*")
        if given.kind is given.VAR_KEYWORD:
            return Parameter(given.name, self._mapping(scalars.Text(), shape), "**")
        by_name = given.kind is given.KEYWORD_ONLY
        if not by_name and (not has_default or has_rest or given.kind is given.POSITIONAL_ONLY):
            return Parameter(given.name, shape, "")
        return Parameter(given.name, Omissible(shape) if has_default else shape, "=")

    def settle(self, roots: Iterable[Shape]) -> None:
        shapes = list(dict.fromkeys(roots))
        seen = set(shapes)
        for shape in shapes:
            fresh = [part for part in dict.fromkeys(shape.parts) if part not in seen]
            seen.update(fresh)
            shapes += fresh
        while lowered := [shape for shape in shapes if shape.measure() < shape.height]:
            for shape in lowered:
                shape.height = shape.measure()
        for shape in shapes:
            shape.settle()

    def of(self, hint: Any, context: Context) -> Shape:
        if isinstance(hint, type | None) and hint in SCALARS:
            return SCALARS[hint]()
        # Classes and aliases can contain themselves; other hints do so only through a string.
        is_plain_class = isinstance(hint, type)
        key = (id(hint),) if is_plain_class else (repr(hint), type(hint), repr(context))
        if key not in self._named:
            named = self._named[key] = Named(hint)
            try:
                named.parts = [self._translate(hint, context)]
            except Exception as error:  # hints are the user's code, and may do anything
                named.parts = [Unbuildable(f"its hint {hint!r} gives {error!r}")]
        return self._named[key]

    def _translate(self, hint: Any, context: Context) -> Shape:
        origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
        if (meaning := self._meaning(hint, context)) is not hint:
            return self.of(meaning, context)
        if origin is typing.Union or origin is types.UnionType:
            return Union(*(self.of(each, context) for each in arguments))
        if origin is typing.Literal:
            return scalars.OneOf(arguments)
        if origin in SCALARS:
            return SCALARS[origin]()
        if origin in WRAPPERS:
            factory, inner, unwrap = WRAPPERS[origin]
            return self._wrapper(factory, self.of(inner, context), unwrap)
        if type(origin).__name__ == "TypeAliasType":
            return self.of(origin.__value__, context.within(origin, arguments))
        if shape := self._collection(hint, origin, arguments, context):
            return shape
        if isinstance(origin, type):
            return self._instance(origin, context.within(origin, arguments))
        return Unbuildable(f"lpcfuzz cannot build a {hint}")

    def _meaning(self, hint: Any, context: Context) -> object:
        """The hint that this one stands for, or itself."""
        if isinstance(hint, typing.ForwardRef):
            return hint.__forward_arg__
        if isinstance(hint, str):
            owners = context.owner.__mro__[::-1] if context.owner else ()
            local: dict[str, object] = {each.__name__: each for each in owners}
            local |= {each.__name__: each for each in context.declared}
            for owner in owners:
                local |= {name: it for name, it in vars(owner).items() if isinstance(it, type)}
            return names.evaluate(hint, context.module, local, self._modules)
        if isinstance(hint, typing.TypeVar):
            return context.resolve(hint)
        if isinstance(hint, dataclasses.InitVar):
            return hint.type
        if typing.get_origin(hint) in QUALIFIERS:
            return typing.get_args(hint)[0]
        if typing.get_origin(hint) is typing.IO:
            return typing.BinaryIO if typing.get_args(hint) == (bytes,) else typing.TextIO
        if hint is typing.Self and context.owner:
            return context.owner
        return Anything if hint is Any or hint is object else getattr(hint, "__supertype__", hint)

    def _wrapper(
        self, factory: Callable[..., object], inner: Shape, unwrap: Callable[[Any], object]
    ) -> Shape:
        return Built(factory, [Parameter("value", inner, "")], lambda value: [unwrap(value)])

    def _mapping(self, key: Shape, value: Shape) -> Shape:
        return Many(Tuple(key, value), typing.cast("Callable[[list[object]], object]", dict))

    def _collection(
        self, hint: object, origin: Any, arguments: tuple[Any, ...], context: Context
    ) -> Shape | None:
        def part(index: int, default: object = Any) -> Shape:
            return self.of(arguments[index] if arguments else default, context)

        if origin is tuple and any(map(_is_starred, arguments)):
            return Unbuildable(f"lpcfuzz cannot build a {hint}")
        if origin is tuple and (... in arguments or not repr(hint).endswith("]")):
            return Many(part(0), tuple)
        if origin is tuple:
            return Tuple(*map(part, range(len(arguments))))
        if origin in COLLECTIONS:
            return Many(part(0, Any if COLLECTIONS[origin] is list else int), COLLECTIONS[origin])
        if origin in MAPPINGS:
            return self._mapping(part(0, str), part(1))
        if origin is collections.OrderedDict:
            return self._wrapper(origin, self._mapping(part(0, str), part(1)), dict)
        if origin is collections.deque or origin is collections.Counter:
            return self._wrapper(origin, Many(part(0, int), list), list)
        if origin is abc.Iterator:
            return self._wrapper(iter, Many(part(0), list), list)
        return None

    def _instance(self, cls: Any, context: Context) -> Shape:
        if issubclass(cls, enum.Flag) and len(cls):
            return scalars.flags_of(cls)
        if issubclass(cls, enum.Enum):
            return scalars.OneOf(list(cls)) if len(cls) else self._subclass(cls, context)
        if typing.is_typeddict(cls):
            return Built(dict, [self._key(cls, name, context) for name in _hints_of(cls)])
        if inspect.isabstract(cls) or getattr(cls, "_is_protocol", False):
            return self._subclass(cls, context)
        is_standard = cls.__module__.partition(".")[0] in sys.stdlib_module_names
        if is_standard and cls.__module__ not in self._modules and not _needs_nothing(cls):
            return Unbuildable(f"lpcfuzz cannot build a {cls.__name__}")
        return Built(cls, self.parameters(cls, context))

    def _subclass(self, cls: type, context: Context) -> Shape:
        known = [each for each in type.__subclasses__(cls) if each.__module__ in self._modules]
        if cls.__module__ not in self._modules and not known:
            return Unbuildable(f"lpcfuzz cannot build a {cls.__name__}")
        if not known:
            return Unbuildable(f"{cls.__name__} is abstract, and no class under test extends it")
        return Union(*(self.of(each, context) for each in known))

    def _key(self, cls: Any, name: str, context: Context) -> Parameter:
        hints = _hints_of(cls)
        shape = self.of(hints[name], context)
        # Where hints are strings, the class cannot see their qualifiers.
        text = repr(hints[name])
        required = "NotRequired[" not in text and (
            "Required[" in text or name in cls.__required_keys__
        )
        return Parameter(name, shape if required else Omissible(shape), "=")
