"""Tells whether an exception is only Python's refusal of an argument, as in `int(text)`.

A function that passes an argument straight on often leaves the checking to Python on purpose.
"""

import ast
import re
from collections.abc import Iterable

from lpcfuzz import causes
from lpcfuzz.scope import Scope

# Methods that leave a text much as the caller gave it.
TIDYING = {"upper", "lower", "casefold", "strip", "lstrip", "rstrip", "encode", "decode"}
SPLITTING = {"split", "rsplit"}

# A LookupError is how these say that there is no such item.
LOOKUPS = {"__getitem__", "__setitem__", "__delitem__"}

UNKNOWN_KEYWORD = re.compile(r"'(.*)' is an invalid keyword|unexpected keyword argument '(.*?)'")

# From a call, these point at the calling code, whatever it was given.
MISTAKES = (TypeError, AttributeError, NameError, AssertionError, RecursionError, IndexError)


def _is_given(node: ast.expr, names: causes.Names, given: list[object]) -> bool:
    match node:
        case ast.Name() | ast.Attribute():
            value = causes.value_of(node, names)
            return any(type(each) is type(value) and each == value for each in given)
        case ast.Call(ast.Attribute(text, method)) if method in TIDYING | SPLITTING:
            return _is_given(text, names, given)
        case ast.BinOp(text, ast.Add(), ast.Constant(str())) | ast.Subscript(text, ast.Slice()):
            return _is_given(text, names, given)
    return False


def _refused(around: list[ast.expr | ast.stmt], error: BaseException) -> list[ast.expr]:
    """The operands that the error may be a complaint about."""
    match around[::-1]:
        case [ast.Tuple(), ast.Assign(_, value), *_] if isinstance(error, ValueError):
            return [value]
        case [ast.Call(_, arguments, keywords), *_] if not isinstance(error, MISTAKES):
            return [*arguments, *(each.value for each in keywords)]
        case [ast.Subscript(_, key), *_] if isinstance(error, KeyError):
            return [key]
        case [ast.BinOp(template, ast.Mod()), *_] if isinstance(error, TypeError | ValueError):
            return [template]
    return []


def reason_to_doubt(
    error: BaseException, message: str, scope: Scope, leaves: Iterable[object]
) -> str:
    """Empty if there is none. `leaves` are the plain values that the arguments were built from."""
    entries = causes.entries_under_test(error, scope)
    if not entries or causes.is_about_none(error, message):
        return ""
    given = [each for each in leaves if type(each) in (str, bytes, int, float)]
    names_file = isinstance(error, OSError) and error.filename is not None
    if names_file or message == "embedded null byte":
        return "the system refused a file's name"
    if isinstance(error, LookupError) and entries[0].tb_frame.f_code.co_name in LOOKUPS:
        return "a container has no such item"
    if (keyword := UNKNOWN_KEYWORD.search(message)) and (keyword[1] or keyword[2] or "") in given:
        return "Python refused a keyword that the function passed on"
    frame = entries[-1].tb_frame
    operands = _refused(causes.nodes_around(entries[-1]), error)
    if any(_is_given(each, causes.names_in(frame), given) for each in operands):
        return "Python refused an argument that the function passed on as it was"
    return ""
