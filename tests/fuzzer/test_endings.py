"""The counts of how runs end, and the shares that the commands make of them."""

import json

import pytest

ENDINGS = "rejected", "errors", "finished", "faulted"


@pytest.fixture
def run_seeds(build, fuzz, tmp_path):
    """Runs only the empty input, which is rejected, and one seed for each letter."""

    def run_seeds(letters, *options, **keywords):
        (tmp_path / letters).mkdir(exist_ok=True)
        for number, letter in enumerate(letters):
            (tmp_path / letters / str(number)).write_text(f"{letter}{number}")
        return fuzz(build("endings.c"), "--seeds", letters, "--runs", 0, *options, **keywords)

    return run_seeds


def counts(stats):
    return [stats[ending] for ending in ENDINGS]


def test_a_run_has_one_ending_and_a_finding_has_none(run_seeds, lpcfuzz):
    campaign = run_seeds("reeeffffg")
    assert (campaign.stats["executions"], counts(campaign.stats)) == (10, [2, 3, 4, 0])
    assert ", 80.0% accepted, 40.0% finished\n" in lpcfuzz("status", campaign.folder).stdout


def test_no_share_is_claimed_for_a_target_that_reports_no_error(run_seeds, lpcfuzz):
    campaign = run_seeds("ff")
    assert "% accepted\n" in lpcfuzz("status", campaign.folder).stdout


def test_the_counts_add_up_over_runs_and_writers(run_seeds, lpcfuzz):
    campaign = run_seeds("eeef", "--writer", "first")
    before = campaign.stats
    run_seeds("eeef", "--writer", "first")
    run_seeds("eeef", "--writer", "second")
    status = json.loads(lpcfuzz("status", campaign.folder, "--json").stdout)
    assert sum(counts(status)) == status["executions"]
    assert status["errors"] >= 3 * before["errors"] == 9

    timelines = [path.read_text() for path in campaign.folder.glob("writers/*/timeline.jsonl")]
    last_points = [json.loads(timeline.splitlines()[-1]) for timeline in timelines]
    assert sum(point["errors"] for point in last_points) == status["errors"]


def test_a_run_with_a_fault_is_in_neither_share(build, fuzz, lpcfuzz):
    target = build("endings.c")
    campaign = fuzz(target, "--runs", 20_000, "--max-len", 4)
    stats = campaign.stats
    assert stats["faulted"] > 100
    assert sum(counts(stats)) <= stats["executions"]
    runs = stats["executions"] - stats["faulted"]

    check = "check", target, "--out", campaign.folder, "--max-len", 4
    report = json.loads(lpcfuzz(*check, "--json").stdout)
    assert report["finishing"] == pytest.approx(stats["finished"] / runs)
    assert report["acceptance"] == pytest.approx(1 - stats["rejected"] / runs)
    assert f"Finished     {1000 * stats['finished'] // runs / 10}%\n" in lpcfuzz(*check).stdout
