"""Runs the examples in docstrings, and the tests that the user names, and turns their calls into
seeds. They run under the guard in a child process, so that no state that they leave, and no hang or
crash, reaches the campaign."""

import ast
import collections
import contextlib
import functools
import importlib
import importlib.util
import inspect
import os
import re
import resource
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from lpcfuzz.calls import Target
from lpcfuzz.guard import Guard
from lpcfuzz.loading import UsageError
from lpcfuzz.shapes import ABSENT, Construction, MismatchError

DOCSTRING_SECONDS = 3
TEST_SECONDS = 15
MOST_MEMORY = 2**30
MOST_SEEDS = 100  # for one function
MOST_CALLS = 2000  # that are looked at, of one function
MOST_OBJECTS = 100_000  # whose constructions are remembered

DOCTEST = re.compile(r"^[ \t]*>>> (.*(?:\n[ \t]*\.\.\. .*)*)", re.MULTILINE)
# A call in backquotes, or on a line of its own.
CALL = re.compile(r"`([\w.]+\([^`\n]+\))`|^[ \t]*((?:\w+ = )?[\w.]+\(.+\))$", re.MULTILINE)


def _snippets(docstring: str) -> Iterator[str]:
    for source in DOCTEST.findall(docstring):
        yield re.sub(r"\n[ \t]*\.\.\. ", "\n", source)
    for quoted, alone in CALL.findall(docstring):
        yield quoted or alone


def _docstrings(module: ModuleType) -> Iterator[str]:
    with contextlib.suppress(OSError, TypeError, SyntaxError):
        for node in ast.walk(ast.parse(inspect.getsource(module))):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                yield ast.get_docstring(node) or ""


def _code_of(function: Any) -> CodeType | None:
    if isinstance(function, type):
        return _code_of(function.__init__) or _code_of(function.__new__)  # type: ignore[misc]
    return getattr(inspect.unwrap(function), "__code__", None)


class Recorder:
    """A profile function that writes a seed for each call of a target."""

    def __init__(self, targets: list[Target], emit: Callable[[bytes], object]) -> None:
        self._emit = emit
        self._targets: dict[CodeType, list[Target]] = {}
        self._calls: collections.Counter[bytes] = collections.Counter()  # by tag
        self._seeds: dict[bytes, set[bytes]] = collections.defaultdict(set)
        # By id. The object is held too, so that no other gets its id.
        self._made: dict[int, tuple[object, Construction]] = {}
        for target in targets:
            if code := _code_of(target.check.subject if target.check else target.function):
                self._targets.setdefault(code, []).append(target)

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call" and (targets := self._targets.get(frame.f_code)):
            for target in targets:
                with contextlib.suppress(Exception):  # looking at a value may run the user's code
                    self._record(target, dict(frame.f_locals), frame.f_code)

    def _portable(self, value: Any) -> object:
        """The value, with the call that made each object in the object's place."""
        if id(value) in self._made:
            return self._made[id(value)][1]
        if type(value) in (list, tuple, set, frozenset):
            return type(value)(map(self._portable, value))
        if type(value) is dict:
            return {self._portable(key): self._portable(item) for key, item in value.items()}
        return value

    def _record(self, target: Target, given: dict[str, object], code: CodeType) -> None:
        first = given.get(code.co_varnames[0]) if code.co_argcount else None
        if code.co_name == "__init__" and id(first) not in self._made:
            named = {each.name: given.get(each.name, ABSENT) for each in target.parameters}
            if len(self._made) < MOST_OBJECTS:
                self._made[id(first)] = first, self._construction(type(first), target, named)
        self._calls[target.tag] += 1
        seeds = self._seeds[target.tag]
        if self._calls[target.tag] > MOST_CALLS or len(seeds) >= MOST_SEEDS:
            return
        if target.on_instance:
            given["self"] = first
        parts = {}
        for index, (name, shape, _) in enumerate(target.parameters):
            # The other arguments are worth having, even if one does not fit.
            with contextlib.suppress(MismatchError):
                parts[index] = shape.write(self._portable(given.get(name, ABSENT)))
        if (seed := target.join(parts)) not in seeds:
            seeds.add(seed)
            self._emit(seed)

    def _construction(self, cls: type, target: Target, named: dict[str, Any]) -> Construction:
        arguments: list[object] = []
        keywords: dict[str, object] = {}
        for name, _, passed in target.parameters:
            value: Any = self._portable(named[name])
            if "=" in passed:
                keywords[name] = value
            elif passed == "**":
                keywords |= value
            else:
                arguments += value if passed else [value]
        return Construction(cls, tuple(arguments), keywords)


def _memory_of(process: int | str) -> int:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * resource.getpagesize()


