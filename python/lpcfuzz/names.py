"""Gives hints that are strings their meaning."""

import ast
import contextlib
import functools
import importlib.util
import inspect
import pathlib
import re
import sys
import typing
from collections.abc import Iterable, Iterator, Mapping

from lpcfuzz import forms

# The usual names from `_typeshed`, which exists only for type checkers.
TYPESHED: dict[str, object] = {
    **dict.fromkeys(["StrPath", "StrOrBytesPath"], str | pathlib.Path),
    **dict.fromkeys(["SupportsRead", "SupportsReadline", "SupportsWrite"], typing.IO),
    "SupportsKeysAndGetItem": dict,
    "SupportsItems": dict,
    "SupportsRichComparison": int,
    "ReadableBuffer": bytes | bytearray,
    "WriteableBuffer": bytearray,
    "Incomplete": typing.Any,
    "Unused": object,
}

_namespaces: dict[str, dict[str, object]] = {}


@functools.cache
def _tree_of(module_name: str) -> ast.Module:
    try:
        return ast.parse(inspect.getsource(sys.modules[module_name]))
    except (KeyError, OSError, TypeError, SyntaxError):
        return ast.Module([], [])


def _typing_statements(tree: ast.Module) -> Iterator[ast.stmt]:
    for node in tree.body:
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            yield from node.body


def _imported(module_name: str, name: str) -> object:
    """What a type checker would find, where Python finds nothing. Raises KeyError."""
    if module_name == "_typeshed":
        return TYPESHED[name]
    return namespace_of("typing" if module_name == "typing_extensions" else module_name)[name]


def _import_each(statement: ast.ImportFrom, names: dict[str, object]) -> None:
    relative = "." * statement.level + (statement.module or "")
    source = importlib.util.resolve_name(relative, str(names.get("__package__")))
    for alias in statement.names:
        with contextlib.suppress(KeyError):
            names[alias.asname or alias.name] = _imported(source, alias.name)


def namespace_of(module_name: str) -> dict[str, object]:
    """The module's names, with those that it defines only for a type checker."""
    if module_name in _namespaces or (module := sys.modules.get(module_name)) is None:
        return _namespaces.get(module_name, {})
    names = _namespaces[module_name] = dict(vars(module))  # first, since imports may form a cycle
    for statement in _typing_statements(_tree_of(module_name)):
        try:
            exec(compile(ast.Module([statement], []), "<hints>", "exec"), names)
        except Exception:  # what is still missing is reported if a hint needs it
            if isinstance(statement, ast.ImportFrom):
                with contextlib.suppress(ImportError):
                    _import_each(statement, names)
    return names


def evaluate(text: str, module: str, local: Mapping[str, object], others: Iterable[str]) -> object:
    """An alias does not remember its module, so a name that it lacks is sought in `others`."""
    text = f"({text},)[0]" if text.startswith("*") else text
    try:
        return eval(text, namespace_of(module), local)
    except NameError as error:
        for other in others:
            if error.name in getattr(sys.modules.get(other), "__dict__", ()):
                with contextlib.suppress(NameError):
                    return eval(text, namespace_of(other), local)
        raise


@functools.cache
def _quotations(module_name: str) -> set[str]:
    """The strings that the module writes where a hint may be."""
    places = [
        place
        for node in ast.walk(_tree_of(module_name))
        for field in ("slice", "annotation", "returns", "value" * isinstance(node, ast.AnnAssign))
        if (place := getattr(node, field, None))
    ]
    constants = (it.value for at in places for it in ast.walk(at) if isinstance(it, ast.Constant))
    texts = {each for each in constants if isinstance(each, str)}
    return texts | {inner for text in texts for inner in re.findall(r"['\"](.+?)['\"]", text)}


def _hints_within(hint: object) -> tuple[object, ...]:
    count = {"Literal": 0, "Annotated": 1}.get(forms.name_of(hint))
    return typing.get_args(hint)[:count]


def _contains(alias: object, hint: object) -> bool:
    return alias is hint or any(_contains(each, hint) for each in _hints_within(alias))


def _aliases_of(module_name: str) -> Iterator[object]:
    """What it assigns, as opposed to what it imports."""
    tree, names = _tree_of(module_name), namespace_of(module_name)
    for node in (*tree.body, *_typing_statements(tree)):
        for target in getattr(node, "targets", None) or [getattr(node, "target", None)]:
            if isinstance(target, ast.Name):
                yield names.get(target.id)


def anchored(quoted: object, hint: object, module: str, others: Iterable[str]) -> object:
    """A quoted part of `hint`, as a ForwardRef that names the module which wrote it.

    An alias such as list["Leaf"] does not remember its module, so the sources are searched for the
    quotation. If several have it, the one that assigns this very hint is taken. typing shares one
    object between all who write List["Leaf"], so there the using `module` comes first.
    """
    text = getattr(quoted, "__forward_arg__", quoted)
    if not isinstance(text, str) or getattr(quoted, "__forward_module__", None):
        return quoted
    if text is quoted or text not in _quotations(module):
        writers = [it for it in dict.fromkeys([module, *others]) if text in _quotations(it)]
        if len(writers) > 1:
            part = hint if text is quoted else quoted
            owners = [it for it in writers if any(_contains(a, part) for a in _aliases_of(it))]
            writers = owners or writers
        module = writers[0] if writers else module
    return typing.ForwardRef(text, module=module)


def arguments_of(hint: object, module: str, others: Iterable[str]) -> tuple[typing.Any, ...]:
    """Like typing.get_args, with quoted names anchored."""
    within = [anchored(each, hint, module, others) for each in _hints_within(hint)]
    return (*within, *typing.get_args(hint)[len(within) :])


def homes_in(hint: object, module: str, others: Iterable[str]) -> tuple[object, ...]:
    """Tells apart hints that look the same, but whose quoted names are from different modules."""
    return tuple(
        getattr(each, "__forward_module__", None) or homes_in(each, module, others)
        for each in arguments_of(hint, module, others)[: len(_hints_within(hint))]
    )
