"""A careless annotation is named, and costs the search little."""

import re
from pathlib import Path
from statistics import median

import pytest

NOISY = Path(__file__).parents[2] / "bench/targets/noisy.c"
VARIANTS = ["-DNOISY_SET", "-DNOISY_PC", "-DNOISY_HEIGHT"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_noise_at_most_triples_the_executions_to_a_bug(build, fuzz, variant):
    def executions(feedback, seed):
        options = ("--feedback", feedback, "--runs", 100_000, "--stop-on-finding")
        campaign = fuzz(build(NOISY, variant), *options, seed=seed, out=f"{feedback}{seed}")
        return campaign.findings[0]["executions"]

    with_noise, without = (
        median(executions(f, seed) for seed in range(3)) for f in ("all", "edges")
    )
    assert with_noise <= 3 * without


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_noisy_site_is_named_and_its_corpus_bounded(build, fuzz, variant):
    # Too short for the bug, whose crashes would take most of the time.
    campaign = fuzz(build(NOISY, variant), "--runs", 2_000_000, "--max-len", 7)
    (line,) = {int(line) for line in re.findall(r"noisy\.c:(\d+): .* is noisy", campaign.stderr)}
    assert "LPC_" in NOISY.read_text().splitlines()[line - 1]
    assert len(campaign.corpus) < 5000


def test_a_good_annotation_still_works_beside_a_noisy_one(build, fuzz):
    options = ("--runs", 500_000, "--stop-on-finding", "--", "noisy_lock")
    campaign = fuzz(build("puzzles.c"), *options)
    assert campaign.findings
    assert re.findall(r"(LPC_SET\(\w+).* is noisy", campaign.stderr) == ["LPC_SET(hash"]
