"""Targets that look for wrong results: round trips, and equal objects with unequal hashes.

Each is run from the same source that a finding's test shows. It is traced as a module of its own,
for it may cover nothing else that is new, and the search works only on inputs that do.
"""

import functools
import inspect
import linecache
import pkgutil
import re
import textwrap
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from lpcfuzz.calls import Check, Target
from lpcfuzz.hints import signature_of
from lpcfuzz.loading import UsageError
from lpcfuzz.reader import Reader
from lpcfuzz.shapes import Built, Fields, Omissible, Parameter, Shape, meaning_of

Function = Callable[..., object]

# A value that differs from its twin, as one with a NaN does, cannot be expected to come back equal.
ROUND_TRIP = """\
value, twin = {arguments}
is_comparable = value == twin
data = DUMPS
if is_comparable:
    try:
        back = {loads}(data)
    except Exception as error:
        raise AssertionError(f"{{data!a}} does not load: {{error!a}}") from error
    assert back == twin, f"{{twin!a}} comes back as {{back!a}}\""""

EQUAL_HASHES = """\
a, b = {arguments}
if a == b:
    try:
        hashes = hash(a), hash(b)
    except TypeError:  # it holds something unhashable
        hashes = 0, 0
    assert hashes[0] == hashes[1], "equal objects have different hashes\""""

ASSIGNMENT = """\
instance, value = {arguments}
instance.ATTRIBUTE = value"""

SOURCES = (ROUND_TRIP, EQUAL_HASHES, ASSIGNMENT)

# A word in the name of a function that writes, and the words that its inverse may have there.
INVERSES = {
    "dumps": "loads parse",
    "dump": "load",
    "encode": "decode",
    "serialize": "deserialize parse",
    "format": "parse",
    "unparse": "parse",
    "compress": "decompress",
    "encrypt": "decrypt",
    "marshal": "unmarshal",
    "pack": "unpack",
    "escape": "unescape",
    "quote": "unquote",
    "to": "from",
    "as": "from",
}


# Other methods that return text seldom return all that the object holds.
CONVERTER = re.compile(r"\.(__str__|__bytes__|(to|as)_\w+|dumps|serialize|encode)$")


class Twice(Fields):
    """Two values from the same bytes."""

    def read(self, reader: Reader) -> object:
        start, edits = reader.at, reader.edits
        value = self.parts[0].read(reader)
        reader.at, reader.edits = start, None
        twin = self.parts[0].read(reader)
        reader.edits = edits
        return [value, twin]

    def write(self, value: object) -> bytes:
        return self.parts[0].write(value)


def _target(
    module: str, name: str, check: Check, parameters: list[Parameter], **functions: object
) -> Target:
    body = check.source.format(arguments="arguments", **{key: key for key in functions})
    source = f"def check(*arguments):\n{textwrap.indent(body, '    ')}\n"
    file = f"<{module}.{name}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    names: dict[str, Any] = {"__name__": module, **functions}
    exec(compile(source, file, "exec", optimize=0), names)
    return Target(name, module, names["check"], parameters, check=check)


def modules_of(targets: list[Target]) -> Iterator[ModuleType]:
    """Stand-ins for the files of the checks, to be added to the code under test."""
    for target in targets:
        if target.check:
            module = ModuleType(f"{target.module}.{target.name}")
            module.__file__ = target.function.__code__.co_filename
            yield module


def equal_hashes(module: str, name: str, instance: Shape) -> Target:
    parameters = [Parameter("a", instance, ""), Parameter("b", instance, "")]
    return _target(module, f"{name} equal hashes", Check(EQUAL_HASHES, {}), parameters)


def assignment(module: str, name: str, parameters: list[Parameter]) -> Target:
    """A property's setter is no check, but it too needs a statement where others need a call."""
    source = ASSIGNMENT.replace("ATTRIBUTE", name.rpartition(".")[2])
    return _target(module, f"{name} setter", Check(source, {}), parameters)


def worth_seeding(targets: list[Target]) -> list[Target]:
    """Leaves out a function all of whose calls a round trip makes too. Otherwise it would often
    reach new code first, and the search would keep that input for it and not for the check."""
    checked = [each.check.subject for each in targets if each.check]
    return [each for each in targets if each.function not in checked or len(each.parameters) > 1]


def _takes_one(target: Target) -> bool:
    needed = [
        each
        for each in target.parameters[1:]
        if "*" not in each.passed and not isinstance(each.shape, Omissible)
    ]
    return bool(target.parameters) and "*" not in target.parameters[0].passed and not needed


def _value_shape(target: Target) -> Shape:
    shape = target.parameters[0].shape
    return shape.parts[0] if isinstance(shape, Omissible) else shape


def _lacks_equality(target: Target) -> bool:
    shape = meaning_of(_value_shape(target))
    cls = shape.factory if isinstance(shape, Built) else None
    return isinstance(cls, type) and inspect.getattr_static(cls, "__eq__") is object.__eq__


