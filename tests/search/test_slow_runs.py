"""Slow inputs get a small share of the runs, and no bug is lost or made up by that."""

import pytest

TOO_MANY = "too many slow runs"


@pytest.fixture
def reported(build, fuzz):
    """The text of every finding of a campaign, in one string."""

    def reported(name, *options, seed=1):
        out = "-".join(map(str, (name, seed, *options)))
        campaign = fuzz(build("slow.c"), *options, "--", name, out=out, seed=seed)
        assert campaign.status in (0, 1), campaign.stderr
        return " ".join(finding["summary"] for finding in campaign.findings)

    return reported


@pytest.mark.parametrize("name", ["fills", "loops"])
def test_counted_work_is_kept_to_a_share(reported, usually, name):
    options = ("--runs", 10_000, "--stop-on-finding")
    assert usually(lambda seed: not reported(name, *options, seed=seed))
    assert TOO_MANY in reported(name, *options, "--without", "slow")


def test_time_that_nothing_counts_is_kept_to_a_share(reported):
    assert not reported("sleeps", "--time", 0.7)
    assert TOO_MANY in reported("sleeps", "--time", 20, "--stop-on-finding", "--without", "slow")


def test_the_clock_is_not_read_under_a_limit_on_runs(build, fuzz):
    first, second = (
        fuzz(build("slow.c"), "--runs", 500, "--", "sleeps", out=out) for out in ("first", "second")
    )
    assert len(first.corpus) > 4
    assert [path.name for path in first.corpus] == [path.name for path in second.corpus]


def test_endless_guests_get_few_steps_and_a_long_run_still_ends(reported, usually):
    options = ("--runs", 30_000, "--stop-on-finding", "--max-steps", 200_000)
    assert usually(lambda seed: "the end of a long run" in reported("endless", *options, seed=seed))


def test_without_a_short_budget_endless_guests_take_all_their_steps(reported):
    options = ("--runs", 2000, "--feedback", "none", "--max-steps", 200_000, "--stop-on-finding")
    assert not reported("endless", *options)
    assert TOO_MANY in reported("endless", *options, "--without", "slow")


@pytest.mark.parametrize("name", ["reports_spent_steps", "aborts_on_spent_steps"])
def test_spending_a_short_budget_is_no_finding(reported, name):
    assert not reported(name, "--runs", 300)
    assert reported(name, "--runs", 300, "--max-steps", 5000, "--stop-on-finding")


@pytest.mark.parametrize("name", ["crashes_after_many_steps", "needs_many_steps"])
def test_a_short_budget_hides_no_crash(reported, name):
    assert "SIGABRT" in reported(name, "--runs", 100, "--feedback", "none", "--stop-on-finding")


@pytest.mark.parametrize(("options", "is_replaced"), [((), True), (("--without", "faster"), False)])
def test_a_slow_entry_gives_way_to_a_faster_one(build, fuzz, tmp_path, options, is_replaced):
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds" / "slow").write_bytes(b"#\xff")
    limits = ("--runs", 100_000, "--seeds", "seeds", "--feedback", "edges", "--without", "solve")
    campaign = fuzz(build("slow.c"), *limits, *options, "--", "sized")
    inputs = [path.read_bytes() for path in campaign.corpus]
    assert (b"#\xff" not in inputs) == is_replaced
    assert any(len(data) > 1 and data[0] == ord("#") for data in inputs)
