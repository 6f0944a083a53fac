"""Resuming a folder with another target draws a warning, and a rebuild does not."""

import shutil

import pytest


@pytest.fixture
def warns(fuzz, tmp_path):
    """Runs a copy of the target, at `path`, in the folder that all calls share."""

    def warns(target, path, *arguments):
        copy = tmp_path / path
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(target, copy)
        campaign = fuzz(copy, "--runs", 0, "--", *arguments)
        assert campaign.status == 0
        return "different target" in campaign.stderr

    return warns


def test_a_program_is_known_by_its_sources_and_not_by_its_path(build, warns):
    first, rebuilt = build("starter.c"), build("starter.c", "-DPROGRAM")
    assert not warns(first, "a/fuzzer")
    assert not warns(rebuilt, "a/fuzzer")
    assert not warns(first, "b/renamed")
    assert warns(build("exact.c"), "b/renamed", "--token")
    assert warns(first, "c/renamed")


def test_another_guest_is_another_target_but_other_options_are_not(build, warns):
    target = build("starter.c")
    assert not warns(target, "vm", "here/chess.lua", "--depth", 3)
    assert not warns(target, "vm", "moved/chess.lua", "--depth", 9, "--strict")
    assert warns(target, "vm", "moved/poker.lua")
