"""The mutator learns a language that it has never seen, from a few programs and from their runs."""

import statistics

import pytest

SEEDS = [
    'set word = upper("abc")\nset size = length(word)\nshow(size)\n',
    "set crate = box(1)\n" + "set crate = fill(crate)\n" * 4 + "fill(fill(crate))\n",
    "set total = sum(1, 2)\nset digits = spell(total)\n",
    'twice length("x") done\n',
    "set count = 3\ntwice set count = sum(count, 1) done\n",
]


@pytest.fixture
def sprig(build, fuzz, tmp_path):
    (tmp_path / "seeds").mkdir()
    for number, text in enumerate(SEEDS):
        (tmp_path / "seeds" / str(number)).write_text(text)

    def sprig(runs, seed, *options, bug="no"):
        limits = ("--runs", runs, "--stop-on-finding", "--seeds", "seeds", "--input", "program")
        out = "-".join(map(str, (seed, *options)))
        campaign = fuzz(build("sprig.c"), *limits, *options, "--", bug, out=f"o{out}", seed=seed)
        assert campaign.status in (0, 1), campaign.stderr
        return campaign

    return sprig


def finishing_share(sprig, *options):
    runs = 30_000
    campaigns = [sprig(runs, seed, *options) for seed in (1, 2, 3)]
    return statistics.median(campaign.stats["finished"] / runs for campaign in campaigns)


def test_programs_finish_more_often_for_what_errors_teach(sprig):
    assert finishing_share(sprig) > 1.5 * finishing_share(sprig, "--without", "errors")


@pytest.mark.parametrize(
    ("mechanism", "bug", "runs"),
    [
        ("built-ins", "lower", 10_000),
        ("repeat", "many-arguments", 100_000),
    ],
)
def test_a_bug_needs_its_mechanism(sprig, usually, mechanism, bug, runs):
    assert usually(lambda seed: sprig(runs, seed, bug=bug).findings)
    assert usually(lambda seed: not sprig(runs, seed, "--without", mechanism, bug=bug).findings)
