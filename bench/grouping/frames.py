"""Groups failures as ClusterFuzz does: by kind and the top three functions of the target's code."""

import re
from collections.abc import Sequence
from pathlib import Path

from bench import process
from bench.errors import BenchError
from bench.grouping.counting import Findings
from bench.judge.symptoms import STACK, symbolize

DRIVER = Path(__file__).with_name("run_each.c")
FRAMES = 3

OPTIONS = "symbolize=0:handle_abort=1:handle_sigill=1:handle_sigtrap=1:hard_rss_limit_mb=2048"
SANITIZERS = {"ASAN_OPTIONS": OPTIONS, "UBSAN_OPTIONS": OPTIONS}
KIND = re.compile(r"ERROR: \w+Sanitizer: (?:attempting |detected )?(memory leaks|[\w-]+)")


def reports(program: Path, inputs: Sequence[Path], **environment: str) -> list[str | None]:
    """What each input made a plain program print, or None if it passed."""
    output = process.run([program, *inputs], environment=SANITIZERS | environment).output
    ends = re.findall(r"(.*?)\nrun_each: (passed|failed)\n", output, re.DOTALL)
    return [text if end == "failed" else None for text, end in ends]


def top_frames(
    program: Path, inputs: dict[str, list[Path]], own_files: set[str]
) -> dict[str, Findings]:
    """Inputs and findings are by bug. The target's own files are given by name."""
    files = [file for some in inputs.values() for file in some]
    failures = {
        file: _failure(program, file, report)
        for file, report in zip(files, reports(program, files), strict=True)
    }
    addresses = sorted({address for _, stack in failures.values() for address in stack})
    frames = dict(zip(addresses, symbolize(program, addresses), strict=True))

    def signature(file: Path) -> str:
        kind, stack = failures[file]
        own = [f.function for address in stack for f in frames[address] if f.file in own_files]
        return f"{kind} in {' < '.join(name.partition('(')[0] for name in own[:FRAMES])}"

    return {bug: dict.fromkeys(map(signature, some), "") for bug, some in inputs.items()}


def _failure(program: Path, file: Path, report: str | None) -> tuple[str, list[str]]:
    """The kind, and the first stack's addresses in the program."""
    kind = KIND.search(report or "")
    if not kind:
        raise BenchError(
            f"{program} gave no sanitizer's report on {file}:\n{report or 'it passed'}"
        )
    stack = STACK.search(kind.string, kind.end())
    pattern = re.escape(f"/{program.name}+") + r"(0x\w+)\)"
    return kind[1], re.findall(pattern, stack[0]) if stack else []
