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
from collections.abc import Callable, Iterable
from typing import Any

from lpcfuzz import additions, forms, names, scalars, standard, unhinted
from lpcfuzz.additions import Added
from lpcfuzz.constraints import Constrained, Constraint, constraints_in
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
    constructor_of,
)
from lpcfuzz.signatures import hints_of, signature_of
from lpcfuzz.standins import StandIns
from lpcfuzz.variadic import Keywords, Spliced

__all__ = ["SCALARS", "Shapes", "signature_of", "why_unbuildable"]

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
QUALIFIERS = ("Annotated", "Final", "Required", "NotRequired", "ReadOnly")
# For the forms that typing_extensions may have its own copy of, and those that mean a plain type.
FORMS: dict[str, object] = {
    "Any": Any,
    "LiteralString": str,
    "Self": typing.Self,
    "TypeGuard": bool,
    "TypeIs": bool,
}

MOST_QUOTES = 6  # an alias may be a string that names another, or itself

Anything = None | bool | int | float | str | bytes | list[Any] | dict[str, Any]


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


def _home_of(hint: object, context: Context) -> Context:
    module = getattr(hint, "__forward_module__", None) if type(hint) is typing.ForwardRef else None
    return context._replace(module=module) if isinstance(module, str) else context


def _has_signature(cls: type) -> bool:
    try:
        signature_of(cls)
    except (TypeError, ValueError):
        return False
    return True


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
        self._settled: set[Shape] = set()
        self._stand_ins = StandIns(self, self._modules)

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

        def parameter(given: inspect.Parameter) -> Parameter:
            own = self._parameter(given, home(given.name), has_rest)
            if given.annotation is not given.empty or given.default is not given.empty:
                return own
            borrowed = unhinted.borrowed_hints(function, given.name, home(given.name))
            options = [self.of(*each) for each in borrowed]
            return own._replace(shape=Added(Union(*options))) if options else own

        return [
            parameter(each)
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
        if hint is given.empty and (like := unhinted.hint_from(given.default, SCALARS | WRAPPERS)):
            shape = Added(self.of(like, context))
        if type(given.default).__name__ == "FieldInfo":  # as in `size: int = Field(gt=0)`
            shape = Constrained(shape, constraints_in([given.default]))
        if "VAR" in given.kind.name and (unpacked := self._unpacked(given, context)):
            return unpacked
        if given.kind is given.VAR_POSITIONAL:
            return Parameter(given.name, Many(shape, list), "*")
        if given.kind is given.VAR_KEYWORD:
            return Parameter(given.name, self._mapping(scalars.Text(), shape), "**")
        by_name = given.kind is given.KEYWORD_ONLY
        if not by_name and (not has_default or has_rest or given.kind is given.POSITIONAL_ONLY):
            return Parameter(given.name, shape, "")
        return Parameter(given.name, Omissible(shape) if has_default else shape, "=")

    def _unpacked(self, given: inspect.Parameter, context: Context) -> Parameter | None:
        """For *args or **kwargs whose hint describes all of them together."""
        try:
            hint, context = self.evaluated(given.annotation, context)
            if (inner := forms.unstarred(hint)) is None:
                return None
            inner = names.anchored(inner, hint, context.module, self._modules)
            inner, context = self.evaluated(inner, context)
            shape: Shape
            if given.kind is given.VAR_POSITIONAL:
                shape, passed = Spliced([self.of(inner, context)], 0, list), "*"
                may_be_empty = typing.get_args(inner)[1:] == (...,) or not typing.get_args(inner)
            else:
                cls = typing.get_origin(inner) or inner
                keys = self._keys(cls, context.within(cls, typing.get_args(inner)))
                shape, passed = Keywords(keys), "**"
                may_be_empty = all(isinstance(key.shape, Omissible) for key in keys)
        except Exception:  # the hint's own shape has the reason, and nothing is passed
            return None
        return Parameter(given.name, Omissible(Added(shape)) if may_be_empty else shape, passed)

    def evaluated(self, hint: Any, context: Context) -> tuple[Any, Context]:
        """The hint without quotes around it, and where it was written."""
        for _ in range(MOST_QUOTES):
            if isinstance(hint, str | typing.ForwardRef):
                context = _home_of(hint, context)
                hint = self._meaning(hint, context)
        return hint, context

    def settle(self, roots: Iterable[Shape]) -> None:
        additions.settle(list(roots), self._settled)

    def of(self, hint: Any, context: Context) -> Shape:
        if isinstance(hint, type | None) and hint in SCALARS:
            return SCALARS[hint]()
        # Classes and aliases can contain themselves; other hints do so only through a string.
        is_plain_class = isinstance(hint, type)
        context = _home_of(hint, context)
        key = (id(hint),) if is_plain_class else self._key_of(hint, context)
        if key not in self._named:
            named = self._named[key] = Named(hint)
            try:
                named.parts = [self._translate(hint, context)]
            except Exception as error:  # hints are the user's code, and may do anything
                named.parts = [Unbuildable(f"its hint {hint!r} gives {error!r}")]
        return self._named[key]

    def _key_of(self, hint: object, context: Context) -> tuple[object, ...]:
        try:
            homes = names.homes_in(hint, context.module, self._modules)
        except SyntaxError:  # translating it gives the reason
            homes = ()
        return repr(hint), type(hint), repr(context), homes

    def _translate(self, hint: Any, context: Context) -> Shape:
        origin, form = typing.get_origin(hint) or hint, forms.name_of(hint)
        arguments = names.arguments_of(hint, context.module, self._modules)
        if form in QUALIFIERS and arguments:
            shape, constraints = self.of(arguments[0], context), [*constraints_in(arguments[1:])]
            if form == "ReadOnly" and origin is not getattr(typing, form, None):
                return Added(shape)
            if constraints and arguments[0] in (decimal.Decimal, fractions.Fraction):
                shape = self._exact_number(arguments[0], constraints, context)
            return Constrained(shape, constraints) if constraints else shape
        if form in FORMS and hint is not getattr(typing, form, None):
            return Added(self.of(FORMS[form], context))
        if type(hint).__name__ == "TypeVarTuple":
            return Added(self.of(tuple[int, ...], context))
        if (meaning := self._meaning(hint, context)) is not hint:
            return self.of(meaning, context)
        if origin is typing.Union or origin is types.UnionType:
            return Union(*(self.of(each, context) for each in arguments))
        if form == "Literal":
            return scalars.OneOf(arguments)
        if origin in SCALARS:
            return SCALARS[origin]()
        if origin in WRAPPERS:
            factory, inner, unwrap = WRAPPERS[origin]
            return self._wrapper(factory, self.of(inner, context), unwrap)
        if type(origin).__name__ == "TypeAliasType":
            return self.of(origin.__value__, context.within(origin, arguments))
        if collection := self._collection(hint, origin, arguments, context):
            return collection
        if origin is abc.Callable:
            return Added(self._stand_ins.function(arguments[-1] if arguments else Any, context))
        if origin is type:
            return Added(self._stand_ins.class_object(arguments[0] if arguments else Any, context))
        if isinstance(origin, type):
            given = [self.of(each, context) for each in arguments]
            added = standard.shape_of(origin, given, lambda each: self.of(each, context))
            if added and inspect.isabstract(origin):
                return Union(*self._subclasses(origin, context), Added(added))
            if added:
                return Added(added)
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
            meaning = names.evaluate(hint, context.module, local, self._modules)
            if isinstance(meaning, str) and "'" not in hint and '"' not in hint:  # a quoted alias
                return names.anchored(meaning, meaning, context.module, self._modules)
            return meaning
        if isinstance(hint, typing.TypeVar):
            return context.resolve(hint)
        if isinstance(hint, dataclasses.InitVar):
            return hint.type
        if typing.get_origin(hint) is typing.IO:
            return typing.BinaryIO if typing.get_args(hint) == (bytes,) else typing.TextIO
        if hint is typing.Self and context.owner:
            return context.owner
        return Anything if hint is Any or hint is object else getattr(hint, "__supertype__", hint)

    def _wrapper(
        self, factory: Callable[..., object], inner: Shape, unwrap: Callable[[Any], object]
    ) -> Shape:
        return Built(factory, [Parameter("value", inner, "")], lambda value: [unwrap(value)])

    def _exact_number(self, cls: type, constraints: list[Constraint], context: Context) -> Shape:
        """Laid out as the bare class, but an int that it is made from is moved within bounds."""
        factory, inner, unwrap = WRAPPERS[cls]
        argument = Constrained(self.of(inner, context), constraints, rejects=False)
        named = Named(cls)
        named.parts = [self._wrapper(factory, argument, unwrap)]
        return named

    def _mapping(self, key: Shape, value: Shape) -> Shape:
        return Many(Tuple(key, value), typing.cast("Callable[[list[object]], object]", dict))

    def _collection(
        self, hint: object, origin: Any, arguments: tuple[Any, ...], context: Context
    ) -> Shape | None:
        def part(index: int, default: object = Any) -> Shape:
            return self.of(arguments[index] if arguments else default, context)

        if origin is tuple and any(starred := [forms.unstarred(each) for each in arguments]):
            parts = [self.of(a or b, context) for a, b in zip(starred, arguments, strict=True)]
            return Added(Spliced(parts, [*map(bool, starred)].index(True), tuple))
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
        if forms.is_typeddict(cls):
            built = Built(dict, self._keys(cls, context))
            return built if typing.is_typeddict(cls) else Added(built)
        if inspect.isabstract(cls) or forms.is_protocol(cls):
            return self._subclass(cls, context)
        if base := standard.constrained_base(cls):
            return Added(Constrained(self.of(base, context), constraints_in([cls])))
        is_standard = cls.__module__.partition(".")[0] in sys.stdlib_module_names
        is_foreign = is_standard and cls.__module__ not in self._modules
        if (argument := standard.argument_of(cls)) and self._hides_argument(cls, context):
            return Added(self._wrapper(cls, self.of(argument, context), standard.unwrap))
        if is_foreign and not _needs_nothing(cls):
            return Unbuildable(f"lpcfuzz cannot build a {cls.__name__}")
        return Built(cls, self.parameters(cls, context))

    def _hides_argument(self, cls: type, context: Context) -> bool:
        """A built-in constructor has no signature, or one without hints, as `list` has."""
        if not _has_signature(cls):
            return True
        is_built_in = constructor_of(cls).__module__ == "builtins"
        return is_built_in and any(
            isinstance(each.shape, Unbuildable) for each in self.parameters(cls, context)
        )

    def _subclasses(self, cls: type, context: Context) -> list[Shape]:
        known = [each for each in type.__subclasses__(cls) if each.__module__ in self._modules]
        return [self.of(each, context) for each in known]

    def _subclass(self, cls: type, context: Context) -> Shape:
        options = self._subclasses(cls, context)
        if forms.is_protocol(cls) or (not options and cls.__module__ in self._modules):
            options += map(Added, self._stand_ins.instances(cls, context))
        if cls.__module__ not in self._modules and not options:
            return Unbuildable(f"lpcfuzz cannot build a {cls.__name__}")
        if not options:
            return Unbuildable(f"{cls.__name__} is abstract, and no class under test extends it")
        return Union(*options)

    def _keys(self, cls: Any, context: Context) -> list[Parameter]:
        return [self._key(cls, name, context) for name in hints_of(cls)]

    def _key(self, cls: Any, name: str, context: Context) -> Parameter:
        hints = hints_of(cls)
        shape = self.of(hints[name], context)
        # Where hints are strings, the class cannot see their qualifiers.
        text = repr(hints[name])
        required = "NotRequired[" not in text and (
            "Required[" in text or name in cls.__required_keys__
        )
        return Parameter(name, shape if required else Omissible(shape), "=")
