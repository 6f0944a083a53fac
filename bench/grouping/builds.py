"""Links a target for lpcfuzz, and as plain programs with no fuzzer in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bench import process
from bench.contestants.lpcfuzz import Lpcfuzz
from bench.library import compile_library
from bench.target import Target

INCLUDE = Path(__file__).parents[2] / "instrument/include"

# As for libFuzzer, whose counters keep clang from joining the failing calls of inlined functions.
# Without frame pointers, the sanitizer could not tell where a leaked block was allocated.
PLAIN = ["clang", f"-I{INCLUDE}", "-fsanitize=fuzzer-no-link", "-fno-omit-frame-pointer"]


@dataclass(frozen=True)
class Builder:
    tools: Path
    cache: Path
    _shared: dict[tuple[str, str], str] = field(default_factory=dict)  # by compiler and source

    def share(self, target: Target) -> None:
        """Later builds take these sources' objects as they are, without a search of the cache."""
        for compiler in PLAIN, self._lpcfuzz_cc():
            objects = self._compile(target, compiler).sources
            keys = ((compiler[0], source) for source in target.sources)
            self._shared.update(zip(keys, objects, strict=True))

    def for_lpcfuzz(self, target: Target, binary: Path) -> Path:
        compiler = self._lpcfuzz_cc()
        objects = self._compile(target, compiler)
        if _is_cpp(target):
            compiler[0] = str(self.tools / "lpcfuzz-c++")
        process.run([*compiler, *objects.compiler_arguments(), "-o", binary])
        return binary

    def plain(self, target: Target, drivers: Sequence[Path], home: Path) -> list[Path]:
        """One program for each driver, which is a C file with a main."""
        objects = self._compile(target, PLAIN)
        linker = ["clang++" if _is_cpp(target) else "clang"]
        if not target.sanitizer:
            linker.append("-fsanitize=undefined")  # only its runtime, which prints a crash's stack
        home.mkdir(parents=True, exist_ok=True)
        for driver in drivers:
            main = self._compile(_driver(driver), PLAIN).sources
            process.run([*linker, *main, *objects.compiler_arguments(), "-o", home / driver.stem])
        return [home / driver.stem for driver in drivers]

    def _lpcfuzz_cc(self) -> list[str]:
        return Lpcfuzz(self.tools).compiler

    def _compile(self, target: Target, compiler: list[str]) -> Target:
        objects = {source: self._shared.get((compiler[0], source)) for source in target.sources}
        ready = [file for file in objects.values() if file]
        others = [source for source, file in objects.items() if not file]
        return compile_library(replace(target, sources=ready, library=others), compiler, self.cache)


def _driver(source: Path) -> Target:
    return Target(source.stem, "", [str(source)], ["-D_GNU_SOURCE"])


def _is_cpp(target: Target) -> bool:
    return any(source.endswith(".cc") for source in target.sources)
