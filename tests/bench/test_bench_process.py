import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from bench import process
from bench.errors import BenchError

MIB = 2**20
HOLD_MEMORY = f"""
import os, sys, time
block = b"x" * {64 * MIB}
for _ in range(2):  # a whole sample lies between two ticks
    open(sys.argv[1], "w").close()
    while os.path.exists(sys.argv[1]):
        time.sleep(0.01)
"""


def test_memory_includes_children(tmp_path):
    flag = tmp_path / "holding"
    command = ["sh", "-c", '"$@"; true', "sh", sys.executable, "-c", HOLD_MEMORY, flag]
    finished = process.run(command, tick=lambda: flag.unlink(missing_ok=True))
    assert 64 * MIB < max(finished.memory) < 100 * MIB


def test_a_hung_command_is_killed_with_its_children(tmp_path):
    pid_file = tmp_path / "pid"
    command = ["sh", "-c", 'sleep 600 & echo $! > "$0"; wait', pid_file]

    def await_child():
        while not (pid_file.exists() and pid_file.read_text()):
            time.sleep(0.01)

    with pytest.raises(BenchError, match="still running after 1 s"):
        process.run(command, timeout=1, tick=await_child)

    deadline = time.monotonic() + 60
    while is_alive(int(pid_file.read_text())):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_command_is_ended_once_it_has_done_enough(tmp_path):
    done = tmp_path / "done"
    process.run(["sh", "-c", 'echo $$ > "$0~"; mv "$0~" "$0"; sleep 600', done], until=done.exists)
    assert not is_alive(int(done.read_text()))
    with pytest.raises(BenchError, match="status 1"):
        process.run(["false"], until=lambda: False)


def test_cancelling_ends_another_threads_command():
    with ThreadPoolExecutor() as pool:
        sleeper = pool.submit(process.run, ["sleep", "60"])
        with process.cancelling(), pytest.raises(BenchError, match="cancelled"):
            sleeper.result()
    assert process.run(["echo", "again"]).output == "again\n"


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
