"""The fuzzers that take part. To add one, subclass Contestant and list it here."""

from bench.contestants.contestant import Contestant
from bench.contestants.libfuzzer import LibFuzzer
from bench.contestants.lpcfuzz import Lpcfuzz

# The first is the one that the table's ratios compare with each of the others.
CONTESTANTS: list[type[Contestant]] = [Lpcfuzz, LibFuzzer]
