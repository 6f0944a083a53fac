"""A start-up has limits of its own, and time that a campaign spends stopped is not the target's."""

import os
import signal
import subprocess
import time

import pytest

from tests.waiting import eventually

BUILDS = {"harness": [], "program": ["-DPROGRAM"]}
TOO_LONG = "did not return within"
TOO_LARGE = "took more than 64 MB"


@pytest.fixture
def begin(build, tools, tmp_path):
    """Starts a command line, in which T is starter.c's target."""
    processes = []
    (tmp_path / "file").write_text("x")

    def begin(line, kind, start, place):
        words = {"T": build("starter.c", *BUILDS[kind]), "lpcfuzz": tools / "lpcfuzz"}
        process = subprocess.Popen(
            [words.get(word, word) for word in line.split()],
            cwd=tmp_path,
            env=os.environ | {"START": start, "PLACE": place},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        processes.append(process)
        return process

    yield begin
    for process in processes:
        process.kill()
        process.wait()


def ending(process):
    output = process.communicate(timeout=25)[0]
    return process.returncode, output


@pytest.mark.parametrize(
    ("line", "kind", "start", "place", "cause"),
    [
        ("lpcfuzz run T --start-timeout 0.05", "harness", "wait", "initializer", TOO_LONG),
        ("lpcfuzz replay T file --start-timeout 0.05", "harness", "wait", "constructor", TOO_LONG),
        ("lpcfuzz check T --start-timeout 0.05", "program", "wait", "constructor", TOO_LONG),
        ("T -start_timeout=1", "harness", "wait", "initializer", TOO_LONG),
        ("lpcfuzz merge T to file --max-rss 64", "harness", "hoard wait", "initializer", TOO_LARGE),
        ("lpcfuzz run T --runs 1 --max-rss 64", "harness", "hoard", "initializer", TOO_LARGE),
        ("lpcfuzz run T --max-rss 64", "program", "hoard wait", "constructor", TOO_LARGE),
        ("T -rss_limit_mb=64 file", "harness", "hoard wait", "initializer", TOO_LARGE),
        ("lpcfuzz run T --time 0.01", "harness", "wait", "initializer", "tested nothing"),
        ("lpcfuzz run T --time 0.01 --timeout 60", "program", "wait", "input", "tested nothing"),
    ],
)
def test_a_target_that_never_gets_going_is_an_error(begin, line, kind, start, place, cause):
    status, output = ending(begin(line, kind, start, place))
    assert (status, cause in output) == (2, True), output


@pytest.mark.parametrize("kind", BUILDS)
def test_a_start_up_may_take_longer_than_an_input(begin, kind):
    line = "lpcfuzz run T --runs 1 --timeout 0.2"
    status, output = ending(begin(line, kind, "dawdle", "constructor"))
    assert status == 0, output


@pytest.mark.parametrize(
    ("line", "timeout", "stops_worker"),
    [
        ("lpcfuzz run T --runs 1 --timeout 0.8", 0.8, False),
        ("lpcfuzz run T --runs 1 --timeout 0.8", 0.8, True),
        ("T -timeout=1 file", 1, False),
    ],
)
def test_a_stop_is_no_timeout(begin, tmp_path, line, timeout, stops_worker):
    process = begin(line, "harness", "wait", "input")
    note = tmp_path / "waiting"
    worker = int(eventually(lambda: note.exists() and note.read_text()))
    stopped = [process.pid, worker] if stops_worker else [process.pid]
    for pid in stopped:
        os.kill(pid, signal.SIGSTOP)
    for pid in stopped:
        time.sleep(timeout + 0.05)
        os.kill(pid, signal.SIGCONT)
    time.sleep(0.05)
    (tmp_path / "released").touch()
    status, output = ending(process)
    assert status == 0, output