def _name_of(function: Function, targets: list[Target]) -> tuple[str, str]:
    for target in targets:
        if target.function == function:
            return target.module, target.name
    module, name = getattr(function, "__module__", None), getattr(function, "__qualname__", "<")
    if not module or "<" in name:
        raise UsageError(f"a round trip needs functions that a test can import, not {function!r}")
    return module, name


def round_trip(dumps: Function, loads: Function, targets: list[Target]) -> Target:
    if not targets[0].tag:
        raise UsageError("a round trip needs a module or a class to fuzz, not a single function")
    dumps = getattr(dumps, "fget", dumps)
    names = {"loads": _name_of(loads, targets)}
    writer = next((each for each in targets if each.function == dumps), None)
    shown = _name_of(dumps, targets)[1]
    if not writer:
        raise UsageError(f"the round trip's {shown} is not among what is fuzzed; see --list")
    if not _takes_one(writer):
        raise UsageError(f"the round trip's {shown} must take one value, and need no other")
    if _lacks_equality(writer):
        raise UsageError(f"the round trip cannot compare what {shown} takes: it has no __eq__")
    if writer.on_instance:
        call = f"value.{shown.rpartition('.')[2]}" + "()" * (writer.on_instance == "call")
    else:
        first = writer.parameters[0]
        call = f"{{dumps}}({f'{first.name}=' * bool(first.passed)}value)"
        names["dumps"] = writer.module, writer.name
    twice = Twice(_value_shape(writer))
    twice.height = twice.measure()
    check = Check(ROUND_TRIP.replace("DUMPS", call), names, dumps)
    name = f"{shown}:{names['loads'][1]} round trip"
    parameters = [Parameter(writer.parameters[0].name, twice, "*")]
    return _target(writer.module, name, check, parameters, dumps=dumps, loads=loads)


def _function_named(name: str, module: ModuleType, targets: list[Target]) -> Function:
    for target in targets:
        if name == target.name and name == _short_name(target, targets):
            return target.function
    found: Any
    try:
        found = functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        try:
            found = pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError):
            found = None
    function: Function = getattr(found, "fget", found)
    if not callable(function):
        raise UsageError(f"--round-trip: {module.__name__} has no function '{name}'; see --list")
    return function


def pair_named(text: str, module: ModuleType, targets: list[Target]) -> tuple[Function, Function]:
    dumps, colon, loads = text.partition(":")
    if not colon:
        raise UsageError(f"--round-trip takes two functions, such as dumps:loads, not '{text}'")
    return _function_named(dumps, module, targets), _function_named(loads, module, targets)


def _inverse_names(name: str) -> Iterator[str]:
    owner, dot, last = name.rpartition(".")
    for word, inverses in INVERSES.items():
        # The word may follow a digit, as in b64encode.
        if match := re.search(rf"(?<![a-z]){word}(?![a-z])", last):
            for inverse in inverses.split():
                yield owner + dot + last[: match.start()] + inverse + last[match.end() :]


def _hint_text(hint: object) -> str:
    text = hint if isinstance(hint, str) else inspect.formatannotation(hint)
    return re.sub(r"\w+\.|['\" ]", "", text)


def _types_of(target: Target) -> tuple[str, str]:
    """What it takes and what it gives, as text, so that quoted hints match plain ones."""
    signature, owner = signature_of(target.function), target.name.split(".")[-2:][0]
    takes = signature.parameters[target.parameters[0].name] if not target.on_instance else None
    gives = _hint_text(signature.return_annotation)
    is_own = gives == "Self" or isinstance(target.function, type)
    return _hint_text(takes.annotation) if takes else owner, owner if is_own else gives


def _short_name(target: Target, targets: list[Target]) -> str:
    is_unique = all(each.module == target.module for each in targets if each.name == target.name)
    return target.name if is_unique else f"{target.module}.{target.name}"


def suggestions(targets: list[Target]) -> Iterator[str]:
    """Pairs whose names are inverses, or that alone convert between a type and text."""
    checked = [each.check.subject for each in targets if each.check]
    by_name = {(it.module, it.name): it for it in targets if not it.check and _takes_one(it)}
    plain = list(by_name.values())
    by_types: dict[tuple[str, str, str], list[Target]] = {}
    for each in plain:
        if not each.on_instance or CONVERTER.search(each.name):
            by_types.setdefault((each.module, *_types_of(each)), []).append(each)
    pairs = [
        (each, by_name[each.module, name])
        for each in plain
        for name in _inverse_names(each.name)
        if (each.module, name) in by_name
    ]
    for (home, takes, gives), writers in by_types.items():
        readers = by_types.get((home, gives, takes), [])
        is_conversion = gives in ("str", "bytes") and takes not in ("str", "bytes", "int", "bool")
        if is_conversion and len(writers) == 1 and readers:
            pairs.append((writers[0], readers[0]))
    for writer, reader in pairs:
        if writer.function not in checked and not _lacks_equality(writer):
            checked.append(writer.function)
            option = f"--round-trip {_short_name(writer, targets)}:{_short_name(reader, targets)}"
            yield f"{reader.name} may undo {writer.name}; to check that it does, add {option}"
