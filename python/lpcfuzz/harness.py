"""Runs one input: builds the arguments, makes the call, and judges what it raises."""

import asyncio
import collections
import contextlib
import itertools
import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, CoroutineType, GeneratorType

from lpcfuzz import _engine, blame, sites, tokens
from lpcfuzz.calls import SEPARATOR, TAG_SIZE, Target
from lpcfuzz.guard import Guard
from lpcfuzz.loading import Loaded
from lpcfuzz.reader import Reader, TooDeepError
from lpcfuzz.reproducer import MOST_YIELDS, Construction, Test, Writer
from lpcfuzz.shapes import arrange

HUGE = 1 << 16
SHOWN_CALL = 300


class TooMuchWork(BaseException):
    """Ends a call that is slow because of a huge number. `except Exception` lets it pass."""


def text_for_engine(text: str) -> bytes:
    return text.replace("\0", "\\x00").encode(errors="backslashreplace")


@dataclass
class Harness:
    loaded: Loaded
    targets: dict[bytes, Target]  # by tag
    judge: blame.Judge
    guard: Guard | None
    explains: bool  # inputs are being replayed, to be looked at or minimized

    _constants: set[float] = field(default_factory=set)  # the huge numbers that the code names
    _reported: set[int] = field(default_factory=set)
    _data: bytes = b""

    def plan(self, code: CodeType) -> tuple[int, bytes] | None:
        """A function's constants become tokens when it first runs, as they matter only then."""
        name = self.judge.scope.name_of(code.co_filename)
        if name is None or not sites.is_function(code):
            return None
        for constant in tokens.constants_of(code, sys._getframe(1).f_globals):
            if isinstance(constant, int | float) and abs(constant) > HUGE:
                self._constants |= {constant - 1, constant, constant + 1}
            for token in tokens.tokens_of(constant, may_be_pattern="re" in code.co_names):
                _engine.token(token)
        return sites.plan(code, name)

    def overrun(self) -> None:
        if self._has_huge_number():
            raise TooMuchWork

    def run(self, data: bytes) -> bool:
        """False if the input stands for no call."""
        if (target := self._target_of(data)) is None:
            return False
        self._data = data
        if self.guard and self.guard.is_dirty:
            self.guard.enter()
        is_built = False
        try:
            if self.explains:
                self._explain(target)
            readers = target.readers(data, _engine.call)
            values = target.read(readers)
            is_built = True
            if len(complete := target.completed(readers)) > len(data):
                _engine.complete(complete)
            self._call(target, values)
        except (TooDeepError, TooMuchWork):
            pass
        except BaseException as error:
            return self._judge(target, error, is_built)
        return is_built

    def _target_of(self, data: bytes) -> Target | None:
        return self.targets.get(b"") or self.targets.get(data[:TAG_SIZE])

    def _call(self, target: Target, values: list[object]) -> None:
        arguments, keywords = arrange(target.parameters, values)
        if target.on_instance:  # the instance may be of a subclass
            attribute = target.name.rpartition(".")[2]
            result = _engine.call(getattr, (arguments[0], attribute), {})
            if target.on_instance == "call" and callable(result):
                result = _engine.call(result, arguments[1:], keywords)
        else:
            result = _engine.call(target.function, arguments, keywords)
        if isinstance(result, GeneratorType):
            _engine.call(collections.deque, (itertools.islice(result, MOST_YIELDS), 0), {})
        elif isinstance(result, CoroutineType):
            _engine.call(asyncio.run, (result,), {})

    def _study(self, target: Target) -> tuple[list[Reader], list[object]]:
        """Reads the input again, and runs none of the user's code."""
        readers = target.readers(self._data, Construction, studies=True)
        return readers, target.read(readers)

    def _has_huge_number(self) -> bool:
        target = self._target_of(self._data)
        numbers = (n for reader in self._study(target)[0] for n in reader.numbers) if target else ()
        return any(abs(number) > HUGE and number not in self._constants for number in numbers)

    def _test(self, target: Target) -> Test:
        writer = Writer()
        call = writer.call(target, self._study(target)[1])
        return Test(self.loaded, target, call, writer.imports, self.guard is not None)

    def _explain(self, target: Target) -> None:
        """Before the call, which may never return."""
        _engine.reproducer(text_for_engine(self._test(target).isolated()))
        start = len(target.tag)
        parts = target.readers(self._data, Construction)
        for part, reader in zip(parts, self._study(target)[0], strict=True):
            for at, size, simpler in reader.edits or ():
                kept = min(size, len(part.data) - at)  # the rest was completed
                if kept > 0:
                    _engine.simplification(start + at, kept, simpler)
            start += len(part.data) + len(SEPARATOR)

    def _judge(self, target: Target, error: BaseException, is_built: bool) -> bool:
        is_finding = self.judge.is_finding(error)
        if is_built and not is_finding:
            return True
        place = self.judge.place_of(error)
        if not place and not is_built:
            return False
        if is_finding and not (isinstance(error, MemoryError) and self._has_huge_number()):
            self._report(target, error, place)
        return True

    def _report(self, target: Target, error: BaseException, place: blame.Place | None) -> None:
        where = f"{place.name}:{place.line}" if place else f"{target.module}.{target.name}"
        key = _engine.unit_id(text_for_engine(f"{type(error).__qualname__} {where}"))
        if key in self._reported and not self.explains:
            _engine.finding(key, b"")  # the engine needs only the first one's text
            return
        self._reported.add(key)
        test = self._test(target)
        shown = f"{Path(place.file).name}:{place.line}" if place else where
        call = test.call[:SHOWN_CALL] + "..." * (len(test.call) > SHOWN_CALL)
        lines = [blame.summary_of(error, shown), f"The call:\n    {call}\n"]
        text = "\n".join([*lines, blame.traceback_text(error.__traceback__)])
        _engine.finding(key, text_for_engine(text))
        is_strict = not place or self.judge.reports_raises or self.judge.harness is not None
        source = test.lenient(place.file) if place and not is_strict else test.strict()
        _engine.reproducer(text_for_engine(source))
        with contextlib.suppress(OSError, ValueError):
            sys.stdout.flush()
