"""Fuzzes each of the project's own parsers, briefly, under ASan and UBSan."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RUNS = 5000


def sources(folder, names):
    return [ROOT / folder / f"{name}.c" for name in names.split()]


PROGRAM = sources("vm", "diagnostic opcode program word")
FORMATS = PROGRAM + sources("vm", "assemble bytecode disassemble scan symbols")
BASE = sources("fuzzer/base", "arena bytes error files listing table terminal text")
PARSERS = {
    "assembler": (FORMATS, "contracts"),
    "bytecode_reader": (FORMATS, "bytecode"),
    "infix_compiler": (PROGRAM + sources("vm", "infix"), None),
    "dictionary_reader": (BASE + sources("fuzzer/campaign/storage", "dictionary"), None),
}


@pytest.mark.parametrize("name", PARSERS)
def test_a_short_campaign_finds_nothing(build, fuzz, tools, name):
    parser, seeds = PARSERS[name]
    flags = ["-O0", "-fsanitize=address,undefined", "-D_GNU_SOURCE", f"-I{ROOT}"]
    target = build(f"{name}.c", *flags, *parser, "-lbsd", "-lxxhash")
    options = ["--seeds", tools.parent / "share/lpcfuzz/seeds" / seeds] if seeds else []
    # A round trip may run out of memory. Any other failure after that is still a finding.
    options += ["--ignore", "SIGABRT in LLVMFuzzerTestOneInput*after allocation"]
    campaign = fuzz(target, "--runs", RUNS, "--timeout", 20, *options)
    assert [finding["report"] for finding in campaign.findings] == []
    assert campaign.status == 0, campaign.stderr
    assert campaign.stats["executions"] >= RUNS
