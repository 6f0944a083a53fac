"""What a parameter that has no hint takes, where the code says so in another way."""

import enum
import inspect
import pathlib
import typing
from collections.abc import Callable, Container
from typing import Any

from lpcfuzz.context import Context, context_of
from lpcfuzz.signatures import signature_of


def hint_from(default: object, known: Container[object]) -> object:
    """The hint for values like this default, or None. `known` are the classes that need none."""
    kind: Any = type(default)
    if kind in known or isinstance(default, enum.Enum):
        return kind
    if isinstance(default, pathlib.Path):
        return pathlib.Path
    if kind not in (list, tuple, set, frozenset, dict):
        return None
    items: Any = default
    columns = [items, items.values()] if kind is dict else [items]
    hints = [{hint_from(item, known) for item in column} for column in columns]
    if any(len(each) != 1 or None in each for each in hints):
        return None  # it is empty or mixed, and does not show what an item may be
    arguments = tuple(each.pop() for each in hints)
    return kind[arguments * len(items) if kind is tuple else arguments]


def _hints_in(function: Callable[..., object]) -> dict[str, object]:
    listed = signature_of(getattr(function, "__func__", function)).parameters.values()
    return {each.name: each.annotation for each in listed if each.annotation is not each.empty}


def _from_overloads(function: Any, name: str) -> list[object]:
    """Hints from different overloads may not go together, so only one parameter may vary."""
    is_named = hasattr(function, "__qualname__")
    overloads = [_hints_in(each) for each in typing.get_overloads(function)] if is_named else []

    def others(hints: dict[str, object]) -> dict[str, object]:
        return {key: hint for key, hint in hints.items() if key != name}

    return [it[name] for it in overloads if name in it and others(it) == others(overloads[0])]


def borrowed_hints(function: Any, name: str, context: Context) -> list[tuple[object, Context]]:
    """Those of its overloads, of the method that it overrides, or of its class's built-in base."""
    cls = function if isinstance(function, type) else None
    method = inspect.getattr_static(cls, "__init__") if cls else function
    if hints := _from_overloads(method, name):
        return [(hint, context) for hint in hints]
    owner = context.owner
    for base in owner.__mro__ if owner else ():
        member = vars(base).get(getattr(method, "__name__", ""))
        member = getattr(member, "__func__", member)
        if owner and inspect.isfunction(member) and name in (inherited := _hints_in(member)):
            return [(inherited[name], context_of(owner).inherited_from(base))]
    # The arguments of such a class go to the built-in's __new__ too.
    bases = [it for it in (str, bytes, int, float) if cls and cls.__new__ is it.__new__]
    return [(base, context) for base in bases if len(signature_of(function).parameters) == 1]
