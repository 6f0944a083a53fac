"""Finds the functions, classes and methods of a module, and which of them can be called."""

import enum
import functools
import inspect
import itertools
import math
import re
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from lpcfuzz import checks, factories, forms, scalars
from lpcfuzz.calls import Target, give_tags
from lpcfuzz.context import Context, context_of, definer_of
from lpcfuzz.hints import Shapes, signature_of, why_unbuildable
from lpcfuzz.loading import UsageError
from lpcfuzz.shapes import Built, Named, Parameter, Shape

ARITHMETIC = "add|sub|mul|matmul|truediv|floordiv|mod|divmod|pow|lshift|rshift|and|or|xor"
BINARY_OPERATOR = re.compile(rf"__(eq|ne|lt|le|gt|ge|[ri]?({ARITHMETIC}))__")

# The others take arguments that their hints do not describe, or are not for callers.
SPECIAL_METHOD = re.compile(
    r"__(call|str|repr|len|bool|iter|contains|hash|(get|set|del)item|reversed|next"
    rf"|neg|pos|abs|invert|round|int|float|complex|index|bytes)__|{BINARY_OPERATOR.pattern}"
)


@dataclass
class Survey:
    targets: list[Target] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # a name, and the reason
    is_harness: bool = False


def is_harness(function: object) -> bool:
    if not inspect.isfunction(function) or function.__name__ != "fuzz":
        return False
    hints = [each.annotation for each in signature_of(function).parameters.values()]
    return hints in ([bytes], ["bytes"], [inspect.Parameter.empty])


def _is_written(function: object) -> bool:
    """Leaves out what dataclasses and the like have generated."""
    return inspect.isfunction(function) and not function.__code__.co_filename.startswith("<")


def _why_uncallable(target: Target) -> str | None:
    for name, shape, passed in target.parameters:
        is_needed = "*" not in passed or shape.height == math.inf
        if is_needed and (reason := why_unbuildable(shape)):
            return f"{name}: {reason}"
    return None


def _admits_own_class(shape: Shape, cls: type) -> bool:
    """Whether the hint is `object`, `Any` or one of the class's bases."""
    seen = []
    while isinstance(shape, Named) and shape not in seen:
        if shape.hint is Any or any(shape.hint is base for base in cls.__mro__):
            return True
        seen.append(shape)
        shape = shape.parts[0]
    return False


