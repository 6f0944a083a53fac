"""The live view in a real terminal, plain lines elsewhere, `status`, and the timeline."""

import itertools
import json
import os
import shlex
import subprocess
import time

import pytest
from waiting import eventually

NOISY = "../../check/targets/noisy.c"


class Window:
    def __init__(self, folder, tools):
        self.folder, self.tools = folder, tools

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", "tmux", *map(str, arguments)]
        return subprocess.check_output(command, cwd=self.folder, text=True)

    def start(self, *arguments, variables=()):
        command = shlex.join(["env", *variables, *map(str, [self.tools / "lpcfuzz", *arguments])])
        self.tmux("new", "-d", "-x", 80, "-y", 24, f"trap : INT; seq 40; {command}; sleep 60")

    def showing(self, *texts, options=()):
        def screen():
            text = self.tmux("capture-pane", "-p", *options)
            return all(wanted in text for wanted in texts) and text

        return eventually(screen)


@pytest.fixture
def window(tools, tmp_path):
    window = Window(tmp_path, tools)
    yield window
    window.tmux("kill-server")


@pytest.fixture
def seeds(tmp_path):
    """Enough to keep the dawdler busy for three seconds."""
    (tmp_path / "seeds").mkdir()
    for number in range(600):
        (tmp_path / "seeds" / str(number)).write_text(f"seed {number}")
    return tmp_path / "seeds"


def test_the_view_fits_survives_resizing_and_leaves_the_summary(window, build):
    window.start("run", build(NOISY), "--seed", 1)
    window.showing("lpcfuzz  noisy", "last gain", "accepted", "  pc ", "Findings", "Warning")
    for columns, rows in [(30, 8), (120, 40), (50, 24), (80, 24)]:
        window.tmux("resize-window", "-x", columns, "-y", rows)
        before = window.showing("  time ")
        eventually(lambda before=before: window.showing("  time ") != before)
    screen = window.showing("lpcfuzz  noisy", "Warning")
    assert screen.count("Findings") == screen.count("last gain") == 1

    window.tmux("send-keys", "C-c")
    assert "last gain" not in window.showing("Campaign interrupted", "Findings: 0")


@pytest.mark.parametrize(("value", "coloured"), [("", True), ("1", False)])
def test_colour_follows_no_color(window, build, value, coloured):
    window.start("run", build("dawdler.c"), variables=[f"NO_COLOR={value}"])
    assert ("\033[" in window.showing("Coverage", options=["-e"])) == coloured


def test_a_findings_control_characters_are_shown_and_not_obeyed(window, build, tmp_path):
    (tmp_path / "seed").write_text("#")
    window.start("run", build("dawdler.c"), "--seeds", "seed", "--out", "out\033[2J")
    window.showing("into out\\x1b[2J", "guest     \\x1b]2;title\\x07\\x1b[2Jwiped", "39\n40\n")


def test_loading_merging_and_minimizing_show_progress(window, build, seeds, tmp_path):
    target = build("dawdler.c")
    (tmp_path / "long").write_text("a" * 2500 + "!")
    for arguments, text in [
        (["run", target, "--seeds", seeds], " of 600 inputs"),
        (["merge", target, "merged", seeds], "merging: "),
        (["minimize", target, "long", "-o", "short"], " bytes, from 2501"),
    ]:
        window.start(*arguments)
        window.showing(text)


def test_without_a_terminal_there_are_plain_lines(fuzz, lpcfuzz, build, seeds):
    run = fuzz(build("dawdler.c"), "--seeds", seeds, "--runs", 0)
    merge = lpcfuzz("merge", build("dawdler.c"), "merged", seeds)
    assert "loading" in run.stderr
    assert "merging" in merge.stderr
    assert not set(run.stderr + merge.stderr) & {"\033", "\r"}


def test_status_tells_running_from_killed_and_gives_warnings(lpcfuzz, tools, build, tmp_path):
    def status():
        return json.loads(lpcfuzz("status", "out", "--json").stdout or "{}")

    command = [tools / "lpcfuzz", "run", build(NOISY), "--out", "out", "--quiet"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as campaign:
        try:
            assert "noisy" in eventually(lambda: status().get("warnings"))[0]
            assert (status()["writers"], status()["running"]) == (1, 1)
            assert eventually(lambda: status()["last_gain"]) == pytest.approx(time.time(), abs=60)
            assert "Campaign running" in lpcfuzz("status", "out").stdout
        finally:
            campaign.kill()
    assert status()["running"] == 0
    assert "Campaign not running" in lpcfuzz("status", "out").stdout
    assert "Warning: " in lpcfuzz("status", "out").stdout


def test_the_timeline_goes_on_after_half_a_line_and_ends_at_the_totals(fuzz, build):
    (path,) = fuzz(build(NOISY), "--runs", 3000).folder.glob("writers/*/timeline.jsonl")
    with path.open("a") as timeline:
        timeline.write('{"format":1,"sec')
    stats = fuzz(build(NOISY), "--runs", 3000).stats
    lines = path.read_text().splitlines()
    lines.remove('{"format":1,"sec')
    points = [json.loads(line) for line in lines]

    assert points[0]["executions"] == 0
    assert points[-1]["features"] == stats["features"]
    assert points[-1]["executions"] == stats["executions"] == 6000
    for earlier, later in itertools.pairwise(points):
        assert earlier["seconds"] <= later["seconds"]
        assert earlier["features"]["pc"] <= later["features"]["pc"]
