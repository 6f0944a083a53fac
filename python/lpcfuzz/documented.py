"""Reads from docstrings which exceptions a function is meant to raise."""

import functools
import inspect
import re
import traceback
from collections.abc import Iterator

from lpcfuzz.scope import Scope

# Google's style indents the entries under the heading, and NumPy's goes on to the next heading.
GOOGLE = re.compile(r"^( *)(?:Raises?|Throws):? *\n((?:\1 +.*\n|\n)+)", re.MULTILINE)
FIRST_LINE = re.compile(
    r"\A(?:Raises?|Throws): *\n((?:.+\n)+)"
)  # its entries have lost their indent
NUMPY = re.compile(r"^ *Raises? *\n *-+\n((?:(?!.*\n *---).*\n)+)", re.MULTILINE)
FIELD = re.compile(r"^ *[:@](?:raises?|except|exception|throws)\b:?(.*)", re.MULTILINE)
DOCTEST = re.compile(r"^( *)Traceback \(.*\n(?:\1(?: |\.\.\.).*\n)*\1([\w.]+)", re.MULTILINE)

SENTENCE_END = re.compile(r"[.;]\s|\n\s*\n")
RAISES = re.compile(r"\b(rais(es?|ed|ing)|throw[ns]?)\b", re.IGNORECASE)
DENIES = re.compile(
    r"(\b(never|not|without|instead of|rather than|no longer)|n't)\s+(be\s+)?(rais|throw)"
    r"|\bno\s+\S+\s+(is|will be)\s+(raised|thrown)",
    re.IGNORECASE,
)

# To name one of these is to say nothing about which failures are meant.
TOO_GENERAL = (Exception, BaseException, object)


@functools.cache
def _words_about_raising(docstring: str) -> frozenset[str]:
    text = inspect.cleandoc(docstring) + "\n"
    styles = (GOOGLE, FIRST_LINE, NUMPY, FIELD, DOCTEST)
    parts = [found.groups()[-1] for style in styles for found in style.finditer(text)]
    parts += [it for it in SENTENCE_END.split(text) if RAISES.search(it) and not DENIES.search(it)]
    return frozenset(re.findall(r"\w+", " ".join(parts)))


def _docstrings(error: BaseException, called: object, scope: Scope) -> Iterator[object]:
    yield inspect.getdoc(called)  # a method may inherit it
    for frame, _ in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        if scope.name_of(code.co_filename) is None:
            continue
        yield from code.co_consts[:1]
        if code.co_name in ("__init__", "__new__", "__post_init__") and code.co_argcount:
            made = frame.f_locals.get(code.co_varnames[0])
            yield (made if isinstance(made, type) else type(made)).__doc__


def is_documented(error: BaseException, called: object, scope: Scope) -> bool:
    """By the function that was called, or by one under test that the exception passed through."""
    names = {kind.__name__ for kind in type(error).__mro__ if kind not in TOO_GENERAL}
    return any(
        isinstance(text, str) and not names.isdisjoint(_words_about_raising(text))
        for text in _docstrings(error, called, scope)
    )
