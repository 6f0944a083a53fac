"""Builds harnesses for libFuzzer and for lpcfuzz, and starts them directly."""

import os
import platform
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"
# Debian's runtimes look only for the symbolizer of their own version, which may not be installed.
SYMBOLIZERS = {
    f"{name}_SYMBOLIZER_PATH": shutil.which("llvm-symbolizer") for name in ("ASAN", "UBSAN")
}


@pytest.fixture(scope="session")
def harness(tools, tmp_path_factory):
    """harness("moods+address", "libfuzzer") is the path of that build. LPCFUZZ_CC is the clang."""
    clang = os.environ.get("LPCFUZZ_CC") or "clang"

    @cache
    def harness(name, engine="lpcfuzz"):
        source, *sanitizers = name.split("+")
        command = [tools / "lpcfuzz-cc" if engine == "lpcfuzz" else clang, "-O1", "-g"]
        command += [TARGETS / f"{source}.c", *(f"-fsanitize={each}" for each in sanitizers)]
        if engine == "libfuzzer" and source == "reactor":
            name_of_library = f"libclang_rt.fuzzer_no_main-{platform.machine()}.a"
            library = subprocess.check_output([clang, f"-print-file-name={name_of_library}"])
            command += ["-fsanitize=fuzzer-no-link", library.strip(), "-lstdc++", "-lm"]
        else:
            command += ["-fsanitize=fuzzer"]
        target = folders[engine] / name
        subprocess.run([*command, "-o", target], check=True)
        return target

    folders = {engine: tmp_path_factory.mktemp(engine) for engine in ("lpcfuzz", "libfuzzer")}
    return harness


@pytest.fixture
def start():
    """Runs a command line in a folder, which is its TMPDIR too, after filling it with `files`."""

    def start(target, line, folder, files=None, **variables):
        for name, content in (files or {}).items():
            path = folder / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                path.write_bytes(content)
        folder.mkdir(exist_ok=True)
        return subprocess.run(
            [target, *line.split()],
            cwd=folder,
            env=os.environ | SYMBOLIZERS | {"TMPDIR": str(folder)} | variables,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
            check=False,
        )

    return start


@pytest.fixture
def both():
    """Calls a function for each engine at once, since many rows only wait."""

    def both(function):
        with ThreadPoolExecutor() as pool:
            return pool.map(function, ("libfuzzer", "lpcfuzz"))

    return both
