import os
from pathlib import Path

from bench import process
from bench.contestants.contestant import GRACE_SECONDS, Contestant
from bench.target import Target
from bench.trial import Bug, Measurement

# None of these changes how it fuzzes; the last stops it at its first bug, like the others.
SETTINGS = (
    "AFL_NO_UI",
    "AFL_SKIP_CPUFREQ",
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
    "AFL_BENCH_UNTIL_CRASH",
)


class Afl(Contestant):
    """With its fork server, for programs that have their own main."""

    name = "AFL++"

    def version(self) -> str:
        process.run(["afl-clang-fast", "-c", "-xc", os.devnull, "-o", os.devnull])
        return process.run(["afl-cc", "-h"], statuses=(0, 1)).output.split()[0]

    def compiler(self) -> list[str]:
        return ["afl-clang-fast", f"-I{self.tools.parent / 'include'}"]

    def corpus(self, folder: Path) -> Path:
        return folder / "out/default/queue"

    def fuzz(
        self, target: Target, binary: Path, folder: Path, seed: int, seconds: int
    ) -> Measurement:
        seeds, out = folder / "seeds", folder / "out"
        seeds.mkdir()
        (seeds / "newline").write_text("\n")  # it cannot start from nothing
        options = ["-i", target.seeds or str(seeds), "-s", str(seed), "-V", str(seconds)]
        options += ["-x", target.dictionary] if target.dictionary else []
        options += ["-G", str(target.max_len)] if target.max_len else []
        finished = process.run(
            ["afl-fuzz", *options, "-o", out, "--", binary],
            timeout=seconds + GRACE_SECONDS,
            environment=dict.fromkeys(SETTINGS, "1"),
        )
        lines = (out / "default/fuzzer_stats").read_text().splitlines()
        stats = {key.strip(): value for key, _, value in (line.partition(":") for line in lines)}
        executions = int(stats["execs_done"])
        # By its own clock, which leaves out its start-up.
        elapsed = executions / float(stats["execs_per_sec"])
        return Measurement(
            seconds=elapsed,
            executions=executions,
            corpus_size=int(stats["corpus_count"]),
            bug=Bug(elapsed, executions) if int(stats["saved_crashes"]) else None,
            memory=finished.memory,
        )