class _Surveyor:
    def __init__(self, shapes: Shapes, under_test: set[str]) -> None:
        self.shapes, self.under_test, self.survey = shapes, under_test, Survey()
        self._factories: dict[type, list[Built]] = {}  # by the class that they return

    def add(self, module: ModuleType, name: str, member: Any) -> None:
        if inspect.isclass(member):
            self._add_class(module, name, member)
            return
        context = Context(getattr(member, "__module__", None) or module.__name__)
        self._try(module, name, member, context, lambda: self._parameters(member, context))

    def _try(
        self,
        module: ModuleType,
        name: str,
        function: Callable[..., object],
        context: Context,
        parameters: Callable[[], list[Parameter]],
        on_instance: str = "",
    ) -> None:
        try:
            target = Target(name, module.__name__, function, parameters(), on_instance)
            self.survey.targets.append(target)
            if cls := self._class_made_by(target, context):
                self._factories.setdefault(cls, []).append(Built(function, parameters()))
        except (ValueError, TypeError):
            self.survey.skipped[f"{module.__name__}.{name}"] = "its signature is unknown"

    def _parameters(
        self, function: Callable[..., object], context: Context, *, skip_self: bool = False
    ) -> list[Parameter]:
        """An overloaded function often has hints only in its overloads."""
        listed = list(signature_of(function).parameters.values())[skip_self:]
        needed = [
            each for each in listed if each.default is each.empty and "VAR" not in each.kind.name
        ]
        if inspect.isfunction(function) and any(each.annotation is each.empty for each in needed):
            function = next(iter(typing.get_overloads(function)), function)
        return self.shapes.parameters(function, context, skip_self=skip_self)

    def _class_made_by(self, target: Target, context: Context) -> type | None:
        """A method that returns its own class does not count, as it needs one to begin with."""
        function = target.function
        if isinstance(function, type) or target.on_instance == "get":
            return None
        signature = signature_of(function)
        if signature.return_annotation is signature.empty or inspect.iscoroutinefunction(function):
            return None
        cls = factories.class_of(self.shapes.of(signature.return_annotation, context))
        is_own = target.on_instance and cls is context.owner
        return cls if cls and cls.__module__ in self.under_test and not is_own else None

    def _add_class(self, module: ModuleType, name: str, cls: Any) -> None:
        if forms.is_protocol(cls) or forms.is_typeddict(cls):
            return
        is_made_by_users = not issubclass(cls, enum.Enum | BaseException | tuple)
        has_code = {"__init__", "__new__", "__post_init__"} & vars(cls).keys()
        if is_made_by_users and has_code and not inspect.isabstract(cls):
            context = context_of(cls)
            self._try(module, name, cls, context, lambda: self.shapes.parameters(cls, context))
            self._add_initializer(module, name, cls)
        # What a private base defines is public only through the classes that inherit it.
        owners = [cls, *itertools.takewhile(self._is_private_base, cls.__mro__[1:])]
        for attribute in dict.fromkeys(each for owner in owners for each in vars(owner)):
            if not attribute.startswith("_") or SPECIAL_METHOD.fullmatch(attribute):
                self.add_member(module, f"{name}.{attribute}", cls, unasked=True)
        if self._defines_equality(cls):
            instance = self.shapes.of(cls, context_of(cls))
            self.survey.targets.append(checks.equal_hashes(module.__name__, name, instance))

    def _add_initializer(self, module: ModuleType, name: str, cls: Any) -> None:
        """A `__new__` that ignores its last arguments hides those that `__init__` needs."""
        new, init = cls.__new__, vars(cls).get("__init__")
        if _is_written(new) and _is_written(init) and new.__code__.co_flags & inspect.CO_VARARGS:
            parameters = self.shapes.parameters(init, context_of(cls), skip_self=True)
            self._factories.setdefault(cls, []).append(Built(cls, parameters))
            target = Target(name, module.__name__, cls, list(parameters), uses_factories=True)
            self.survey.targets.append(target)

    def _is_private_base(self, base: type) -> bool:
        return base.__name__.startswith("_") and base.__module__ in self.under_test

    def _defines_equality(self, cls: type) -> bool:
        """Whether it is hashable, and the code under test wrote its `__eq__` or `__hash__`."""
        methods = [inspect.getattr_static(cls, name) for name in ("__eq__", "__hash__")]
        is_comparable = methods[0] is not object.__eq__ and methods[1] is not None
        return is_comparable and any(
            _is_written(each) and each.__module__ in self.under_test for each in methods
        )

    def add_member(self, module: ModuleType, name: str, cls: Any, *, unasked: bool) -> None:
        attribute = name.rpartition(".")[2]
        member = inspect.getattr_static(cls, attribute)
        if inspect.isclass(member):
            if member.__qualname__.endswith(f"{cls.__name__}.{attribute}"):
                self._add_class(module, name, member)
            return
        is_property = isinstance(member, property | functools.cached_property)
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        inner = inspect.unwrap(getattr(function, "__func__", function))
        definer = definer_of(cls, attribute)
        if not _is_written(inner) or (unasked and inner.__module__ != definer.__module__):
            return
        context = context_of(cls).inherited_from(definer)
        context = context._replace(module=inner.__module__)
        if isinstance(member, staticmethod | classmethod):
            bound = getattr(cls, attribute)
            self._try(module, name, bound, context, lambda: self._parameters(bound, context))
            return

        def parameters() -> list[Parameter]:
            instance = Parameter("self", self.shapes.of(cls, context), "")
            others = self._parameters(function, context, skip_self=True)
            if BINARY_OPERATOR.fullmatch(attribute) and others and not others[0].passed:
                given = list(signature_of(function).parameters.values())[1]
                if given.annotation is given.empty or _admits_own_class(others[0].shape, cls):
                    others[0] = others[0]._replace(shape=instance.shape)
            return [instance, *others]

        self._try(module, name, function, context, parameters, "get" if is_property else "call")
        if unasked and isinstance(member, property) and member.fset and _is_written(member.fset):
            values = self._parameters(member.fset, context, skip_self=True)
            instance = Parameter("self", self.shapes.of(cls, context), "")
            if [each.passed for each in values] == [""]:
                setter = checks.assignment(module.__name__, name, [instance, *values])
                self.survey.targets.append(setter)

    def finish(self) -> Survey:
        targets = self.survey.targets
        roots = [each.shape for target in targets for each in target.parameters]
        self.shapes.settle([*roots, *itertools.chain(*self._factories.values())])
        if targets and targets[0].tag:
            targets += list(factories.targets_using(self._factories, targets))
            give_tags(targets)
        reasons = [(target, _why_uncallable(target)) for target in targets]
        self.survey.targets = [target for target, reason in reasons if not reason]
        fuzzed = {(target.module, target.name) for target in self.survey.targets}
        for target, reason in reasons:
            # A check on a class that cannot be built would repeat the reason of its methods.
            if reason and not target.check and (target.module, target.name) not in fuzzed:
                self.survey.skipped[f"{target.module}.{target.name}"] = reason
        return self.survey


