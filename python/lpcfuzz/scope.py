"""Which code is under test. Only that is traced, and only its `raise` is deliberate."""

import ast
import importlib
import inspect
import os
import sys
from collections.abc import Iterator
from types import ModuleType


class Scope:
    def __init__(self) -> None:
        self._places: dict[str, str] = {}  # a file, or a folder and its slash: its dotted name

    def add(self, module: ModuleType) -> None:
        """A package comes with all that is in it."""
        for folder in getattr(module, "__path__", []):
            self._places[os.path.join(folder, "")] = module.__name__  # noqa: PTH118
        if file := getattr(module, "__file__", None):
            self._places.setdefault(file, module.__name__)
        if getattr(module.__spec__, "origin", None) == "frozen":
            self._places[f"<frozen {module.__name__}>"] = module.__name__

    def add_with_package(self, module: ModuleType) -> None:
        self.add(sys.modules.get(module.__name__.partition(".")[0], module))

    def add_imports_of(self, harness: ModuleType) -> None:
        for name in _imported_names(harness):
            if name in sys.modules and name.partition(".")[0] not in ("lpcfuzz", "sys", "typing"):
                self.add_with_package(sys.modules[name])

    def add_named(self, name: str) -> None:
        self.add(importlib.import_module(name))

    def places(self) -> tuple[str, ...]:
        """How the paths of the files under test begin."""
        return tuple(each for each in self._places if not each.endswith("/__init__.py"))

    def name_of(self, file: str) -> str | None:
        """A name for the file that is the same on every machine; None if it is not under test."""
        if file in self._places:
            return self._places[file]
        for place, name in self._places.items():
            if place.endswith("/") and file.startswith(place):
                return f"{name}/{file.removeprefix(place)}"
        return None

    def modules(self) -> dict[str, ModuleType]:
        """Those under test that have been imported."""
        return {
            name: module
            for name, module in list(sys.modules.items())
            if isinstance(module, ModuleType) and self.name_of(vars(module).get("__file__") or "")
        }


def _imported_names(module: ModuleType) -> Iterator[str]:
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
