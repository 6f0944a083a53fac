"""Runs the scenes of the targets that are made with scenes.h."""

import shlex
import subprocess

import pytest


@pytest.fixture
def play(build, fuzz, tmp_path):
    """play("unruly.c", "exits", *options) is a campaign on that scene, from the given seeds.

    The time for one input is long, so that a slow sanitizer's report is not taken for a hang.
    """

    def play(source, scene, *options, flags=(), seeds=(b"calm", b"!boom"), runs=40, timeout=20):
        folder = tmp_path / "seeds"
        folder.mkdir(exist_ok=True)
        for number, seed in enumerate(seeds):
            (folder / f"{number:03}").write_bytes(seed)
        target = build(source, *flags)
        limits = ["--runs", runs, "--timeout", timeout]
        return fuzz(target, "--seeds", folder, *limits, *options, "--", *scene.split())

    return play


@pytest.fixture
def replay_as_printed():
    """Runs the command in a finding's report, from another folder."""

    def replay_as_printed(finding):
        command = finding["report"].split("To replay it:\n")[1].splitlines()[0]
        return subprocess.run(
            shlex.split(command), cwd="/", capture_output=True, text=True, timeout=60, check=False
        )

    return replay_as_printed