@dataclass
class Job:
    targets: list[Target]
    modules: dict[str, ModuleType]  # those under test
    tests: list[Path]
    scratch: Path
    guard: Guard | None

    def seeds(self, warn: Callable[[str], None]) -> list[bytes]:
        """Sorted, so that each worker gives the engine the same seeds in the same order."""
        for path in self.tests:
            if not path.exists():
                raise UsageError(f"--tests: there is no file or folder {path}")
        saved = self.scratch / "python-examples"  # for the workers that start later
        if saved.exists():
            return [bytes.fromhex(line) for line in saved.read_text().splitlines()]
        with self._guard_off():
            try:
                seeds = sorted(self._record(warn))
            except PermissionError:
                warn("docstrings and tests give no examples, as no process may be started for them")
                return []
            draft = saved.with_suffix(f".{os.getpid()}")
            draft.write_text("".join(f"{seed.hex()}\n" for seed in seeds))
            draft.replace(saved)
        return seeds

    @contextlib.contextmanager
    def _guard_off(self) -> Iterator[None]:
        """For our own fork, kill and file. The child switches it on before it runs anything."""
        if self.guard:
            self.guard.is_on = False
        try:
            yield
        finally:
            if self.guard:
                self.guard.is_on = True

    def _record(self, warn: Callable[[str], None]) -> set[bytes]:
        seeds: set[bytes] = set()
        examples = [
            (module, snippets)
            for module in self.modules.values()
            for docstring in _docstrings(module)
            if (snippets := list(_snippets(docstring)))
        ]
        if examples:
            run = functools.partial(self._run_docstrings, examples)
            seeds |= self._collect(run, DOCSTRING_SECONDS, "the docstrings", warn)
        if self.tests:
            from_tests = self._collect(self._run_tests, TEST_SECONDS, "the tests", warn)
            if not from_tests:
                warn("--tests gave no examples: the tests did not load, or call nothing fuzzed")
            seeds |= from_tests
        return seeds

    def _run_docstrings(
        self, examples: list[tuple[ModuleType, list[str]]], recorder: Recorder
    ) -> None:
        packages = {name: module for name, module in self.modules.items() if "." not in name}
        exported = {key: it for each in packages.values() for key, it in vars(each).items()}
        sys.setprofile(recorder)
        for module, snippets in examples:
            names = packages | exported | vars(module)
            for snippet in snippets:
                with contextlib.suppress(BaseException):
                    exec(snippet, names)

    def _run_tests(self, recorder: Recorder) -> None:
        if importlib.util.find_spec("pytest"):
            pytest = importlib.import_module("pytest")
            # A project's own options may ask for other processes, or for reports in its folder.
            options = ["-p", "no:cacheprovider", "-o", "addopts=", "--assert=plain", "--tb=no"]
            sys.setprofile(recorder)
            pytest.main([*options, "--continue-on-collection-errors", *map(str, self.tests)])
            return
        unittest = importlib.import_module("unittest")
        sys.setprofile(recorder)
        for path in self.tests:
            where = (path, "test*.py") if path.is_dir() else (path.parent, path.name)
            unittest.TestLoader().discover(*map(str, where)).run(unittest.TestResult())

    def _be_child(self, run: Callable[[Recorder], None], pipe: int, seconds: int) -> NoReturn:
        try:
            # The engine's handlers would report a crash here as the worker's.
            for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
                signal.signal(number, signal.SIG_DFL)
            signal.alarm(seconds + 1)  # in case the worker is gone by then
            nothing = os.open(os.devnull, os.O_RDWR)
            for stream in range(3):
                os.dup2(nothing, stream)
            guard = self.guard or Guard(self.scratch, lambda _: None)
            if not self.guard:
                guard.install()
            guard.is_on = True
            guard.enter()
            run(Recorder(self.targets, lambda seed: os.write(pipe, seed.hex().encode() + b"\n")))
        finally:
            os._exit(0)

    @contextlib.contextmanager
    def _child(self, run: Callable[[Recorder], None], seconds: int) -> Iterator[tuple[int, int]]:
        """Gives its id, and the pipe that it writes to."""
        reading, writing = os.pipe()
        child = os.fork()
        if not child:
            self._be_child(run, writing, seconds)
        os.close(writing)
        try:
            yield child, reading
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            os.close(reading)

    def _collect(
        self, run: Callable[[Recorder], None], seconds: int, what: str, warn: Callable[[str], None]
    ) -> set[bytes]:
        deadline, most_memory = time.monotonic() + seconds, _memory_of("self") + MOST_MEMORY
        output = bytearray()
        with self._child(run, seconds) as (child, pipe):
            while time.monotonic() < deadline and _memory_of(child) < most_memory:
                if select.select([pipe], [], [], 0.05)[0]:
                    if not (chunk := os.read(pipe, 2**16)):
                        break
                    output += chunk
            else:
                limits = f"{seconds} seconds or {MOST_MEMORY >> 20} MB"
                warn(f"running {what} took over {limits}, so only some gave examples")
        return {bytes.fromhex(line) for line in output.decode().split("\n")[:-1]}
