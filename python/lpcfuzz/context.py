"""Where a hint was written, and what its type variables stand for there."""

import typing
from typing import Any, NamedTuple


class Context(NamedTuple):
    module: str
    owner: type | None = None
    variables: tuple[tuple[object, object], ...] = ()
    declared: tuple[typing.TypeVar, ...] = ()  # in brackets, after a class's or function's name

    def resolve(self, hint: Any) -> object:
        """The hint without type variables."""
        if isinstance(hint, typing.TypeVar):
            constraint = hint.__constraints__[0] if hint.__constraints__ else int
            bound = hint.__bound__ or constraint
            if isinstance(bound, typing.ForwardRef):
                bound = typing.ForwardRef(bound.__forward_arg__, module=hint.__module__)
            return dict(self.variables).get(hint, bound)
        variables = getattr(hint, "__parameters__", ()) if typing.get_origin(hint) else ()
        return hint[tuple(map(self.resolve, variables))] if variables else hint

    def within(self, generic: Any, arguments: tuple[object, ...]) -> "Context":
        """That of a class or an alias that is given these arguments here."""
        is_class = isinstance(generic, type)
        names = vars(generic).get("__parameters__", ()) if is_class else generic.__type_params__
        variables = tuple(zip(names, map(self.resolve, arguments), strict=False))
        declared = getattr(generic, "__type_params__", ())
        return Context(generic.__module__, generic if is_class else None, variables, declared)

    def inherited_from(self, base: type) -> "Context":
        """That of a hint that the owner has from this base."""
        context = self
        while (cls := context.owner) and cls is not base:
            parents = (*vars(cls).get("__orig_bases__", ()), *cls.__bases__)
            parent = next(it for it in parents if base in getattr(_class_of(it), "__mro__", ()))
            context = context.within(_class_of(parent), typing.get_args(parent))
        return context._replace(owner=self.owner)


def context_of(cls: type) -> Context:
    return Context(cls.__module__).within(cls, ())


def _class_of(hint: object) -> object:
    return typing.get_origin(hint) or hint


def definer_of(cls: type, *names: str) -> type:
    return next((base for base in cls.__mro__ if vars(base).keys() & names), cls)


def declarer_of(cls: type, parameter: str) -> type:
    """The class that wrote the hint for this parameter of the constructor."""
    definer = definer_of(cls, "__init__", "__new__")
    code = getattr(vars(definer).get("__init__"), "__code__", None)
    field = getattr(definer, "__dataclass_fields__", {}).get(parameter)
    if not field or not code or not code.co_filename.startswith("<"):
        return definer
    bases = reversed(definer.__mro__)
    return next(it for it in bases if field in getattr(it, "__dataclass_fields__", {}).values())
