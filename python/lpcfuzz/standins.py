"""Values for hints that describe behaviour and not data: callables, classes and protocols."""

import abc
import functools
import inspect
import io
import sys
import types
import typing
from collections.abc import AsyncIterator, Awaitable, Coroutine, Generator, Iterator
from typing import TYPE_CHECKING, Annotated, Any

from lpcfuzz import forms, scalars
from lpcfuzz.context import Context, context_of, definer_of
from lpcfuzz.expressions import Evaluated, Expression
from lpcfuzz.shapes import Many, Shape, Unbuildable, Union
from lpcfuzz.signatures import hints_of, signature_of

if TYPE_CHECKING:
    from lpcfuzz.hints import Shapes

EMPTY = inspect.Signature.empty
ANY_CLASS = (int, str, float, bool, bytes, list, dict)
NOT_MEMBERS = {"__init__", "__init_subclass__", "__subclasshook__", "__annotate_func__"}

# A result that can be used only once is made anew by each call, from its items or its value.
ITEMS_AS = {
    Iterator: "iter(_result)",
    Generator: "(it for it in _result)",
    AsyncIterator: "(await asyncio.sleep(0, it) for it in _result)",
}
AWAITED = "asyncio.sleep(0, {})"

# What Python itself demands of these methods, whatever their hints say.
RESULTS: dict[str, object] = {
    "__len__": Annotated[int, types.SimpleNamespace(ge=0, le=1000)],
    "__hash__": int,
    "__bool__": bool,
    "__str__": str,
    "__repr__": str,
}

# A made-up method always gives the same result, so a made-up file would never end, and made-up
# numbers would have no order. A protocol that asks only for these gets the real thing.
FILE_METHODS = {"read", "readline", "readlines", "write", "writelines"}
NUMBERS = (int, float)
NUMERIC_WORDS = {"int", "float", "bool", "object", "Any", "Self", "_empty"}


def _function_in(member: object) -> Any:
    function = getattr(member, "fget", None) or getattr(member, "__func__", member)
    return function if inspect.isfunction(function) else None


def _members(cls: Any) -> dict[str, object]:
    """What a class must supply: each name, with its definition, or its hint if it has none."""
    if not forms.is_protocol(cls):
        return {name: inspect.getattr_static(cls, name) for name in sorted(cls.__abstractmethods__)}
    members: dict[str, object] = {}
    for base in reversed(cls.__mro__):
        if base.__name__ not in ("object", "Protocol", "Generic"):
            members |= hints_of(base)
            members |= {name: it for name, it in vars(base).items() if _function_in(it)}
    own = {*NOT_MEMBERS, "__class_getitem__", "__annotate__"}
    return {name: member for name, member in members.items() if name not in own}


def _spelling(hint: object) -> str:
    """The same for a hint whether or not it is quoted."""
    text = hint.__name__ if isinstance(hint, type) else getattr(hint, "__forward_arg__", str(hint))
    return text.replace("typing.", "").strip("'\"")


def _spellings(member: object) -> list[str]:
    """Of a method's result and then its parameters, or of an attribute."""
    if not (function := _function_in(member)):
        return [_spelling(member)]
    signature = signature_of(function)
    parameters = list(signature.parameters.values())[not isinstance(member, staticmethod) :]
    needed = [it for it in parameters if it.default is EMPTY and "VAR" not in it.kind.name]
    return [*map(_spelling, [signature.return_annotation, *(it.annotation for it in needed)])]


def _supplies(cls: type, name: str, wanted: object) -> bool:
    """Whether it has the member with the same hints. A name alone may be a coincidence."""
    annotated = [hints_of(base)[name] for base in cls.__mro__ if name in hints_of(base)]
    found = next(iter(annotated), inspect.getattr_static(cls, name, None))
    if inspect.isfunction(found) != inspect.isfunction(wanted) or found is None:
        return False
    own, asked = _spellings(found), _spellings(wanted)
    agree = (a == b or b in ("Any", "_empty") for a, b in zip(own, asked, strict=False))
    return len(own) == len(asked) and all(agree)


def _is_concrete(cls: type) -> bool:
    """And has a name by which a test can reach it."""
    return not (inspect.isabstract(cls) or forms.is_protocol(cls) or "<" in cls.__qualname__)


def _built_ins(cls: type, members: dict[str, object], context: Context) -> list[type]:
    words = {word for member in members.values() for word in _spellings(member)}
    given = {_spelling(hint) for _, hint in context.variables}
    if members.keys() & FILE_METHODS and all(hasattr(io.StringIO, name) for name in members):
        text = " ".join(words | given)
        if "bytes" in text or "str" in text or words <= {"_empty", "Any"}:
            return [io.BytesIO if "bytes" in text else io.StringIO]
    variables = {word for word in words if word.lstrip("~+-_").startswith("T") and len(word) < 12}
    is_numeric = words - variables <= {*NUMERIC_WORDS, cls.__name__} and given <= NUMERIC_WORDS
    if is_numeric or cls.__module__ in forms.HOMES:
        return [kind for kind in NUMBERS if all(_is_operator(kind, name) for name in members)]
    return []


def _is_operator(kind: type, name: str) -> bool:
    return name.startswith("__") and hasattr(kind, name)


