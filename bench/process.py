"""Runs a command to its end, timing it and sampling its memory."""

import os
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.errors import BenchError

SAMPLE_SECONDS = 0.2
MOST_SAMPLES = 400  # of a long command: each takes milliseconds from its core
POLLS_PER_SAMPLE = 10
ERROR_LINES = 20

_cancelled = threading.Event()


@dataclass(frozen=True)
class Finished:
    output: str  # stdout and stderr together
    seconds: float
    memory: list[int]
    launched: float  # by the clock that stamps files


def run(
    command: Sequence[str | Path],
    *,
    timeout: float = 600,
    statuses: Container[int] = (0,),
    environment: dict[str, str] | None = None,
    tick: Callable[[], None] | None = None,
    until: Callable[[], bool] | None = None,
) -> Finished:
    """Raises BenchError unless the command ends in time, with one of `statuses`.

    With `tick`, it samples the memory, and calls `tick` after each sample. The command is killed as
    soon as `until` holds, which is no failure.
    """
    shown = shlex.join(map(str, command))
    start, launched = time.monotonic(), time.time()
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            env=os.environ | (environment or {}),
            process_group=0,
        )
    except OSError as error:
        raise BenchError(f"{command[0]}: {error.strerror}") from error

    with process:
        try:
            output, memory = _watch(process, timeout, tick, until)
            failed = process.returncode is not None and process.returncode not in statuses
        except TimeoutError:
            raise BenchError(f"{shown} was still running after {timeout:g} s") from None
        finally:
            # A stray worker would take a core from the next trial.
            _kill_tree(process)

    if failed:
        tail = output.splitlines()[-ERROR_LINES:]
        raise BenchError("\n".join([f"{shown} ended with status {process.returncode}", *tail]))
    return Finished(output, time.monotonic() - start, memory, launched)


@contextmanager
def cancelling() -> Iterator[None]:
    """Meanwhile, ends the commands that other threads run: Ctrl-C reaches only the main one."""
    _cancelled.set()
    try:
        yield
    finally:
        _cancelled.clear()


def _kill_tree(process: subprocess.Popen[str]) -> None:
    """A fork server may have left the group."""
    if process.returncode is None:
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def _watch(
    process: subprocess.Popen[str],
    timeout: float,
    tick: Callable[[], None] | None,
    until: Callable[[], bool] | None,
) -> tuple[str, list[int]]:
    memory: list[int] = []
    period = max(SAMPLE_SECONDS, timeout / MOST_SAMPLES)
    poll = min(SAMPLE_SECONDS, period / POLLS_PER_SAMPLE if until else period)
    start = sampled = time.monotonic()
    while time.monotonic() - start < timeout:
        if _cancelled.is_set():
            raise BenchError("cancelled")
        try:
            return process.communicate(timeout=poll)[0], memory
        except subprocess.TimeoutExpired as waiting:
            if until and until():
                return (waiting.output or b"").decode(errors="replace"), memory
        if tick and time.monotonic() - sampled >= period:
            sampled = time.monotonic()
            if size := _tree_memory(psutil.Process(process.pid)):
                memory.append(size)
            tick()
    raise TimeoutError


def _tree_memory(root: psutil.Process) -> int:
    """Sums proportional set sizes: resident sizes would count a shared map once per worker."""
    total = 0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.Error):  # it has just exited
            total += process.memory_full_info().pss
    return total
