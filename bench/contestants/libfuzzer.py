import os
import re
import shutil
from dataclasses import replace
from math import ceil
from pathlib import Path

from bench import process
from bench.contestants.contestant import GRACE_SECONDS, Contestant, Outcome, Turn, bug_in
from bench.errors import BenchError
from bench.trial import Measurement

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

    def compilers(self, is_program: bool) -> list[list[str]]:
        return [["clang", "-fsanitize=fuzzer", f"-I{self.tools.parent / 'include'}"]]

    def fuzz(self, turn: Turn) -> Outcome:
        self.corpus(turn.folder).mkdir()
        if turn.target.seeds:
            seeds = (file for file in Path(turn.target.seeds).rglob("*") if file.is_file())
            for number, file in enumerate(seeds):
                shutil.copy(file, self.corpus(turn.folder) / f"seed-{number}")
        first = self._fuzz_to_first_bug(turn)
        total = first.measurement
        while turn.target.seeks_coverage and (left := round(turn.seconds - total.seconds)) > 0:
            again = replace(turn, seed=turn.seed + SEED_STRIDE)
            more = self._fuzz_to_first_bug(replace(again, seconds=left)).measurement
            turn = again
            total = replace(
                total,
                seconds=total.seconds + more.seconds,
                executions=total.executions + more.executions,
                corpus_size=more.corpus_size,
                memory=total.memory + more.memory,
            )
        return replace(first, measurement=total)

    def _fuzz_to_first_bug(self, turn: Turn) -> Outcome:
        target, [binary] = turn.target, turn.binaries
        corpus, artifact = self.corpus(turn.folder), turn.folder / f"artifact-{turn.seed}"
        flags = [
            f"-seed={turn.seed}",
            f"-max_total_time={ceil(turn.seconds)}",  # it would read 0.5 as no limit
            f"-exact_artifact_path={artifact}",
            "-timeout=2",  # lpcfuzz's default
            "-print_final_stats=1",
        ]
        flags += [f"-dict={target.dictionary}"] if target.dictionary else []
        flags += [f"-max_len={target.max_len}"] if target.max_len else []
        finished = process.run(
            [binary, *target.arguments, *flags, corpus],
            timeout=turn.seconds + GRACE_SECONDS,
            statuses=STATUSES,
            environment=NO_SYMBOLS,
            tick=turn.tick,
        )
        count = re.search(r"^stat::number_of_executed_units: (\d+)", finished.output, re.MULTILINE)
        if not count:
            raise BenchError(f"{binary} ended without its statistics:\n{finished.output}")

        executions = int(count[1])
        trigger = artifact if artifact.exists() else None
        measurement = Measurement(
            seconds=finished.seconds,
            executions=executions,
            corpus_size=len(list(corpus.iterdir())),
            bug=bug_in(trigger, finished.launched, executions) if trigger else None,
            memory=finished.memory,
        )
        return Outcome(measurement, finished.launched, trigger)


class AnnotatedLibFuzzer(LibFuzzer):
    name = "libFuzzer-annotated"

    def version(self) -> str:
        # A header that ignored the flag would race plain libFuzzer under this name.
        [compiler] = self.compilers(is_program=False)
        header = process.run([*compiler, "-E", "-include", "lpcfuzz.h", "-xc", os.devnull])
        if "__libfuzzer_extra_counters" not in header.output:
            raise BenchError("the installed <lpcfuzz.h> has no back end for libFuzzer")
        return super().version()

    def compilers(self, is_program: bool) -> list[list[str]]:
        return [[*compiler, "-DLPC_LIBFUZZER"] for compiler in super().compilers(is_program)]
