import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path

import psutil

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
from bench.target import Target
from bench.trial import Measurement

# None of these changes how it fuzzes. The runner chooses the core.
SETTINGS = (
    "AFL_NO_UI",
    "AFL_NO_AFFINITY",
    "AFL_SKIP_CPUFREQ",
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
)

MARK = "LPCFUZZ_BENCH_TRIAL"
DEFAULT_MAX_LEN = 4096  # the others', unless a seed is longer

# Of address space, in which <lpcfuzz/heap.h> reserves 4 GB. A sanitizer reserves terabytes, so it
# limits each allocation instead. AFL++ insists on the first two options, and sets the rest itself.
MEMORY_MB = 6144
SANITIZER = {
    "ASAN_OPTIONS": "abort_on_error=1:symbolize=0:detect_leaks=0:malloc_context_size=0"
    ":allocator_may_return_null=1:detect_odr_violation=0:handle_segv=0:handle_sigbus=0"
    ":handle_abort=0:handle_sigfpe=0:handle_sigill=0:max_allocation_size_mb=2048"
}


class Afl(Contestant):
    """With CmpLog. A harness runs in persistent mode, and a program under the fork server."""

    name = "AFL++"

    def version(self) -> str:
        process.run(["afl-clang-fast", "-c", "-xc", os.devnull, "-o", os.devnull])
        return process.run(["afl-cc", "-h"], statuses=(0, 1)).output.split()[0]

    def compilers(self, target: Target) -> list[list[str]]:
        driver = [] if target.is_program else ["-fsanitize=fuzzer"]
        compiler = ["afl-clang-fast", *driver, f"-I{self.tools.parent / 'include'}"]
        return [compiler, ["env", "AFL_LLVM_CMPLOG=1", *compiler]]

    def corpus(self, folder: Path) -> Path:
        return folder / "out/default/queue"

    def fuzz(self, turn: Turn) -> Outcome:
        target, (binary, cmplog), out = turn.target, turn.binaries, turn.folder / "out"
        seeds = Path(target.seeds or turn.folder / "seeds")
        if not target.seeds:
            seeds.mkdir()
            (seeds / "newline").write_text("\n")  # it cannot start from nothing
        sizes = [file.stat().st_size for file in seeds.rglob("*") if file.is_file()]
        options = ["-i", str(seeds), "-s", str(turn.seed), "-V", str(ceil(turn.seconds))]
        options += ["-G", str(target.max_len or max([DEFAULT_MAX_LEN, *sizes]))]
        options += ["-x", target.dictionary] if target.dictionary else []
        options += [] if target.sanitizer else ["-m", str(MEMORY_MB)]
        # Its own choice would be about 20 ms, and a longer run may reach edges or a bug.
        options += ["-t", str(TIMEOUT_SECONDS * 1000)] if target.seeks_coverage else []
        ending = [] if target.seeks_coverage else ["AFL_BENCH_UNTIL_CRASH"]
        with _ending_strays(turn) as mark:
            finished = process.run(
                ["afl-fuzz", *options, "-c", cmplog, "-o", out, "--", binary, *target.arguments],
                timeout=turn.seconds + GRACE_SECONDS,
                environment=dict.fromkeys([*SETTINGS, *ending], "1") | SANITIZER | mark,
                tick=turn.tick,
            )
        lines = (out / "default/fuzzer_stats").read_text().splitlines()
        stats = {key.strip(): value for key, _, value in (line.partition(":") for line in lines)}
        crashes = sorted(out.glob("default/crashes/id:*"))
        crash = crashes[0] if crashes else None
        measurement = Measurement(
            seconds=finished.seconds,
            executions=int(stats["execs_done"]),
            corpus_size=int(stats["corpus_count"]),
            bug=bug_in(crash, finished.launched, _executions_before(crash)) if crash else None,
            memory=finished.memory,
        )
        artifacts = [Artifact(bug_in(file, finished.launched, 0).seconds, file) for file in crashes]
        return Outcome(measurement, finished.launched, crash, artifacts=artifacts)


class AnnotatedAfl(Afl):
    name = "AFL++-annotated"

    def compilers(self, target: Target) -> list[list[str]]:
        return [[*compiler, "-DLPC_AFL"] for compiler in super().compilers(target)]


@contextmanager
def _ending_strays(turn: Turn) -> Iterator[dict[str, str]]:
    """It can leave a persistent child stopped, in a session of its own. Gives their mark."""
    try:
        yield {MARK: str(turn.folder)}
    finally:
        for pid in psutil.pids():
            with suppress(psutil.Error):
                stray = psutil.Process(pid)
                is_target = Path(stray.exe()) in turn.binaries
                if is_target and stray.environ().get(MARK) == str(turn.folder):
                    stray.kill()


def _executions_before(crash: Path) -> int:
    return int(crash.name.partition("execs:")[2].partition(",")[0])
