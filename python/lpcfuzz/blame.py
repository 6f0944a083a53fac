"""Tells whether an uncaught exception is a finding, and which line it belongs to."""

import collections
import dis
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, TracebackType
from typing import NamedTuple

from lpcfuzz import causes, documented
from lpcfuzz.guard import RefusedError
from lpcfuzz.probes import original
from lpcfuzz.scope import Scope

RAISE = dis.opmap["RAISE_VARARGS"]
SHOWN_FRAMES = 4


class Place(NamedTuple):
    name: str  # Scope's for the file
    line: int
    file: str


def _follows_refusal(error: BaseException | None) -> bool:
    seen = set()  # code that assigns __context__ may make a cycle
    while error is not None and id(error) not in seen:
        if isinstance(error, RefusedError):
            return True
        seen.add(id(error))
        error = error.__context__
    return False


@dataclass
class Judge:
    scope: Scope
    allowed: tuple[type[BaseException], ...]
    reports_raises: bool
    harness: CodeType | None  # a `raise` in it is an oracle's verdict

    def is_raised_by_choice(self, error: BaseException) -> bool:
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        if not last or isinstance(error, AssertionError):
            return False
        code = last.tb_frame.f_code
        is_explicit = code.co_code[last.tb_lasti] == RAISE and original(code) is not self.harness
        is_ours = self.scope.name_of(code.co_filename) is not None
        return (is_explicit and is_ours) or isinstance(error, SystemExit)

    def _is_documented(self, error: BaseException, called: object) -> bool:
        """To document a TypeError for bad arguments is not to excuse a stray None."""
        is_documented = documented.is_documented(error, called, self.scope)
        return is_documented and not causes.is_about_none(error, message_of(error))

    def _is_finding(self, error: BaseException, called: object) -> bool:
        if isinstance(error, self.allowed):
            return False
        if not self.reports_raises and (
            self.is_raised_by_choice(error) or self._is_documented(error, called)
        ):
            return False
        return not _follows_refusal(error)

    def culprit(self, error: BaseException, called: object = None) -> BaseException | None:
        """The exception that is a finding: this one, or one that it groups."""
        if not self._is_finding(error, called):
            return None
        if isinstance(error, BaseExceptionGroup):
            culprits = (self.culprit(each, called) for each in error.exceptions)
            return next((each for each in culprits if each is not None), None)
        return error

    def place_of(self, error: BaseException) -> Place | None:
        """The innermost line under test."""
        places = [
            Place(name, line, frame.f_code.co_filename)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if (name := self.scope.name_of(frame.f_code.co_filename)) is not None
        ]
        if isinstance(error, RecursionError):
            # The stack may overflow anywhere in the cycle, so one fixed member stands for it.
            cycle = [place for place, count in collections.Counter(places).items() if count > 2]
            return min(cycle or places, default=None)
        return places[-1] if places else None


def failed_to_enter(error: BaseException, function: object) -> bool:
    """Whether Python refused the arguments that a wrapper passed on to this function."""
    codes = [original(frame.f_code) for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_about_it = str(error).startswith(f"{getattr(function, '__qualname__', '')}() ")
    return is_about_it and getattr(function, "__code__", codes[0]) not in codes


def text_for_engine(text: str) -> bytes:
    return text.replace("\0", "\\x00").encode(errors="backslashreplace")


def message_of(error: BaseException) -> str:
    try:
        return str(error).partition("\n")[0][:200]
    except Exception:
        return "(its text cannot be had)"


def summary_of(error: BaseException, where: str) -> str:
    message = message_of(error)
    return f"{type(error).__name__} at {where}" + (f": {message}" if message else "")


def traceback_text(frames: TracebackType | None) -> str:
    own = str(Path(__file__).parent)
    theirs = [each for each in traceback.extract_tb(frames) if not each.filename.startswith(own)]
    lines = [f"  {each.filename}:{each.lineno} in {each.name}\n    {each.line}" for each in theirs]
    return "\n".join(["Traceback (most recent call last):", *lines[-SHOWN_FRAMES:]])
