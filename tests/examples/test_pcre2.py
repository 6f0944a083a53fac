"""The PCRE2 adapter, built from Debian's source."""

import shutil
import subprocess
from pathlib import Path
from statistics import median

import pytest

ROOT = Path(__file__).parents[2]
ADAPTER = "pcre2"
SEEDS = ROOT / "seeds" / ADAPTER


@pytest.fixture
def match(guest, lpcfuzz, tmp_path):
    def match(pattern, subject=b"a"):
        (tmp_path / "my pattern").write_bytes(pattern)
        (tmp_path / "subject").write_bytes(subject)
        return lpcfuzz("replay", guest, "subject", "--", "my pattern")

    return match


def test_every_seed_compiles(program, fuzz):
    stats = fuzz(program, "--seeds", SEEDS / "inputs", "--runs", 0).stats
    assert stats["rejected"] <= 1  # the empty input
    assert stats["reached"]["guest_pcs"] > 50


def test_mutants_both_compile_and_are_rejected(program, fuzz):
    options = ["--seeds", SEEDS / "inputs", "--dict", SEEDS / "tokens.dict", "--runs", 10000]
    assert 500 < fuzz(program, *options).stats["rejected"] < 8000


def test_logical_pc_reaches_more_of_a_pattern(guest, fuzz):
    def reached(feedback):
        options = ["--feedback", feedback, "--runs", 100000, "--", SEEDS / "guests/request.re"]
        campaigns = (fuzz(guest, *options, seed=n, out=f"{feedback}{n}") for n in (1, 2, 3))
        return median(campaign.stats["reached"]["guest_pcs"] for campaign in campaigns)

    assert reached("all") > 1.3 * reached("edges")


def test_a_blow_up_is_one_finding(guest, fuzz):
    (finding,) = fuzz(guest, "--runs", 20_000, "--", SEEDS / "guests/words.re").findings
    assert "match limit" in finding["report"]


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"#!/usr/bin/env match\r\n"])
def test_only_a_callout_with_a_text_is_a_finding(match, start):
    pattern = start + b'^a(?C1)b(?:c(?C"got in"))?$\r\n'
    assert match(pattern, b"ab").returncode == 0
    failed = match(pattern, b"abc")
    assert failed.returncode == 1
    assert "got in" in failed.stdout


def test_spending_the_steps_is_no_finding(match):
    assert match(rb"^(a+)+$", b"a" * 60 + b"!").returncode == 0


@pytest.mark.parametrize(
    "pattern", [rb"(a|aa)+\d", rb"((?1)?a*)*\d", rb"(?:(?=(a*))a?){900}\d", rb"(?R)"]
)
def test_programs_are_bounded(program, lpcfuzz, tmp_path, pattern):
    (tmp_path / "input").write_bytes(pattern + b"\n" + b"a" * 3000)
    assert lpcfuzz("replay", program, "input", "--max-steps", 0).returncode == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [("(?x)\na(b", "bad:2: missing closing parenthesis"), ("\n", "is empty"), (None, "No such")],
)
def test_a_bad_file_is_explained(guest, fuzz, tmp_path, text, message):
    if text:
        (tmp_path / "bad").write_text(text)
    campaign = fuzz(guest, "--runs", 1, "--", "bad")
    assert campaign.status == 2
    assert message in campaign.stderr


def test_a_wrong_tree_is_explained(adapt, tmp_path):
    tree, env = tmp_path / "my tree", {"LPCFUZZ_EXAMPLES": str(tmp_path / "examples")}
    tree.mkdir()
    assert "name the top of PCRE2's source" in adapt("--source", tree, env=env).stderr
    subprocess.run([ROOT / "scripts/debian-source.sh", "pcre2", tree], check=True)
    shutil.copy(tree / "src/pcre2_error.c", tree / "src/pcre2_match.c")
    refused = adapt("--source", tree, env=env)
    assert refused.returncode == 2
    assert "'backtracker-step' does not apply: pcre2_match.c has no line" in refused.stderr
