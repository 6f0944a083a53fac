"""Replays a crash in a plain program, and reads how that failed from its report."""

import json
import re
import signal
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bench import process
from bench.trial import Symptom

# Names are looked up here, once for each address: the sanitizer would take far longer.
SANITIZER = {
    "ASAN_OPTIONS": "symbolize=0:detect_leaks=0:handle_abort=1:handle_sigill=1:handle_sigtrap=1"
    ":hard_rss_limit_mb=2048:allocator_may_return_null=1"
}
STATUSES = range(-signal.NSIG, 256)  # any, since only a report makes a crash count

KEPT_FRAMES = 6
CYCLE_REPEATS = 4  # a function that is on an overflowed stack so often is part of the cycle

ERROR = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")
ASSERTION = re.compile(r"Assertion [`'](.*)' failed|assertion failed: (.*?)(?: \(\S+:\d+\))?\n")
STACK = re.compile(r"(?:^ +#\d+ .*\n)+", re.M)
NOT_BUGS = ("out", "out-of-memory", "requested", "allocator", "calloc")  # all about memory limits
RUNTIME = ("__interceptor", "__asan", "__sanitizer")

# These pass on a failure that is their caller's: a bad pointer to free, or a fatal error.
MESSENGER = re.compile(r"^lpc_heap_|fatal")


@dataclass(frozen=True)
class Frame:
    function: str
    file: str  # without its folder, which may be that of an earlier build
    line: int


@dataclass
class PlainProgram:
    binary: Path
    harness_files: set[str]  # by name; all other sources are the interpreter's
    frames: dict[str, list[Frame]] = field(default_factory=dict)  # by address; several if inlined

    def replay(self, file: Path, faults: Sequence[str]) -> Symptom | None:
        """None unless the interpreter itself fails, and not for lack of time or memory."""
        command: list[str | Path] = [self.binary, file, *faults]
        output = process.run(command, statuses=STATUSES, environment=SANITIZER).output
        error = ERROR.search(output)
        if not error or error[1] in NOT_BUGS:
            return None
        report, _, history = output[error.start() :].partition("freed by thread")
        stack, assertion = self._first_stack(report), ASSERTION.search(output)
        own = self._interpreters(stack)
        if not own:
            return None
        if error[1] == "stack-overflow":
            counts = Counter(frame.function for frame in own)
            cycle = sorted(name for name, count in counts.items() if count >= CYCLE_REPEATS)
            return Symptom(error[1], cycle, own[0].file) if cycle else None
        if self._is_harness_to_blame(stack, error[1]):
            return None
        functions, place = _names(own), f"{own[0].file}:{own[0].line}"
        if assertion and error[1] == "ABRT":
            return Symptom("assertion", functions, place, assertion[1] or assertion[2])
        freed_in = _names(self._interpreters(self._first_stack(history)))
        return Symptom(error[1], functions, place, freed_in=freed_in)

    def _interpreters(self, stack: list[Frame]) -> list[Frame]:
        own = (frame for frame in stack if frame.file not in self.harness_files)
        return [frame for frame in own if not MESSENGER.search(frame.function)]

    def _is_harness_to_blame(self, stack: list[Frame], kind: str) -> bool:
        """It is if it was running, unless as the interpreter's allocator or handler of errors."""
        for frame in stack:
            if MESSENGER.search(frame.function):
                break
            if frame.file not in self.harness_files:
                return frame is not stack[0] and kind not in ("double-free", "free")
        return False

    def _first_stack(self, text: str) -> list[Frame]:
        """Innermost first, and without the frames of libc and of the sanitizer."""
        stack = STACK.search(text)
        pattern = re.escape(f"/{self.binary.name}+") + r"(0x\w+)\)"
        addresses = re.findall(pattern, stack[0]) if stack else []
        if unknown := list(set(addresses) - set(self.frames)):
            self.frames.update(zip(unknown, symbolize(self.binary, unknown), strict=True))
        return [frame for address in addresses for frame in self.frames[address]]


def _names(stack: list[Frame]) -> list[str]:
    return [frame.function for frame in stack[:KEPT_FRAMES]]


def symbolize(binary: Path, addresses: list[str]) -> list[list[Frame]]:
    command = ["llvm-symbolizer", "--output-style=JSON", f"--obj={binary}", *addresses]
    return [
        [
            Frame(symbol["FunctionName"], Path(symbol["FileName"]).name, symbol["Line"])
            for symbol in found["Symbol"]
            if symbol["StartLine"] and not symbol["FunctionName"].startswith(RUNTIME)
        ]
        for found in json.loads(process.run(command).output)
    ]
