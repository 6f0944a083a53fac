"""Prints how many lines of a folder's modules a corpus reaches. It knows nothing of any fuzzer."""

import importlib
import sys
from pathlib import Path
from types import FrameType
from typing import Any


def main() -> None:
    sources, harness, corpus = sys.argv[1:]
    sys.path.insert(0, sources)
    fuzz = importlib.import_module(harness).fuzz
    reached = set()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        file = frame.f_code.co_filename
        if not file.startswith(sources) or file.endswith("_harness.py"):
            return None
        if event == "line":
            reached.add((file, frame.f_lineno))
        return trace

    inputs = [path.read_bytes() for path in Path(corpus).iterdir()]
    for data in inputs:  # what is imported or cached at first use is no one's find
        fuzz(data)
    for data in inputs:
        sys.settrace(trace)
        fuzz(data)
        sys.settrace(None)
    print(len(reached))


main()
