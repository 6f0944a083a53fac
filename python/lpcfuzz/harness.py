"""Runs one input: builds the arguments, makes the call, and judges what it raises."""

import contextlib
import inspect
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType

from lpcfuzz import _engine, bad_arguments, blame, causes, extremes, lazy, sites, tokens
from lpcfuzz.blame import text_for_engine as text_for_engine
from lpcfuzz.calls import SEPARATOR, TAG_SIZE, Target
from lpcfuzz.entries import Entries
from lpcfuzz.guard import Guard
from lpcfuzz.loading import Loaded
from lpcfuzz.reader import Reader, TooDeepError
from lpcfuzz.reproducer import Construction, Test, Writer
from lpcfuzz.shapes import arrange

HUGE = 1000  # so that work which grows with its square still ends in time
SHOWN_CALL = 300

RANKS = ("likely", "doubtful", "set-apart")  # as in fuzzer/campaign/failure/labels.h
IF_SLOW = "# lpcfuzz doubtful: if it runs out of time or memory, a huge argument may be why\n"


class TooMuchWork(BaseException):
    """Ends a call that is slow because of a huge number. `except Exception` lets it pass."""


@dataclass
class Harness:
    loaded: Loaded
    targets: dict[bytes, Target]  # by tag
    judge: blame.Judge
    guard: Guard | None
    explains: bool  # inputs are being replayed, to be looked at or minimized
    skipped: dict[str, str] = field(default_factory=dict)  # what cannot be fuzzed, and why

    _constants: set[float] = field(default_factory=set)  # the huge numbers that the code names
    _reported: dict[int, bytes] = field(default_factory=dict)  # the first text for each key
    _entries: Entries = field(default_factory=Entries)
    _misfits: set[str] = field(default_factory=set)

    # Of the current input.
    _data: bytes = b""
    _use: lazy.Use | None = None
    _was_cut: bool = False

    def list_functions(self, scratch: Path) -> None:
        """From now on, the supervisor hears which of them are entered."""
        if self.explains or self.judge.harness:
            return
        # The log is the harness's own, and lies outside the folder that the guard leaves open.
        if self.guard:
            self.guard.is_on = False
        public = [target for target in self.targets.values() if not target.check]
        self._entries.start(scratch, public, self.skipped)
        if self.guard:
            self.guard.is_on = True

    def plan(self, code: CodeType) -> tuple[int, bytes] | None:
        """A function's constants become tokens when it first runs, as they matter only then."""
        self._entries.note_code(code)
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
        if self._was_cut or self._has_huge_number():
            self._was_cut = True
            raise TooMuchWork
        if self.explains and (target := self._target_of(self._data)):
            _engine.reproducer(text_for_engine(self._test(target).isolated()))  # no IF_SLOW

    def run(self, data: bytes) -> bool:
        """False if the input stands for no call, or for one too slow to be worth mutating."""
        if (target := self._target_of(data)) is None:
            return False
        self._data, self._use, self._was_cut = data, None, False
        if self.guard and self.guard.is_dirty:
            self.guard.enter()
        is_built = False
        try:
            if self.explains:
                self._explain(target)
            readers = target.readers(data, _engine.call)
            values = target.read(readers)
            is_built = True
            if len(complete := target.completed(readers)) >= len(data) and complete != data:
                _engine.complete(complete)
            if target.tag in self._entries.waiting:
                self._entries.note_call(target)
            self._call(target, values)
            if target.on_return:
                target.on_return(readers)
        except TooDeepError:
            pass
        except BaseException as error:
            if not self._was_cut:  # else it follows from the cut
                return self._judge(target, error, is_built)
        return is_built and not self._was_cut

    def _target_of(self, data: bytes) -> Target | None:
        return self.targets.get(b"") or self.targets.get(data[:TAG_SIZE])

    def _call(self, target: Target, values: list[object]) -> None:
        arguments, keywords = arrange(target.parameters, values)
        if target.on_instance:  # the instance may be of a subclass
            attribute = target.name.rpartition(".")[2]
            if target.uses_factories and not hasattr(type(arguments[0]), attribute):
                return  # a function may return another class than its hint says
            result = _engine.call(getattr, (arguments[0], attribute), {})
            if target.on_instance == "call" and callable(result):
                result = _engine.call(result, arguments[1:], keywords)
        else:
            result = _engine.call(target.function, arguments, keywords)
        self._use = lazy.use_of(result)
        if self._use:
            if self.explains:
                _engine.reproducer(text_for_engine(self._test(target).isolated()))
            _engine.call(exec, (self._use.code, {**lazy.MODULES, "result": result}), {})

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
        call = writer.call(target, self._study(target)[1], self._use)
        return Test(self.loaded, target, call, writer, self.guard is not None)

    def _explain(self, target: Target) -> None:
        """Before the call, which may never return."""
        doubt = IF_SLOW * self._has_huge_number()
        _engine.reproducer(text_for_engine(doubt + self._test(target).isolated()))
        start = len(target.tag)
        parts = target.readers(self._data, Construction)
        for part, reader in zip(parts, self._study(target)[0], strict=True):
            for at, size, simpler in reader.edits or ():
                kept = min(size, len(part.data) - at)  # the rest was completed
                if kept > 0:
                    _engine.simplification(start + at, kept, simpler)
            start += len(part.data) + len(SEPARATOR)

    def _judge(self, target: Target, error: BaseException, is_built: bool) -> bool:
        culprit = self.judge.culprit(error, target.function if is_built else None)
        if is_built and culprit is None:
            return True
        place = self.judge.place_of(error if culprit is None else culprit)
        if not is_built and target.tag in self._entries.waiting:
            self._entries.note_refusal(target, error, place)
        if not is_built and not (place and self._is_readable(target)):
            return False
        if is_built and self._is_misfit(target, error, place):
            return False
        if culprit is not None and not (type(culprit) is MemoryError and self._has_huge_number()):
            self._report(target, culprit, place)
        return True

    def _is_readable(self, target: Target) -> bool:
        """A constructor may fail before the reader comes to bytes that stand for no value."""
        try:
            self._study(target)
        except (TooDeepError, TypeError):
            return False
        return True

    def _is_misfit(self, target: Target, error: BaseException, place: blame.Place | None) -> bool:
        """A decorator or an override may take other arguments than the signature shows."""
        function = inspect.unwrap(target.function)
        if type(error) is not TypeError or (place and not blame.failed_to_enter(error, function)):
            return False
        if target.name not in self._misfits:
            self._misfits.add(target.name)
            text = f"{target.module}.{target.name} does not take all that its signature allows"
            _engine.warn(text_for_engine(f"{text}: {error}"))
        return True

    def _rank(self, target: Target, error: BaseException) -> tuple[str, str]:
        """One of RANKS, and the reason if it is not the first."""
        if self.judge.harness:  # its author has chosen what to pass
            return "likely", ""
        readers, values = self._study(target)
        numbers = (number for reader in readers for number in reader.numbers)
        message, leaves = blame.message_of(error), list(extremes.leaves_of(values))
        if reason := extremes.reason_to_set_apart(error, message, numbers, leaves):
            return "set-apart", reason
        reason = bad_arguments.reason_to_doubt(error, message, self.judge.scope, leaves)
        return "doubtful" if reason else "likely", reason

    def _report(self, target: Target, error: BaseException, place: blame.Place | None) -> None:
        where = f"{place.name}:{place.line}" if place else f"{target.module}.{target.name}"
        key = _engine.unit_id(text_for_engine(f"{type(error).__qualname__} {where}"))
        is_known_bug = key in self._reported and not self.explains
        rank, reason = ("likely", "") if is_known_bug else self._rank(target, error)
        key += RANKS.index(rank)
        if key in self._reported and not self.explains:
            _engine.finding(key, self._reported[key])
            return
        test = self._test(target)
        shown = f"{Path(place.file).name}:{place.line}" if place else where
        call = test.call[:SHOWN_CALL] + "..." * (len(test.call) > SHOWN_CALL)
        cause = causes.cause_of(error, blame.message_of(error), self.judge.scope)
        labels = {rank: reason, "cause": cause}
        lines = [
            blame.summary_of(error, shown),
            *(f"lpcfuzz {label}: {words}" for label, words in labels.items() if words),
            f"The call:\n{textwrap.indent(call, '    ')}\n",
            blame.traceback_text(error.__traceback__),
        ]
        self._reported[key] = text_for_engine("\n".join(lines))
        _engine.finding(key, self._reported[key])
        source = test.lenient(self.judge.scope.places(), is_harness=self.judge.harness is not None)
        source = test.strict() if self.judge.reports_raises else source
        _engine.reproducer(text_for_engine(source))
        with contextlib.suppress(OSError, ValueError):
            sys.stdout.flush()
