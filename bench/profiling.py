"""Divides perf's samples between the engine, the coverage callbacks and the target."""

import re
from collections import Counter
from pathlib import Path

from bench import process
from bench.trial import Profile

PARTS = ENGINE, CALLBACKS, TARGET, UNKNOWN = "engine", "callbacks", "target", "unknown"
KEPT_SYMBOLS = 30

FRAME = re.compile(r"^\s*([0-9a-f]+) (.+?) \((.*)\)$", re.MULTILINE)
FUNCTION = re.compile(r"^([0-9a-f]+) [tTwW] (\S+)\t?(.*)$", re.MULTILINE)

Copies = list[tuple[int, str]]  # of the functions with one name: address and part


def recorder(record: Path) -> list[str]:
    """A little of the stack is enough to tell who called libc or the kernel."""
    options = ["--quiet", "--no-buildid", "--no-bpf-event", "--event=cpu-clock", "--freq=499"]
    return ["perf", "record", *options, "--call-graph=dwarf,2048", f"--output={record}", "--"]


def attribute(record: Path, binary: Path, command: Path, library: Path) -> Profile:
    """A sample belongs to its innermost frame in the target's binary or lpcfuzz's command."""
    functions = _functions(binary, library)
    script = ["perf", "script", f"--input={record}", "--fields=ip,sym,dso", "--no-inline"]
    parts = Counter(dict.fromkeys(PARTS, 0))
    symbols: Counter[str] = Counter()
    ours = str(binary.resolve()), str(command.resolve())
    for sample in process.run(script).output.split("\n\n"):
        if not (frames := FRAME.findall(sample)):
            continue
        part = UNKNOWN
        for depth, (address, name, file) in enumerate(frames):
            if file == ours[1]:
                part = ENGINE
            elif file == ours[0] and name in functions:
                part = _nearest(functions[name], int(address, 16))
            else:
                continue
            if part == ENGINE:
                symbols[f"{name} (calls out)" if depth else name] += 1
            break
        parts[part] += 1
    return Profile(dict(parts), dict(symbols.most_common(KEPT_SYMBOLS)))


def _nearest(copies: Copies, address: int) -> str:
    return max((copy for copy in copies if copy[0] <= address), default=copies[0])[1]


def _functions(binary: Path, library: Path) -> dict[str, Copies]:
    """The library is linked last, so where names clash, the last copies are its own."""
    linked: dict[str, list[str]] = {}
    for _, name, source in _list_functions(library, "--line-numbers"):
        is_callback = Path(source).parent.name == "instrument" and ".c:" in source
        linked.setdefault(name, []).append(CALLBACKS if is_callback else ENGINE)
    functions: dict[str, Copies] = {}
    for address, name, _ in reversed(_list_functions(binary)):
        part = linked[name].pop() if linked.get(name) else TARGET
        functions.setdefault(name, []).append((int(address, 16), part))
    return functions


def _list_functions(file: Path, *options: str) -> list[tuple[str, str, str]]:
    return FUNCTION.findall(process.run(["nm", "--numeric-sort", *options, file]).output)
