"""Faults under states, odd names and many exits still give findings that replay."""

import pytest


@pytest.mark.parametrize(
    ("bug", "names"),
    [
        ("behind_exits", ["gc"]),
        ("in_each_state", ["alloc", "alloc"]),
        ("odd_name", ["_out_of__memory__again"]),
        ("panic_after_collecting", ["gc"]),
    ],
)
def test_the_one_bug_is_found_and_replays(build, fuzz, replay_as_printed, bug, names):
    (finding,) = fuzz(build("corners.c", f"-DBUG={bug}"), "--runs", 20_000).findings
    assert [fault["name"] for fault in finding["faults"]] == names
    assert replay_as_printed(finding).returncode == 1
    mistyped = replay_as_printed(finding, "--faults", "allco")
    assert mistyped.returncode == 0
    assert "runs without some or all of its faults" in mistyped.stderr
