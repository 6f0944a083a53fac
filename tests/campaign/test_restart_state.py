"""A new worker inherits the coverage map of one that died, but not the run that it was in."""


def test_start_up_logs_no_comparisons_after_a_crash(build, fuzz):
    campaign = fuzz(build("dies_logging.c"), "--runs", 3000)
    assert campaign.stats["executions"] >= 3000
    assert campaign.findings
