"""Builds a target's plain programs, and gives each crash its verdict."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from bench import process
from bench.adapter import adapter_files
from bench.coverage import PLAIN
from bench.judge.symptoms import PlainProgram
from bench.library import compile_sources, patches_left_out
from bench.sources import prepare_sources
from bench.target import Target
from bench.trial import Crash, Verdict

DRIVER = Path(__file__).with_name("plain.c")

# Without frame pointers, the sanitizer could not tell where a block was freed.
COMPILER = [*PLAIN, "-fsanitize=address", "-fno-omit-frame-pointer"]

MOST_CRASHES = 400  # of one trial


def sample(crashes: list[Crash]) -> list[Crash]:
    """Of too many, the earliest and then an even spread, so that late bugs have their chance."""
    crashes, half = sorted(crashes, key=lambda crash: crash.seconds), MOST_CRASHES // 2
    if len(crashes) <= MOST_CRASHES:
        return crashes
    late = crashes[half:]
    return crashes[:half] + [late[(index + 1) * len(late) // half - 1] for index in range(half)]


def input_path(home: Path, crash: Crash) -> Path:
    return home / "crashes" / crash.input


class Judge:
    def __init__(self, target: Target, home: Path, cache: Path) -> None:
        """The target is as it was declared, with its sources not yet fetched."""
        self.target, self.home, self.cache = target, home, cache
        self.patches = patches_left_out(target, cache / "sources")
        self.programs: dict[str, PlainProgram] = {}

    def build(self) -> None:
        """A program with a single patch is seldom needed, so it is built only then."""
        self._plain()
        if self.patches:
            self._patched()

    def judge(self, crashes: Iterable[Crash], verdicts: dict[str, Verdict]) -> None:
        """Adds those that are missing."""
        for crash in crashes:
            if crash.key not in verdicts:
                verdicts[crash.key] = self._verdict(input_path(self.home, crash), crash.faults)

    def _verdict(self, file: Path, faults: list[str]) -> Verdict:
        symptom = self._plain().replay(file, faults)
        if not symptom:
            return Verdict(None)
        needs_fault = bool(faults) and self._plain().replay(file, []) != symptom
        return Verdict(symptom, needs_fault, self._fix(file, faults))

    def _fix(self, file: Path, faults: list[str]) -> str | None:
        if not self.patches or self._patched().replay(file, faults):
            return None
        fixes = (patch for patch in self.patches if not self._with_only(patch).replay(file, faults))
        return next(fixes, "the patches together")

    def _plain(self) -> PlainProgram:
        return self._program("plain", self.target.without_patches)

    def _patched(self) -> PlainProgram:
        return self._program("plain-patched", [])

    def _with_only(self, patch: str) -> PlainProgram:
        others = [other for other in self.patches if other != patch]
        return self._program(f"plain-with-{Path(patch).name}", others)

    def _program(self, name: str, without_patches: list[str]) -> PlainProgram:
        if name not in self.programs:
            binary = self.home / name
            variant = replace(self.target, without_patches=without_patches)
            target = prepare_sources(variant, self.cache / "sources", self.home / "plain-sources")
            target = replace(target, sources=[str(DRIVER), *target.sources])
            compiled = compile_sources(target, COMPILER, self.cache / "objects")
            process.run([*COMPILER, *compiled.compiler_arguments(), "-o", binary])
            harness = [*map(Path, target.sources), *adapter_files(target)]
            self.programs[name] = PlainProgram(binary, {file.name for file in harness})
        return self.programs[name]