class StandIns:
    def __init__(self, shapes: "Shapes", modules: list[str]) -> None:
        self._shapes, self._modules = shapes, modules

    @functools.cached_property
    def _classes(self) -> list[type]:
        """The concrete ones under test, in an order that does not depend on the imports."""
        found = {
            each
            for name in self._modules
            for each in getattr(sys.modules.get(name), "__dict__", {}).values()
            if issubclass(type(each), type)  # isinstance would ask a proxy for its __class__
            if each.__module__ in self._modules and _is_concrete(each)
        }
        return sorted(found, key=lambda each: (each.__module__, each.__qualname__))

    def _fitting(self, cls: type) -> list[type]:
        """The classes under test that have a protocol's members without extending it."""
        members = _members(cls).items()
        others = (each for each in self._classes if cls not in each.__mro__)
        return [it for it in others if members and all(_supplies(it, *each) for each in members)]

    def _lambda(
        self, result: Any, context: Context, parts: list[Shape], *, is_async: bool = False
    ) -> str:
        """Source for a function that takes anything. Adds the shape of its result to `parts`."""
        result, context = self._shapes.evaluated(Any if result is EMPTY else result, context)
        origin, arguments = typing.get_origin(result) or result, typing.get_args(result) or (Any,)
        body = "_result"
        if origin in ITEMS_AS:
            body, is_async = ITEMS_AS[origin], is_async and origin is not AsyncIterator
            parts.append(Many(self._shapes.of(arguments[0], context), list))
        elif origin in (Awaitable, Coroutine):
            body = AWAITED.format(body)
            parts.append(self._shapes.of(arguments[-1], context))
        else:
            parts.append(self._shapes.of(result, context))
        body = AWAITED.format(body) if is_async else body
        return f"lambda *_, _result={{{len(parts) - 1}}}, **__: {body}"

    def function(self, result: object, context: Context) -> Shape:
        parts: list[Shape] = []
        return Evaluated(_expression(self._lambda(result, context, parts)), callable, *parts)

    def class_object(self, hint: Any, context: Context) -> Shape:
        """For type[hint]."""
        hint, context = self._shapes.evaluated(hint, context)
        if isinstance(hint, typing.TypeVar):
            return self.class_object(context.resolve(hint), context)
        if typing.get_origin(hint) in (typing.Union, types.UnionType):
            return Union(*(self.class_object(each, context) for each in typing.get_args(hint)))
        if hint is object or forms.name_of(hint) == "Any":
            return scalars.OneOf(ANY_CLASS)
        cls = context.owner if forms.name_of(hint) == "Self" else typing.get_origin(hint) or hint
        if not isinstance(cls, type) or cls is types.NoneType:
            return Unbuildable(f"lpcfuzz cannot build a type[{hint}]")
        classes = [cls] * _is_concrete(cls) + [it for it in self._classes if cls in it.__mro__[1:]]
        classes += self._fitting(cls) if forms.is_protocol(cls) else []
        if classes:
            return scalars.OneOf(classes)
        made_up = self._made_up(cls, context_of(cls), is_instance=False)
        return made_up[0] if made_up else Unbuildable(f"no class under test is a {cls.__name__}")

    def instances(self, cls: type, context: Context) -> list[Shape]:
        """For a protocol or an abstract class, besides its subclasses."""
        if not forms.is_protocol(cls):
            return self._made_up(cls, context)
        built_ins = _built_ins(cls, _members(cls), context)
        shapes = [self._shapes.of(each, context) for each in built_ins + self._fitting(cls)]
        return shapes if built_ins else shapes + self._made_up(cls, context)

    def _made_up(self, cls: Any, context: Context, *, is_instance: bool = True) -> list[Shape]:
        """A class with the missing members. Extending a class must not run the user's code."""
        is_protocol = forms.is_protocol(cls)
        is_watched = definer_of(cls, "__init_subclass__") not in (object, typing.Generic)
        if not is_protocol and (type(cls) is not abc.ABCMeta or is_watched):
            return []
        parts: list[Shape] = [] if is_protocol else [scalars.OneOf([cls])]
        entries = [
            f"{name}={self._member(cls, name, member, context, parts)}"
            for name, member in _members(cls).items()
        ]
        bases = "()" if is_protocol else "({0},)"
        source = f"type({cls.__name__!r}, {bases}, dict({', '.join(entries)}))"
        if is_instance:
            arguments = []
            for name, shape, passed in [] if is_protocol else self._needed(cls, context):
                arguments.append(f"{name}=" * bool(passed) + f"{{{len(parts)}}}")
                parts.append(shape)
            source += f"({', '.join(arguments)})"
        names = list(_members(cls))
        return [
            Evaluated(_expression(source), lambda it: all(hasattr(it, n) for n in names), *parts)
        ]

    def _needed(self, cls: type, context: Context) -> list[tuple[str, Shape, str]]:
        """The parameters of the constructor that cannot be left out."""
        listed = signature_of(cls).parameters
        return [
            each
            for each in self._shapes.parameters(cls, context)
            if "*" not in each.passed and listed[each.name].default is EMPTY
        ]

    def _member(
        self, cls: type, name: str, member: object, context: Context, parts: list[Shape]
    ) -> str:
        function = _function_in(member)
        homes = (it for it in cls.__mro__ if name in vars(it) or name in hints_of(it))
        context = context.inherited_from(next(homes))
        hint = RESULTS.get(name, signature_of(function).return_annotation if function else member)
        hint, context = self._shapes.evaluated(Any if hint is EMPTY else hint, context)
        is_attribute = not function or isinstance(member, property)
        is_async = inspect.iscoroutinefunction(function)
        if forms.name_of(hint) == "Self" or (typing.get_origin(hint) or hint) in cls.__mro__[:-1]:
            body = AWAITED.format("self") if is_async else "self"
            return f"{'property' * is_attribute}(lambda self, *_, **__: {body})"
        if not is_attribute:
            return self._lambda(hint, context, parts, is_async=is_async)
        hint = typing.get_args(hint)[0] if forms.name_of(hint) == "ClassVar" else hint
        parts.append(self._shapes.of(hint, context))
        return f"{{{len(parts) - 1}}}"


def _expression(source: str) -> Expression:
    return Expression(source, *["asyncio"] * ("asyncio." in source))
