import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from bench import process
from bench.errors import BenchError

MIB = 2**20


def test_memory_includes_children():
    child = f"import time; block = b'x' * {64 * MIB}; time.sleep(1)"
    finished = process.run(["sh", "-c", '"$@"; true', "sh", sys.executable, "-c", child])
    assert 64 * MIB < max(finished.memory) < 100 * MIB


def test_a_hung_command_is_killed_with_its_children(tmp_path):
    pid_file = tmp_path / "pid"
    with pytest.raises(BenchError, match="still running after 1 s"):
        process.run(["sh", "-c", 'sleep 60 & echo $! > "$0"; wait', pid_file], timeout=1)

    deadline = time.monotonic() + 5
    while is_alive(int(pid_file.read_text())):
        assert time.monotonic() < deadline
        time.sleep(0.01)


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
