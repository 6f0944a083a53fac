"""Writes a call as source, and a pytest test around it."""

import builtins
import enum
import inspect
import keyword
import math
import re
import sys
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from lpcfuzz import checks, lazy
from lpcfuzz.calls import Target
from lpcfuzz.expressions import Expression
from lpcfuzz.loading import Loaded
from lpcfuzz.shapes import Arguments, Construction, arrange

__all__ = ["Construction", "Test", "Writer"]

LENIENT = """\
try:
{call}
except Exception as error:
    # A fix may refuse the call with a raise of its own.
    last = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    code = last.tb_frame.f_code
    is_under_test = code.co_filename.startswith({places!a}){exemption}
    is_refusal = is_under_test and dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    if isinstance(error, AssertionError) or not is_refusal:
        raise
"""

ISOLATED = """\
def call():
    with contextlib.suppress(Exception, SystemExit):
{call}

# It hangs or crashes, so it gets a process of its own.
process = multiprocessing.get_context("fork").Process(target=call)
process.start()
process.join(timeout=5)
status = process.exitcode
process.kill()
assert status == 0
"""


def _names_in(*templates: str) -> set[str]:
    return set(re.findall(r"(?<![\w.{])\w+", re.sub(r"#.*", "", "\n".join(templates))))


# A module of such a name, as `data` or `range`, would hide what a test uses, or be hidden by it.
TAKEN_NAMES = {*vars(builtins), "tmp_path", "monkeypatch"} | _names_in(
    LENIENT, ISOLATED, *lazy.SOURCES.values(), *checks.SOURCES
)


def _alias_of(module: str) -> str | None:
    """The name by which a test knows a module, if that cannot be the module's own."""
    parts = module.split(".")
    is_plain = all(part.isidentifier() and not keyword.iskeyword(part) for part in parts)
    if is_plain and parts[0] not in TAKEN_NAMES:
        return None
    return re.sub(r"\W|^(?=\d)", "_", module) + "_"


@dataclass
class Writer:
    imports: set[str] = field(default_factory=set)
    aliases: dict[str, str] = field(default_factory=dict)  # by module

    def name(self, module: str, qualified: str) -> str:
        module = {"_io": "io", "pathlib._local": "pathlib"}.get(module, module)
        if module == "builtins":
            return qualified
        if alias := _alias_of(module):
            self.aliases[module] = alias
        else:
            self.imports.add(module)
        return f"{alias or module}.{qualified}"

    def _name_of(self, factory: Callable[..., object]) -> str:
        """A class that a function made may be known by another name than its own."""
        if inspect.ismethod(factory) and isinstance(factory.__self__, type):
            return f"{self._name_of(factory.__self__)}.{factory.__name__}"
        module, own = factory.__module__, factory.__qualname__
        if module == "builtins" and not hasattr(builtins, own):
            module = "types"  # as for the class of functions
        names = vars(sys.modules[module]) if module in sys.modules else {}
        known = (name for name, value in names.items() if value is factory)
        return self.name(module, own if names.get(own) is factory else next(known, own))

    def arguments(self, arguments: Arguments) -> str:
        positional, keywords = arguments
        words = [self.value(each) for each in positional]
        for name, value in keywords.items():
            is_plain = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
            words += [
                f"{name}={self.value(value)}" if is_plain else f"**{self.value({name: value})}"
            ]
        return ", ".join(words)

    def _items(self, items: Iterable[object]) -> str:
        return ", ".join(map(self.value, items))

    def value(self, value: object) -> str:
        match value:
            case Construction(Expression() as expression, arguments):
                self.imports.update(expression.imports)
                return expression.source.format(*map(self.value, arguments))
            case type():
                return self._name_of(value)
            case Construction(factory, arguments, keywords):
                name = self._name_of(factory)
                return f"{name}({self.arguments((arguments, keywords))})"
            case enum.Enum():
                name = self._name_of(type(value))
                # Flags may be combined, and a class may redefine `name` and `value`.
                is_named = value._name_ in type(value).__members__
                return f"{name}[{value._name_!r}]" if is_named else f"{name}({value._value_})"
            case list():
                return f"[{self._items(value)}]"
            case tuple():
                return f"({self._items(value)}{',' * (len(value) == 1)})"
            case set() | frozenset():
                return f"{type(value).__name__}([{self._items(value)}])"
            case dict():
                pairs = (f"{self.value(key)}: {self.value(item)}" for key, item in value.items())
                return "{" + ", ".join(pairs) + "}"
            case float() if not math.isfinite(value):
                return f"float('{value}')"
        if type(value).__module__ == "datetime":
            self.imports.add("datetime")
        return ascii(value)

    def call(self, target: Target, values: list[object], use: lazy.Use | None) -> str:
        positional, keywords = arrange(target.parameters, values)
        if check := target.check:
            names = {key: self.name(*name) for key, name in check.names.items()}
            return check.source.format(arguments=self._items(positional), **names)
        if target.on_instance:
            callee = f"{self.value(positional[0])}.{target.name.rpartition('.')[2]}"
            positional = positional[1:]
        else:
            callee = self.name(target.module, target.name)
        if target.on_instance != "get":
            callee += f"({self.arguments((positional, keywords))})"
        if not use:
            return callee
        self.imports |= {name for name in lazy.MODULES if name in use.source}
        return use.source.format(call=callee)


def _import_lines(loaded: Loaded, imports: set[str]) -> list[str]:
    name, path = loaded.module.__name__, f"sys.path.insert(0, {str(loaded.root)!a})"
    if not loaded.file:
        return ["import sys", "", path, *(f"import {each}" for each in sorted(imports))]
    return [
        *(f"import {each}" for each in sorted(imports - {name} | {"importlib.util", "sys"})),
        "",
        path,
        f"spec = importlib.util.spec_from_file_location({name!r}, {str(loaded.file)!a})",
        f"{name} = sys.modules[{name!r}] = importlib.util.module_from_spec(spec)",
        f"spec.loader.exec_module({name})",
    ]


@dataclass
class Test:
    """The ways to test one call."""

    loaded: Loaded
    target: Target
    call: str
    writer: Writer  # of the call
    changes_folder: bool

    def _source(self, body: str, *imports: str) -> str:
        name = re.sub(r"\W", "_", self.target.name)
        fixtures = "tmp_path, monkeypatch" if self.changes_folder else ""
        body = "monkeypatch.chdir(tmp_path)\n" * self.changes_folder + body
        aliases = self.writer.aliases
        needed = {*self.writer.imports, *imports, *["importlib"] * bool(aliases)}
        lines = _import_lines(self.loaded, needed)
        lines += [f"{alias} = importlib.import_module({it!a})" for it, alias in aliases.items()]
        head = "\n".join(lines)
        return f"{head}\n\n\ndef test_{name}({fixtures}):\n{textwrap.indent(body, '    ')}"

    def isolated(self) -> str:
        call = textwrap.indent(self.call, " " * 8)
        return self._source(ISOLATED.format(call=call), "contextlib", "multiprocessing")

    def strict(self) -> str:
        return self._source(self.call + "\n")

    def lenient(self, places: tuple[str, ...], *, is_harness: bool) -> str:
        exemption = ' and code.co_name != "fuzz"' * is_harness
        call = textwrap.indent(self.call, " " * 4)
        body = LENIENT.format(call=call, places=places, exemption=exemption)
        return self._source(body, "dis")
