"""The fuzzers that take part. To add one, subclass Contestant and list it here."""

from pathlib import Path

from bench.contestants.afl import Afl, AnnotatedAfl
from bench.contestants.contestant import Contestant
from bench.contestants.libfuzzer import AnnotatedLibFuzzer, LibFuzzer
from bench.contestants.lpcfuzz import AutomaticLpcfuzz, Lpcfuzz, ProfiledLpcfuzz, ablations

REFERENCE, BASELINE = "lpcfuzz", "baseline"


def roster(tools: Path, baseline: Path | None = None) -> dict[str, Contestant]:
    contestants = [
        Lpcfuzz(tools),
        Lpcfuzz(tools, "lpcfuzz-edges", ["--feedback", "edges"]),
        Lpcfuzz(tools, "lpcfuzz-blind", ["--feedback", "none"]),
        Lpcfuzz(tools, "lpcfuzz-2-jobs", jobs=2),
        AutomaticLpcfuzz(tools, "lpcfuzz-auto"),
        ProfiledLpcfuzz(tools, "lpcfuzz-profiled"),
        LibFuzzer(tools),
        AnnotatedLibFuzzer(tools),
        Afl(tools),
        AnnotatedAfl(tools),
        *ablations(tools),
        *([Lpcfuzz(baseline, BASELINE)] if baseline else []),
    ]
    return {contestant.name: contestant for contestant in contestants}
