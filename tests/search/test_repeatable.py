"""The same seed, one job and --runs give the same corpus."""

from pathlib import Path

import pytest

BENCH = Path(__file__).parents[2] / "bench/targets"


@pytest.mark.parametrize("name", ["scroller", "event_loop", "keywords", "stack_vm", "noisy"])
@pytest.mark.parametrize("flags", [(), ("-fsanitize=address",)], ids=["plain", "asan"])
def test_a_campaign_repeats(build, fuzz, name, flags):
    target = build(BENCH / f"{name}.c", "-DNOISY_SET", *flags)

    def corpus(out, seed):
        campaign = fuzz(target, "--runs", 6000, "--ignore", "*", out=out, seed=seed)
        return [file.name for file in campaign.corpus]

    assert corpus("first", 7) == corpus("a longer name", 7) != corpus("other", 8)
