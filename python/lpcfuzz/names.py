"""Gives hints that are strings their meaning."""

import ast
import contextlib
import functools
import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping


def _typing_statements(tree: ast.Module) -> Iterator[ast.stmt]:
    for node in tree.body:
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            yield from node.body


@functools.cache
def namespace_of(module_name: str) -> dict[str, object]:
    """The module's names, with those that it defines only for a type checker."""
    if (module := sys.modules.get(module_name)) is None:
        return {}
    names = dict(vars(module))
    try:
        tree = ast.parse(inspect.getsource(module))
    except (OSError, TypeError, SyntaxError):
        return names
    for statement in _typing_statements(tree):
        # What is still missing is reported if a hint needs it.
        with contextlib.suppress(Exception):
            exec(compile(ast.Module([statement], []), "<hints>", "exec"), names)
    return names


def evaluate(text: str, module: str, local: Mapping[str, object], others: Iterable[str]) -> object:
    """An alias does not remember its module, so a name that it lacks is sought in `others`."""
    try:
        return eval(text, namespace_of(module), local)
    except NameError as error:
        for other in others:
            if error.name in getattr(sys.modules.get(other), "__dict__", ()):
                with contextlib.suppress(NameError):
                    return eval(text, namespace_of(other), local)
        raise
