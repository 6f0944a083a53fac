import os
import re
import shutil
import time
from dataclasses import replace
from math import ceil
from pathlib import Path

from bench import process
from bench.contestants.contestant import (
    GRACE_SECONDS,
    TIMEOUT_SECONDS,
    Artifact,
    Contestant,
    Outcome,
    Turn,
    bug_in,
)
from bench.errors import BenchError
from bench.target import Target
from bench.trial import Measurement

# Finished, sanitizer report, timeout, out of memory, crash.
STATUSES = (0, 1, 70, 71, 77)

# Started again with the same seed, it would meet the same bug.
SEED_STRIDE = 1000

# The newest that Debian 12 has.
CLANG = "clang-19" if shutil.which("clang-19") else "clang"

# Symbolizing a crash takes a fifth of a second, which would count as time to the bug. Since clang
# 15, ASan keeps frames on the heap by default, a cost that the other fuzzers' builds do not pay.
SANITIZERS = {
    "ASAN_OPTIONS": "symbolize=0:detect_stack_use_after_return=0",
    "MSAN_OPTIONS": "symbolize=0",
    "UBSAN_OPTIONS": "symbolize=0",
}


class LibFuzzer(Contestant):
    name = "libFuzzer"

    def version(self) -> str:
        # The runtime is packaged apart from clang, so only linking shows that it is there.
        no_harness = "-Wl,--unresolved-symbols=ignore-all"
        process.run([CLANG, "-fsanitize=fuzzer", no_harness, "-xc", os.devnull, "-o", os.devnull])
        return process.run([CLANG, "--version"]).output.splitlines()[0]

    def compilers(self, target: Target) -> list[list[str]]:
        return [self.compiler]

    @property
    def compiler(self) -> list[str]:
        return [CLANG, "-fsanitize=fuzzer", f"-I{self.tools.parent / 'include'}"]

    def fuzz(self, turn: Turn) -> Outcome:
        self.corpus(turn.folder).mkdir()
        if turn.target.seeds:
            seeds = (file for file in Path(turn.target.seeds).rglob("*") if file.is_file())
            for number, file in enumerate(seeds):
                shutil.copy(file, self.corpus(turn.folder) / f"seed-{number}")
        first = self._fuzz_to_first_bug(turn)
        if turn.judged:
            return self._fuzz_past_crashes(turn, first)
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

    def _fuzz_past_crashes(self, turn: Turn, first: Outcome) -> Outcome:
        """Goes on in fork mode, where a crash does not cost a run of the whole corpus."""
        total, folder = first.measurement, turn.folder / "artifacts"
        found = {first.trigger: total.bug.seconds} if first.trigger and total.bug else {}
        folder.mkdir()

        def tick() -> None:
            """A file is written anew if its input comes again, so its first stamp is kept."""
            turn.tick()
            for file in set(folder.glob("crash-*")) - set(found):
                found[file] = bug_in(file, first.launched, 0).seconds

        if (left := turn.seconds - total.seconds) > 0:
            # It gets no -seed, since it would hand the same one to each of its jobs.
            flags = ["-fork=1", "-ignore_crashes=1", f"-artifact_prefix={folder}/"]
            # It would wait for its last job, which may have minutes to go.
            deadline = time.monotonic() + left
            finished = process.run(
                self._command(replace(turn, seconds=left), flags),
                timeout=left + GRACE_SECONDS,
                statuses=STATUSES,
                environment=SANITIZERS | {"TMPDIR": str(turn.folder)},
                tick=tick,
                until=lambda: time.monotonic() >= deadline,
            )
            tick()
            for unmerged in turn.folder.glob("libFuzzerTemp.*/C*/*"):
                unmerged.replace(self.corpus(turn.folder) / f"unmerged-{unmerged.name}")
            unfinished = turn.folder.glob("libFuzzerTemp.*/*.log")
            logs = [finished.output, *(log.read_text(errors="replace") for log in unfinished)]
            total = replace(
                total,
                seconds=total.seconds + finished.seconds,
                executions=total.executions + sum(map(_executions_in, logs)),
                corpus_size=len(list(self.corpus(turn.folder).iterdir())),
                memory=total.memory + finished.memory,
            )
        artifacts = [Artifact(seconds, file) for file, seconds in found.items()]
        return replace(first, measurement=total, artifacts=artifacts)

    def _command(self, turn: Turn, own_flags: list[str]) -> list[str | Path]:
        target, [binary] = turn.target, turn.binaries
        flags = [
            f"-max_total_time={ceil(turn.seconds)}",  # it would read 0.5 as no limit
            f"-timeout={TIMEOUT_SECONDS}",
        ]
        flags += [f"-dict={target.dictionary}"] if target.dictionary else []
        flags += [f"-max_len={target.max_len}"] if target.max_len else []
        return [binary, *target.arguments, *own_flags, *flags, self.corpus(turn.folder)]

    def _fuzz_to_first_bug(self, turn: Turn) -> Outcome:
        [binary] = turn.binaries
        corpus, artifact = self.corpus(turn.folder), turn.folder / f"artifact-{turn.seed}"
        flags = [f"-seed={turn.seed}", f"-exact_artifact_path={artifact}", "-print_final_stats=1"]
        finished = process.run(
            self._command(turn, flags),
            timeout=turn.seconds + GRACE_SECONDS,
            statuses=STATUSES,
            environment=SANITIZERS,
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


def _executions_in(log: str) -> int:
    return max(map(int, re.findall(r"^#(\d+)(?:: cov:|\t)", log, re.MULTILINE)), default=0)


class AnnotatedLibFuzzer(LibFuzzer):
    name = "libFuzzer-annotated"

    def version(self) -> str:
        # A header that ignored the flag would race plain libFuzzer under this name.
        header = process.run([*self.compiler, "-E", "-include", "lpcfuzz.h", "-xc", os.devnull])
        if "__libfuzzer_extra_counters" not in header.output:
            raise BenchError("the installed <lpcfuzz.h> has no back end for libFuzzer")
        return super().version()

    @property
    def compiler(self) -> list[str]:
        return [*super().compiler, "-DLPC_LIBFUZZER"]
