"""Tells the supervisor which public functions were entered, and why the others were not.

It appends to a log in the scratch folder, which outlasts a worker that crashes.
fuzzer/campaign/storage/functions.h describes the lines.
"""

import collections
import contextlib
import inspect
import json
import os
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import CodeType

from lpcfuzz import blame
from lpcfuzz.calls import Target

# Both outweigh a refusal, whose weight is the number of times that it came.
CALLED, ENTERED = 2**50, 2**51

# A refusal's count is logged again when it has grown by this factor.
GROWTH = 1.25

OWN_FOLDER = str(Path(__file__).parent)


def _name_of(target: Target) -> str:
    return f"{target.module}.{target.name}"


def _line(name: str, status: str, weight: int, reason: str = "", message: str = "") -> str:
    texts = {"name": name, "status": status, "reason": reason, "message": message}
    # The supervisor's JSON parser takes neither a lone surrogate nor a zero.
    plain = {key: blame.text_for_engine(text).decode() for key, text in texts.items()}
    return json.dumps({**plain, "weight": weight}) + "\n"


def _own_code(function: object) -> CodeType | None:
    """None for a function in C, and for a decorator's closure, which stands for many functions."""
    if inspect.isclass(function):
        members = vars(function)
        names = ("__post_init__", "__init__", "__new__")
        function = next((members[name] for name in names if name in members), None)
    function = getattr(function, "__func__", function)
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    return code if isinstance(code, CodeType) and "<locals>" not in code.co_qualname else None


def _refuser(error: BaseException) -> str:
    """The class whose constructor the harness was calling."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        if not code.co_filename.startswith(OWN_FOLDER):
            if code.co_name not in ("__init__", "__new__") or not code.co_argcount:
                return code.co_qualname.rpartition(".")[0]
            made = frame.f_locals.get(code.co_varnames[0])
            return (made if isinstance(made, type) else type(made)).__qualname__
    return ""


class Entries:
    def __init__(self) -> None:
        self.waiting: set[bytes] = set()  # the tags of the targets that may have more to tell
        self._log = -1
        self._by_code: dict[int, list[Target]] = {}  # by id, as code objects compare by value
        self._refusals: collections.Counter[tuple[bytes, str]] = collections.Counter()
        self._logged: dict[tuple[bytes, str], int] = {}

    def start(self, scratch: Path, targets: Iterable[Target], skipped: dict[str, str]) -> None:
        """`skipped` gives the reason for each function that cannot be fuzzed."""
        path = scratch / "functions.jsonl"
        self._log = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
        known = set(path.read_text().splitlines(keepends=True))
        lines = []
        for target in targets:
            if getattr(target.function, "__isabstractmethod__", False) is True:
                continue
            lines.append(_line(_name_of(target), "no-time", 0, "there was no time to call it"))
            if _line(_name_of(target), "entered", ENTERED) not in known:
                self.waiting.add(target.tag)
                if code := _own_code(target.function):
                    self._by_code.setdefault(id(code), []).append(target)
        for name, reason in skipped.items():
            parameter, colon, why = reason.partition(": ")
            if colon and parameter.isidentifier():
                what = "its instance" if parameter == "self" else "a parameter"
                lines.append(_line(name, "unbuildable", 1, f"{what} cannot be built: {why}"))
            else:
                lines.append(_line(name, "unbuildable", 1, reason))
        self._write("".join(line for line in lines if line not in known))

    def _write(self, text: str) -> None:
        with contextlib.suppress(OSError):  # a full disk is no fault of the code under test
            os.write(self._log, text.encode())

    def _enter(self, target: Target) -> None:
        self.waiting.discard(target.tag)
        self._write(_line(_name_of(target), "entered", ENTERED))

    def note_code(self, code: CodeType) -> None:
        """It is about to run for the first time, whoever called it."""
        for target in self._by_code.pop(id(code), ()):
            self._enter(target)

    def note_call(self, target: Target) -> None:
        """Its arguments have been built."""
        if not _own_code(target.function):
            self._enter(target)
            return
        self.waiting.discard(target.tag)
        reason = "its calls ended in an override or a decorator"
        self._write(_line(_name_of(target), "not-reached", CALLED, reason))

    def note_refusal(self, target: Target, error: BaseException, place: blame.Place | None) -> None:
        """Its arguments could not be built."""
        what = f"no instance of {name}" if (name := _refuser(error)) else "no arguments"
        where = f" at {Path(place.file).name}:{place.line}" if place else ""
        reason = f"{what} could be built, mostly for {type(error).__name__}{where}"
        key = target.tag, reason
        self._refusals[key] += 1
        if (count := self._refusals[key]) >= self._logged.get(key, 0) * GROWTH:
            self._logged[key] = count
            message = blame.message_of(error)
            self._write(_line(_name_of(target), "no-instance", count, reason, message))
