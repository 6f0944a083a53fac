"""Starts Python anew with a sanitizer's runtime, if a C extension of the target needs one.

A runtime must be there from a process's start, and the user's code may be imported only in a
worker. So the extensions are looked for on disk, and nothing is imported.
"""

import argparse
import ast
import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from lpcfuzz import _engine

# By a symbol that shows the need. The first has the second in it.
RUNTIMES = {b"__asan_init": "asan", b"__ubsan_handle_": "ubsan_standalone"}
SYMBOLS_END = 1 << 22  # a library's dynamic symbols are near its start

# CPython frees little of what it keeps, and turns a failed allocation into MemoryError.
ASAN_OPTIONS = "detect_leaks=0:allocator_may_return_null=1:verify_asan_link_order=0"
USERS_PRELOAD = "LPCFUZZ_USERS_PRELOAD"  # set only for the new start


def _places_of(name: str, folders: list[str]) -> list[Path]:
    """The file or the folders of the top-level module."""
    top = name.partition(".")[0]
    spec = PathFinder.find_spec(top, folders)
    if not spec and top and top not in sys.stdlib_module_names:  # it may be an editable install
        specs = (finder.find_spec(top, None) for finder in sys.meta_path)
        spec = next(filter(None, specs), None)
    if not spec or top in sys.stdlib_module_names:
        return []
    files = [spec.origin] if spec.origin else []
    return [Path(each) for each in spec.submodule_search_locations or files]


def _imports_of(file: Path) -> Iterator[str]:
    with contextlib.suppress(OSError, SyntaxError, ValueError):  # the import will report it
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module


def _libraries(source: str, traced: list[str], directory: Path) -> Iterator[Path]:
    """Those in the target's package, and in the modules and packages that it imports."""
    file = (directory / source).resolve()
    is_path = source.endswith(".py") or "/" in source or not source.strip(".")
    top = file
    while is_path and (top.parent / "__init__.py").exists() and top != top.parent:
        top = top.parent
    folders = [str(top.parent if is_path else directory), *sys.path]
    places = [file, top] if is_path else _places_of(source, folders)
    places += [place for name in traced for place in _places_of(name, folders)]
    for place in places:
        if place.is_dir():
            yield from place.rglob("*.so")
        elif place.suffix == ".so":
            yield place
            continue
        for name in set(_imports_of(place / "__init__.py" if place.is_dir() else place)):
            places.extend(each for each in _places_of(name, folders) if each not in places)


def _needed_runtime(libraries: Iterable[Path]) -> str | None:
    needed = set()
    for library in libraries:
        with contextlib.suppress(OSError), library.open("rb") as file:
            head = file.read(SYMBOLS_END)
            if b"__sanitizer_cov_8bit_counters_init" in head and library != Path(_engine.__file__):
                needed |= {name for symbol, name in RUNTIMES.items() if symbol in head}
    return next((name for name in RUNTIMES.values() if name in needed), None)


def _runtime_file(name: str, compiler: str) -> str | None:
    import subprocess  # here, since few starts need it

    for file in (f"libclang_rt.{name}.so", f"libclang_rt.{name}-{os.uname().machine}.so"):
        command = [compiler if Path(compiler).exists() else "clang", f"-print-file-name={file}"]
        with contextlib.suppress(OSError):
            path = subprocess.run(command, capture_output=True, text=True, check=False).stdout
            if path.startswith("/"):
                return path.strip()
    return None


def load_runtime(compiler: str) -> None:
    """Returns only if there is nothing more to load."""
    if (preload := os.environ.pop(USERS_PRELOAD, None)) is not None:
        os.environ["LD_PRELOAD"] = preload  # other programs could not load the engine
        return
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--directory", type=Path, default=Path.cwd())
    parser.add_argument("--trace", action="append", default=[])
    options, others = parser.parse_known_args()
    source = others[-1] if others else "-"
    source = source if "/" in source.rpartition(":")[2] else source.rsplit(":", 1)[0]
    if not (name := _needed_runtime(_libraries(source, options.trace, options.directory))):
        return
    if not (runtime := _runtime_file(name, compiler)):
        print(
            f"an extension needs libclang_rt.{name}.so, which clang does not have; "
            "install its runtimes (on Debian, libclang-rt-dev)",
            file=sys.stderr,
        )
        sys.exit(2)
    preload = os.environ.get("LD_PRELOAD", "")
    changes = {
        USERS_PRELOAD: preload,
        # The engine comes first, since the runtime has coverage callbacks that do nothing.
        "LD_PRELOAD": f"{_engine.__file__} {runtime} {preload}",
        "ASAN_OPTIONS": f"{ASAN_OPTIONS}:{os.environ.get('ASAN_OPTIONS', '')}",
    }
    # Python's own allocator would hide the bounds of small objects from the sanitizer.
    defaults = {"PYTHONMALLOC": "malloc"} if name == "asan" else {}
    os.execve(sys.executable, sys.orig_argv, defaults | dict(os.environ) | changes)
