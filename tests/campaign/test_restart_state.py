"""A new worker inherits the coverage map of one that died, but not the run that it was in."""


def test_start_up_is_no_part_of_the_run_that_crashed(build, fuzz):
    campaign = fuzz(build("dies_logging.c"), "--runs", 3000)
    assert campaign.stats["executions"] >= 3000
    assert campaign.findings
