"""A harness that uses every macro and function of the release still builds and runs."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from released_names import SYMBOLS

SOURCE = Path(__file__).parent / "targets/interface.c"
CLANG = shutil.which(os.environ.get("LPCFUZZ_CC", "clang"))
LANGUAGES = {"c": ["-x", "c", "-std=c99"], "c++": ["-x", "c++", "-std=c++11"]}
STRICT = ["-Wall", "-Wextra", "-Werror"]
FAILING = ["LPC_FINDING", "LPC_FINDING_AT", "lpc_finding", "lpc_finding_at"]
REJECTED = ["call LPC_REJECT", "call lpc_reject", "return minus one"]
CALLBACKS = ["LLVMFuzzerInitialize", "LLVMFuzzerCustomMutator", "LLVMFuzzerCustomCrossOver"]
SHORT_CAMPAIGN = ["-runs=2000", "-seed=1", "-max_len=20", "-rss_limit_mb=512"]


@pytest.fixture
def seeds(tmp_path):
    """Makes a folder of these inputs."""

    def seeds(*texts):
        (tmp_path / "seeds").mkdir()
        for text in texts:
            (tmp_path / "seeds" / text).write_text(text)
        return tmp_path / "seeds"

    return seeds


@pytest.fixture
def clang(run, tools):
    """Compiles the harness with plain clang and the installed headers."""
    return lambda *flags: run(CLANG, *STRICT, f"-I{tools.parent / 'include'}", *flags, SOURCE)


@pytest.mark.parametrize(("compiler", "language"), [("lpcfuzz-cc", "c"), ("lpcfuzz-c++", "c++")])
def test_under_lpcfuzz(run, fuzz, seeds, tmp_path, compiler, language):
    run(compiler, "-g", *STRICT, *LANGUAGES[language], SOURCE, "-o", "harness")
    folder = seeds("spend the budget", *REJECTED, *(f"call {name}" for name in FAILING))
    limits = ["--max-steps", 100, "--max-rss", 512]
    campaign = fuzz("./harness", "--seeds", folder, "--runs", 0, *limits)
    assert campaign.status == 1, campaign.stderr
    assert campaign.stats["rejected"] == len(REJECTED)
    assert "from lpc_warn" in campaign.stats["warnings"]
    assert all(campaign.stats["features"][domain] for domain in ["pc", "values", "progress"])

    # The two findings without a key of their own have the same last step, and so are one.
    summaries = {finding["summary"].lower() for finding in campaign.findings}
    assert summaries == {"from lpc_finding", "from lpc_finding_at", "from lpc_seed"}
    assert len(campaign.findings) == 4
    for finding in campaign.findings:
        (reproducer,) = finding["folder"].glob("test_*.txt")
        assert reproducer.read_text() == "from lpc_reproducer\n"
        assert finding["guest"]["steps"][0]["file"] == "guest.txt"


@pytest.mark.parametrize("library", ["liblpcfuzz.a", "liblpcfuzz_no_main.a"])
def test_as_libfuzzers_stand_in(run, clang, tools, tmp_path, library):
    own_main = ["-DOWN_MAIN"] if "no_main" in library else []
    clang("-c", "-fsanitize=fuzzer-no-link", *own_main, "-o", "harness.o")
    path = tools.parent / "lib" / library
    run(CLANG, "harness.o", path, "-o", "harness")
    log = run(tmp_path / "harness", *SHORT_CAMPAIGN).stderr
    assert [name for name in CALLBACKS if f"from {name}\n" not in log] == []

    listing = subprocess.check_output(["nm", "--extern-only", "--defined-only", path], text=True)
    assert set(SYMBOLS) - set(listing.split()) == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_under_libfuzzer(run, clang, seeds, tmp_path, language):
    flags = ["-DLPC_LIBFUZZER", "-DLPC_MAX_STEPS=100", "-DLPC_CELLS=4096"]
    clang("-fsanitize=fuzzer", *flags, *LANGUAGES[language], "-o", "harness")
    folder = seeds("spend the budget", *REJECTED[:2])
    log = run(tmp_path / "harness", "-runs=0", "-rss_limit_mb=512", folder).stderr
    assert "4096 Extra Counters" in log

    (tmp_path / "failing").write_text("call LPC_FINDING")
    log = run(tmp_path / "harness", "failing", status=77).stderr
    assert "from LPC_FINDING" in log


@pytest.mark.parametrize("language", LANGUAGES)
def test_with_annotations_off(run, clang, seeds, tmp_path, language):
    clang("-fsanitize=fuzzer", *LANGUAGES[language], "-o", "harness")
    inputs = list(seeds("spend the budget", *(f"call {name}" for name in FAILING)).iterdir())
    assert run(tmp_path / "harness", *inputs).stderr.count("Executed ") == len(inputs)


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_compiles_for_afl(clang, tmp_path, language):
    clang("-c", "-DLPC_AFL", *LANGUAGES[language], "-o", "harness.o")
    assert b"__afl_area_ptr" in (tmp_path / "harness.o").read_bytes()
