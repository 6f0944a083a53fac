"""The constants that a function uses, as tokens for the search."""

import importlib
import itertools
import random
import re
import struct
import warnings
from collections.abc import Iterable, Iterator, Mapping
from types import BuiltinMethodType, CodeType
from typing import Any

LONGEST_TOKEN = 64
MOST_ITEMS = 256
SAMPLES = 12
CATEGORIES = {"DIGIT": "0129", "SPACE": " \t\n", "WORD": "aZ_1"}
FILLERS = 'a1 -:"'

_parser = importlib.import_module("re._parser")


def _flatten(value: Any, depth: int = 2) -> Iterator[object]:
    """It looks only at the real type, since isinstance would run a proxy's code."""
    if type(value) in (tuple, list, set, frozenset, dict) and depth:
        assert isinstance(value, Iterable)
        items = value.items() if isinstance(value, dict) else value
        for item in itertools.islice(items, MOST_ITEMS):
            yield from _flatten(item, depth - 1)
    elif issubclass(type(value), BuiltinMethodType) and type(value.__self__) is re.Pattern:
        yield value.__self__
    elif type(value) in (str, bytes, int, float, re.Pattern):
        yield value


def constants_of(code: CodeType, module_names: Mapping[str, object]) -> Iterator[object]:
    """Its own, and those that it names in its module and its class."""
    owner = module_names.get(code.co_qualname.partition(".")[0])
    class_names = dict(vars(owner)) if issubclass(type(owner), type) else {}
    named = (class_names.get(name, module_names.get(name)) for name in code.co_names)
    for value in (*code.co_consts, *named):
        yield from _flatten(value)


def _character(items: list[tuple[Any, Any]], dice: random.Random) -> str:
    kind, value = dice.choice(items)
    if items[0][0].name == "NEGATE" or kind.name.startswith("NOT_") or kind.name == "ANY":
        return dice.choice(FILLERS)
    if kind.name == "RANGE":
        return chr(dice.choice([*value, dice.randint(*value)]))
    if kind.name == "CATEGORY":
        return dice.choice(CATEGORIES.get(value.name.removeprefix("CATEGORY_"), FILLERS))
    return chr(value)


def _sample(pattern: Iterable[tuple[Any, Any]], dice: random.Random) -> Iterator[str]:
    """Pieces of a text that is likely to match. Assertions and references are left out."""
    for kind, value in pattern:
        if kind.name in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            yield _character(value if kind.name == "IN" else [(kind, value)], dice)
        elif kind.name == "BRANCH":
            yield from _sample(dice.choice(value[1]), dice)
        elif kind.name in ("SUBPATTERN", "ATOMIC_GROUP"):
            yield from _sample(value[-1] if kind.name == "SUBPATTERN" else value, dice)
        elif kind.name.endswith("_REPEAT"):
            least, most, body = value
            for _ in range(min(dice.randint(least, min(most, least + 1)), LONGEST_TOKEN)):
                yield from _sample(body, dice)


def matches_of(pattern: str | bytes, flags: int = 0) -> set[bytes]:
    """A regular expression is matched in C, where no step shows the way; so it gets examples."""
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = _parser.parse(pattern, flags)
    except (re.error, OverflowError):
        return set()
    dice, encoding = random.Random(0), "utf-8" if isinstance(pattern, str) else "latin-1"
    samples = (itertools.islice(_sample(parsed, dice), LONGEST_TOKEN) for _ in range(SAMPLES))
    return {"".join(sample).encode(encoding, "replace") for sample in samples}


def tokens_of(constant: object, *, may_be_pattern: bool) -> list[bytes]:
    if isinstance(constant, re.Pattern):
        return sorted(matches_of(constant.pattern, constant.flags))
    if isinstance(constant, float):
        return [struct.pack("<d", constant)]
    if isinstance(constant, int):
        is_telling = 256 <= abs(constant) < 2**63
        return [struct.pack("<q", constant), b"%d" % constant] if is_telling else []
    assert isinstance(constant, str | bytes)
    data = constant.encode(errors="replace") if isinstance(constant, str) else constant
    matches = matches_of(constant) if may_be_pattern and re.search(rb"[\\[(|]", data) else set()
    is_message = len(data) > LONGEST_TOKEN or len(data.split()) > 3
    return sorted(matches) + ([] if is_message else [data])
