"""Campaigns that run only their seeds."""

import itertools

import pytest


@pytest.fixture
def hit(fuzz, tmp_path):
    """hit(target, seeds, *options) runs those inputs, in the folder of the last call."""
    numbers = itertools.count()

    def hit(target, seeds, *options, runs=0):
        folder = tmp_path / f"seeds-{next(numbers)}"
        folder.mkdir()
        for number, seed in enumerate(seeds):
            (folder / f"{number:04}").write_bytes(seed)
        return fuzz(target, "--seeds", folder, "--runs", runs, "--timeout", 20, *options)

    return hit
