import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

from bench import process
from bench.contestants.contestant import GRACE_SECONDS, Contestant
from bench.errors import BenchError
from bench.target import Target
from bench.trial import Bug, Measurement

# Finished, sanitizer report, timeout, out of memory, crash.
STATUSES = (0, 1, 70, 71, 77)

# Started again with the same seed, it would meet the same bug.
SEED_STRIDE = 1000

# Symbolizing a crash takes a fifth of a second, which would count as time to the bug.
NO_SYMBOLS = {f"{runtime}_OPTIONS": "symbolize=0" for runtime in ("ASAN", "MSAN", "UBSAN")}


class LibFuzzer(Contestant):
    name = "libFuzzer"

    def version(self) -> str:
        # The runtime is packaged apart from clang, so only linking shows that it is there.
        no_harness = "-Wl,--unresolved-symbols=ignore-all"
        process.run(["clang", "-fsanitize=fuzzer", no_harness, "-xc", os.devnull, "-o", os.devnull])
        return process.run(["clang", "--version"]).output.splitlines()[0]

    def compiler(self) -> list[str]:
        return ["clang", "-fsanitize=fuzzer", f"-I{self.tools.parent / 'include'}"]

    def fuzz(
        self, target: Target, binary: Path, folder: Path, seed: int, seconds: int
    ) -> Measurement:
        self.corpus(folder).mkdir()
        if target.seeds:
            shutil.copytree(target.seeds, self.corpus(folder), dirs_exist_ok=True)
        total = self._fuzz_to_first_bug(target, binary, folder, seed, seconds)
        while target.seeks_coverage and (left := round(seconds - total.seconds)) > 0:
            seed += SEED_STRIDE
            more = self._fuzz_to_first_bug(target, binary, folder, seed, left)
            total = replace(
                total,
                seconds=total.seconds + more.seconds,
                executions=total.executions + more.executions,
                corpus_size=more.corpus_size,
                memory=total.memory + more.memory,
            )
        return total

    def _fuzz_to_first_bug(
        self, target: Target, binary: Path, folder: Path, seed: int, seconds: int
    ) -> Measurement:
        corpus, artifact = self.corpus(folder), folder / "artifact"
        flags = [
            f"-seed={seed}",
            f"-max_total_time={seconds}",
            f"-exact_artifact_path={artifact}",
            "-timeout=2",  # lpcfuzz's default
            "-print_final_stats=1",
        ]
        flags += [f"-dict={target.dictionary}"] if target.dictionary else []
        flags += [f"-max_len={target.max_len}"] if target.max_len else []
        finished = process.run(
            [binary, *filter(None, [target.guest]), *flags, corpus],
            timeout=seconds + GRACE_SECONDS,
            statuses=STATUSES,
            environment=NO_SYMBOLS,
        )
        count = re.search(r"^stat::number_of_executed_units: (\d+)", finished.output, re.MULTILINE)
        if not count:
            raise BenchError(f"{binary} ended without its statistics:\n{finished.output}")

        # It stops at its first bug, and otherwise runs up to a second past its limit.
        executions = int(count[1])
        found_in_time = artifact.exists() and finished.seconds <= seconds
        return Measurement(
            seconds=finished.seconds,
            executions=executions,
            corpus_size=len(list(corpus.iterdir())),
            bug=Bug(finished.seconds, executions) if found_in_time else None,
            memory=finished.memory,
        )


class AnnotatedLibFuzzer(LibFuzzer):
    name = "libFuzzer-annotated"

    def version(self) -> str:
        # A header that ignored the flag would race plain libFuzzer under this name.
        header = process.run([*self.compiler(), "-E", "-include", "lpcfuzz.h", "-xc", os.devnull])
        if "__libfuzzer_extra_counters" not in header.output:
            raise BenchError("the installed <lpcfuzz.h> has no back end for libFuzzer")
        return super().version()

    def compiler(self) -> list[str]:
        return [*super().compiler(), "-DLPC_LIBFUZZER"]
