"""kill -9 at any moment loses nothing that was announced. LPCFUZZ_KILLS raises the count."""

import contextlib
import hashlib
import json
import os
import random
import re
import shutil
import time

import psutil
from waiting import eventually

KILLS = int(os.environ.get("LPCFUZZ_KILLS", "6"))
TOTALS = ["seconds", "executions", "findings"]


def processes_of(target):
    return [p for p in psutil.process_iter(["exe"]) if p.info["exe"] == str(target)]


def assert_no_process(target):
    eventually(lambda: not processes_of(target), explain=lambda: processes_of(target))


def kill_a_child(supervisor, rng):
    """A worker, or the process that checks a finding."""
    while supervisor.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess, IndexError):
            rng.choice(psutil.Process(supervisor.pid).children()).kill()
            break


def assert_whole(out):
    for file in out.glob("corpus/*"):
        assert hashlib.sha1(file.read_bytes()).hexdigest() == file.name
    for folder in out.glob("findings/*"):
        assert json.loads((folder / "finding.json").read_text())["id"] == folder.name
        assert (folder / "input").read_bytes()
        assert (folder / "report.txt").read_text().endswith("\n")


def best_value(out):
    return max(sum(file.read_bytes()) for file in out.glob("corpus/*"))


def test_kills_lose_nothing(build, start, fuzz, tmp_path):
    target, out, rng = build("endless.c"), tmp_path / "out", random.Random(1)
    stats = fuzz(target, "--runs", 100).stats
    best, announced = best_value(out), set()
    for kill in range(KILLS):
        supervisor = start(target, "--seed", kill, "--jobs", rng.choice([1, 2]))
        if kill % 2:
            time.sleep(rng.uniform(0, 0.7))
            kill_a_child(supervisor, rng)
        time.sleep(rng.uniform(0, 0.9))
        supervisor.terminate() if kill % 2 else supervisor.kill()
        _, screen = supervisor.communicate()
        assert supervisor.returncode != 2, screen
        assert "SIGKILL" not in screen
        assert_no_process(target)
        assert_whole(out)

        announced |= set(re.findall(r"new finding (\S+):", screen))
        assert announced <= {folder.name for folder in out.glob("findings/*")}
        before, stats = stats, json.loads((out / "stats.json").read_text())
        assert [key for key in TOTALS if stats[key] < before[key]] == [], screen
        assert best_value(out) >= best
        best = best_value(out)

        shutil.copytree(out, tmp_path / "copy")
        resumed = fuzz(target, "--runs", 0, "--ignore", "*", out="copy")
        for domain in ["edges", "pc", "values", "progress"]:
            counts = [figures["features"][domain] for figures in (before, stats, resumed.stats)]
            assert counts == sorted(counts), (kill, domain)
        shutil.rmtree(resumed.folder)


def test_a_seed_outlives_a_kill_during_its_run(build, fuzz, folder_of):
    campaign = fuzz(build("killed_once.c"), "--seeds", folder_of("seeds", b"seed"), "--runs", 0)
    assert "a worker was killed" in campaign.stderr
    assert (campaign.status, [file.read_bytes() for file in campaign.corpus]) == (0, [b"seed"])


def test_a_threads_helper_outlives_the_thread_but_not_the_campaign(build, start, fuzz):
    target = build("thread_forks.c")
    assert fuzz(target, "--runs", 1000, "--max-rss", 512, out="calm").status == 0
    supervisor = start(target, "--max-rss", 512)
    supervisor.stderr.readline()
    eventually(lambda: len(processes_of(target)) >= 3)
    supervisor.kill()
    supervisor.communicate()
    assert_no_process(target)
