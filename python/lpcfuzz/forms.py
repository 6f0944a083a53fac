"""Recognizes typing's forms by name, since typing_extensions has its own copy of many."""

import typing
from typing import Any

HOMES = ("typing", "typing_extensions")


def name_of(hint: object) -> str:
    """Such as "Unpack" for Unpack[X]; empty if it is no form of typing's."""
    form = typing.get_origin(hint) or hint
    if getattr(form, "__module__", None) not in HOMES or isinstance(form, typing.TypeVar):
        return ""
    return str(getattr(form, "_name", None) or getattr(form, "__name__", ""))


def is_typeddict(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, dict) and hasattr(cls, "__required_keys__")


def is_protocol(cls: object) -> bool:
    return bool(getattr(cls, "_is_protocol", False))


def unstarred(hint: Any) -> Any:
    """X, given *X or Unpack[X]; otherwise None."""
    if name_of(hint) == "Unpack":
        return typing.get_args(hint)[0]
    return tuple[hint.__args__] if getattr(hint, "__unpacked__", False) is True else None
