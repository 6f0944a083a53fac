"""The fuzzers that take part. To add one, subclass Contestant and list it here."""

from bench.contestants.afl import Afl
from bench.contestants.contestant import Contestant
from bench.contestants.libfuzzer import AnnotatedLibFuzzer, LibFuzzer
from bench.contestants.lpcfuzz import EdgesOnlyLpcfuzz, Lpcfuzz, TwoJobLpcfuzz

CONTESTANTS: list[type[Contestant]] = [
    Lpcfuzz,
    EdgesOnlyLpcfuzz,
    TwoJobLpcfuzz,
    LibFuzzer,
    AnnotatedLibFuzzer,
    Afl,
]
