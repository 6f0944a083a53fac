"""Imports the module or file that the user named."""

import importlib
import importlib.util
import pkgutil
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType


class UsageError(Exception):
    """Its text is all that the user needs."""


@dataclass
class Loaded:
    module: ModuleType
    root: Path  # what was put on sys.path
    file: Path | None = None  # set if `import` cannot reach it


def _import_as(name: str, file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    if not spec or not spec.loader:
        raise UsageError(f"{file} is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _is_reached_by(name: str, file: Path) -> bool:
    top = name.partition(".")[0]
    if not all(part.isidentifier() for part in name.split(".")) or top in sys.builtin_module_names:
        return False
    present = getattr(sys.modules.get(top), "__file__", None)
    return top not in sys.modules or (present is not None and Path(present).parent in file.parents)


def load_file(path: Path) -> Loaded:
    """A file in a package is imported through it, so that its relative imports work."""
    if not path.exists():
        raise UsageError(f"there is no file {path}")
    path = path.resolve()
    place = path.parent if path.name == "__init__.py" else path
    root = place.parent
    while (root / "__init__.py").exists() and root != root.parent:
        root = root.parent
    sys.path.insert(0, str(root))
    name = ".".join(place.relative_to(root).parts).removesuffix(".py")
    if _is_reached_by(name, path) and (path.suffix == ".py" or path.is_dir()):
        return Loaded(importlib.import_module(name), root)
    return Loaded(_import_as(re.sub(r"\W|^(?=\d)", "_", path.stem) + "_", path), root, path)


def _load(source: str, directory: Path) -> Loaded:
    if source.endswith(".py") or "/" in source or not source.strip("."):
        return load_file(directory / source)
    if source in sys.modules and (directory / f"{source}.py").exists():
        return load_file(directory / f"{source}.py")
    sys.path.insert(0, str(directory))
    return Loaded(importlib.import_module(source), directory)


def load(source: str, directory: Path) -> Loaded:
    try:
        return _load(source, directory)
    except ImportError as error:
        if re.search("undefined symbol: __(a|ub)san_", str(error)):
            error.add_note("To load its sanitizer, build it with lpcfuzz-cc; name it with --trace.")
        raise


def submodule_names(package: ModuleType) -> Iterator[str]:
    """Those that are neither private, scripts nor tests."""
    for found in pkgutil.iter_modules(getattr(package, "__path__", [])):
        if not re.match(r"_|(tests?|conftest|setup)$|test_", found.name):
            yield f"{package.__name__}.{found.name}"
