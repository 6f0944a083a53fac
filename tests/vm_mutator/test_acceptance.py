"""The bytecode mutator, in a campaign on the installed harness."""


def test_the_verifier_accepts_most_of_a_campaign(tools, fuzz):
    harness = tools.parent / "libexec/lpcfuzz/lpcvm-bytecode"
    campaign = fuzz(harness, "--runs", 20_000)
    assert campaign.status == 0
    # A tenth of the mutants are meant to be refused.
    assert 0.05 < campaign.stats["rejected"] / campaign.stats["executions"] < 0.2