def _is_own_code(member: Any, module: ModuleType, modules: set[str]) -> bool:
    """What it defines, and what it exports from a private module of the code under test."""
    home = getattr(member, "__module__", None) if callable(member) else None
    if not isinstance(home, str) or typing.get_origin(member):
        return False
    is_exported = home in modules and home.rpartition(".")[2].startswith("_")
    return (home == module.__name__ or is_exported) and (
        inspect.isclass(member) or inspect.isroutine(inspect.unwrap(member))
    )


def _public_members(module: ModuleType, modules: set[str]) -> Iterator[tuple[str, object]]:
    for name, member in list(vars(module).items()):
        try:
            is_public = not name.startswith("_") and _is_own_code(member, module, modules)
        except Exception:  # a proxy, such as a web framework's current request, may refuse a look
            continue
        if is_public:
            yield name, member


def _add_named(surveyor: _Surveyor, module: ModuleType, name: str) -> bool:
    """Returns whether the name is of a single function."""
    *path, last = name.split(".")
    try:
        owner = functools.reduce(getattr, path, typing.cast("object", module))
        member = getattr(owner, last)
    except AttributeError:
        raise UsageError(f"{module.__name__} has no {name}; see --list") from None
    if inspect.isclass(owner):
        surveyor.add_member(module, name, owner, unasked=False)
    else:
        surveyor.add(module, name, member)
    return not inspect.isclass(member)


def survey(modules: list[ModuleType], name: str, under_test: set[str]) -> Survey:
    """`modules` are the one that the user named, and those in it if it is a package."""
    first = modules[0]
    if is_harness(function := getattr(first, name or "fuzz", None)) and function:
        data = Parameter("data", scalars.Bytes(), "")
        return Survey([Target(name or "fuzz", first.__name__, function, [data])], is_harness=True)

    surveyor = _Surveyor(Shapes(sorted(under_test)), under_test)
    if name and _add_named(surveyor, first, name):
        return surveyor.finish()
    seen = set()
    for module in [] if name else modules:
        for member_name, member in _public_members(module, under_test):
            if id(member) not in seen:
                seen.add(id(member))
                surveyor.add(module, member_name, member)
    give_tags(surveyor.survey.targets)
    return surveyor.finish()
