"""Follows a None from the line that tripped over it back to where it came from.

It reads the source and the frames of the traceback, and runs none of the user's code.
"""

import ast
import collections
import functools
import inspect
import itertools
import linecache
from collections.abc import Mapping
from types import CodeType, FrameType, FunctionType, TracebackType

from lpcfuzz.scope import Scope

UNKNOWN = object()
MOST_HOPS = 8  # names and functions may refer to each other in a cycle

Names = Mapping[str, object]
Function = ast.FunctionDef | ast.AsyncFunctionDef


def is_about_none(error: BaseException, message: str) -> bool:
    return isinstance(error, AttributeError | TypeError) and "NoneType" in message


@functools.cache
def _nodes_of(file: str) -> list[ast.expr | ast.stmt]:
    """Each comes after those that hold it."""
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError, RecursionError):
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt)]


def nodes_around(entry: TracebackType) -> list[ast.expr | ast.stmt]:
    """Those that hold the frame's last instruction, the innermost last."""
    return _nodes_at(entry.tb_frame.f_code.co_filename, entry.tb_frame.f_code, entry.tb_lasti)


@functools.cache
def _nodes_at(file: str, code: CodeType, offset: int) -> list[ast.expr | ast.stmt]:
    """Equal code objects may be in different files, so the file is part of the cache's key."""
    line, end_line, column, end_column = next(
        itertools.islice(code.co_positions(), offset // 2, None)
    )
    if line is None or end_line is None or column is None or end_column is None:
        return []
    return [
        node
        for node in _nodes_of(file)
        if (node.lineno, node.col_offset) <= (line, column)
        and (end_line, end_column) <= (node.end_lineno or 0, node.end_col_offset or 0)
    ]


def _definition_of(code: CodeType) -> Function | None:
    for node in _nodes_of(code.co_filename):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first_line = min(each.lineno for each in [node, *node.decorator_list])
            if (node.name, first_line) == (code.co_name, code.co_firstlineno):
                return node
    return None


def names_in(frame: FrameType) -> Names:
    return collections.ChainMap(dict(frame.f_locals), frame.f_globals)


def value_of(node: ast.expr, names: Names) -> object:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return names.get(name, UNKNOWN)
        case ast.Attribute(owner, name) if (value := value_of(owner, names)) is not UNKNOWN:
            return inspect.getattr_static(value, name, UNKNOWN)
    return UNKNOWN


def _operands(around: list[ast.expr | ast.stmt], message: str) -> list[ast.expr]:
    """The expressions whose values the failing instruction took."""
    match around[::-1]:
        case [ast.expr() as node, *_] if "not iterable" in message and _is_iterated(node, around):
            return [node]
        case [ast.Tuple(ctx=ast.Store()) | ast.List(ctx=ast.Store()), ast.Assign(_, value), *_]:
            return [value]
        case [ast.Call(callee, arguments, keywords), *_]:
            given = [*arguments, *(each.value for each in keywords)]
            return [callee] if "not callable" in message else given
        case [ast.Subscript(value), *_] if "'NoneType' object" in message:
            return [value]
        case [ast.For(iter=value) | ast.AsyncFor(iter=value), *_]:
            return [value]
        case [ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp() as node, *_]:
            return [each.iter for each in node.generators]
        case [node, *_]:
            return [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    return []


def _is_iterated(node: ast.expr, around: list[ast.expr | ast.stmt]) -> bool:
    """Later Pythons place the start of a loop at what it iterates over."""
    loops = [loop for outer in around for loop in [outer, *getattr(outer, "generators", [])]]
    return any(getattr(loop, "iter", None) is node for loop in loops)


class _Search:
    """Each method gives the origin in words, or an empty string if that is in doubt."""

    def __init__(self, entries: list[TracebackType], scope: Scope) -> None:
        self.entries, self.scope, self.hops = entries, scope, 0
        self.frame = entries[-1].tb_frame
        self.names = names_in(self.frame)

    def among(self, operands: list[ast.expr]) -> str:
        certain = [each for each in operands if value_of(each, self.names) is None]
        possible = [each for each in operands if self._may_be_none(each)]
        origins = {self._of_expression(each) for each in certain or possible}
        return origins.pop() if len(origins) == 1 else ""

    def _may_be_none(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name | ast.Attribute):
            value = value_of(node, self.names)
            return value is UNKNOWN or inspect.isdatadescriptor(value)
        return isinstance(node, ast.Call | ast.Await | ast.Subscript | ast.NamedExpr | ast.IfExp)

    def _of_expression(self, node: ast.expr) -> str:
        self.hops += 1
        match node if self.hops <= MOST_HOPS else None:
            case ast.Await(value) | ast.NamedExpr(_, value):
                return self._of_expression(value)
            case ast.Call(callee):
                return self._of_result(value_of(callee, self.names))
            case ast.Name(name):
                return self._of_variable(name)
            case ast.Attribute(owner, name):
                return self._of_attribute(value_of(owner, self.names), name)
        return ""

    def _of_result(self, callee: object) -> str:
        for inner in ("fget", "__func__", "__wrapped__"):
            callee = getattr(callee, inner, callee) if _is_plain(callee) else callee
        if not isinstance(callee, FunctionType):
            return ""
        if self.scope.name_of(callee.__code__.co_filename) is None:
            return ""  # each use of re.match or dict.get needs a check of its own
        self.hops += 1
        passed_on = self._passed_on_by(callee) if self.hops <= MOST_HOPS else ""
        return passed_on or f"the None that {callee.__module__}.{callee.__qualname__} returns"

    def _passed_on_by(self, function: FunctionType) -> str:
        definition = _definition_of(function.__code__)
        if not definition or sum(isinstance(it, ast.Return) for it in ast.walk(definition)) != 1:
            return ""
        match definition.body[-1]:
            case ast.Return(ast.Call(callee)):
                return self._of_result(value_of(callee, function.__globals__))
        return ""

    def _of_attribute(self, owner: object, name: str) -> str:
        kind = type(owner)
        if isinstance(member := inspect.getattr_static(kind, name, None), property):
            return self._of_result(member)
        is_ours = kind.__module__ in self.scope.modules()
        return f"the None in {kind.__module__}.{kind.__qualname__}.{name}" if is_ours else ""

    def _of_variable(self, name: str) -> str:
        if not (definition := _definition_of(self.frame.f_code)):
            return ""
        nodes = list(ast.walk(definition))
        stores = [
            node
            for node in nodes
            if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
            if node.lineno <= self.entries[-1].tb_lineno
        ]
        if not stores:
            return self._of_parameter(name)
        values = [
            node.value
            for node in nodes
            if isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node.value
            if any(it in stores for it in ast.iter_child_nodes(node))
        ]
        origins = {self._of_expression(value) for value in values}
        return origins.pop() if len(origins) == 1 and len(values) == len(stores) else ""

    def _of_parameter(self, name: str) -> str:
        code = self.frame.f_code
        is_parameter = name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if not is_parameter or len(self.entries) < 2:
            return ""
        around = nodes_around(self.entries[-2])
        if not around or not isinstance(around[-1], ast.Call):
            return ""
        return _Search(self.entries[:-1], self.scope).among(_operands(around, ""))


def _is_plain(callee: object) -> bool:
    """Whether it is one of Python's own wrappers, whose attributes run no code."""
    return type(callee).__module__ in ("builtins", "functools")


def entries_under_test(error: BaseException, scope: Scope) -> list[TracebackType]:
    entries, entry = [], error.__traceback__
    while entry:
        if scope.name_of(entry.tb_frame.f_code.co_filename) is not None:
            entries.append(entry)
        entry = entry.tb_next
    return entries


def cause_of(error: BaseException, message: str, scope: Scope) -> str:
    """Empty unless the error is about a None whose one origin is in the code under test."""
    if not is_about_none(error, message) or not (entries := entries_under_test(error, scope)):
        return ""
    return _Search(entries, scope).among(_operands(nodes_around(entries[-1]), message))
