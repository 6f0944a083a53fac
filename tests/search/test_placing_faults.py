"""The search puts faults where none has been, and spends a fixed share of its work on them."""

import pytest

AT_RANDOM = ("--feedback", "edges")


@pytest.fixture
def solves(build, fuzz):
    def solves(puzzle, runs, seed, *options):
        options = ("--runs", runs, "--stop-on-finding", *options, "--", puzzle)
        out = "-".join(map(str, (seed, *options)))
        campaign = fuzz(build("fault_points.c"), *options, out=out, seed=seed)
        assert campaign.status in (0, 1), campaign.stderr
        return bool(campaign.findings)

    return solves


@pytest.mark.parametrize("puzzle", ["rare_caller", "rare_opcode", "retried"])
def test_untried_contexts_come_first(solves, usually, puzzle):
    assert usually(lambda seed: solves(puzzle, 40, seed))
    assert usually(lambda seed: not solves(puzzle, 400, seed, *AT_RANDOM))


@pytest.mark.parametrize("options", [(), AT_RANDOM], ids=["guided", "random"])
@pytest.mark.parametrize("puzzle", ["in_handler", "some_inputs"])
def test_faults_meet_other_inputs(solves, usually, puzzle, options):
    assert usually(lambda seed: solves(puzzle, 10_000, seed, *options))


@pytest.mark.parametrize("options", [(), AT_RANDOM], ids=["guided", "random"])
def test_faults_get_about_a_quarter_of_the_runs(build, fuzz, options):
    (finding,) = fuzz(build("fault_points.c"), "--runs", 21_000, *options, "--", "share").findings
    assert 20 <= int(finding["summary"].split(",")[0]) <= 40


def test_no_fault_fires_while_a_process_starts(build, fuzz):
    campaign = fuzz(build("fault_points.c"), "--runs", 100_000, "--", "deadly")
    assert campaign.status == 1, campaign.stderr
    assert campaign.stats["executions"] == 100_000
