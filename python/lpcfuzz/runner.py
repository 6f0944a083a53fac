"""What lpcfuzz-python runs: it hands the process to the engine, and sets up each worker."""

import argparse
import builtins
import importlib
import os
import pkgutil
import random
import runpy
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from lpcfuzz import _engine, checks, discovery, examples, loading, recording, reuse, sites
from lpcfuzz.additions import MARKER, Marked
from lpcfuzz.blame import Judge, text_for_engine
from lpcfuzz.calls import SEPARATOR, Target, give_tags
from lpcfuzz.guard import Guard
from lpcfuzz.harness import Harness
from lpcfuzz.loading import Loaded, UsageError
from lpcfuzz.scope import Scope
from lpcfuzz.shapes import ABSENT, MismatchError

MISUSE = 2


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="lpcfuzz-python", description="The target behind `lpcfuzz python`; see its --help."
    )
    parser.add_argument("source", metavar="MODULE_OR_FILE[:NAME]")
    parser.add_argument("--directory", type=Path, default=Path.cwd())
    for name in ("allow", "examples", "round-trip", "tests", "trace"):
        parser.add_argument(f"--{name}", action="append", default=[])
    for name in ("report-raises", "unguarded", "list"):
        parser.add_argument(f"--{name}", action="store_true")
    options = parser.parse_args()
    source, colon, name = options.source.rpartition(":")
    options.source, options.name = (
        (source, name) if colon and "/" not in name else (options.source, "")
    )
    if not options.list and "LPCFUZZ_COMMAND" not in os.environ:
        parser.error("run it as: lpcfuzz python MODULE_OR_FILE[:NAME]")
    return options


def _warn(text: str) -> None:
    _engine.warn(text_for_engine(text))


def _with_submodules(module: ModuleType, skipped: dict[str, str]) -> Iterator[ModuleType]:
    yield module
    for name in loading.submodule_names(module):
        try:
            yield from _with_submodules(importlib.import_module(name), skipped)
        except (Exception, SystemExit) as error:
            skipped[name] = f"importing it gives {error!r}"


def _survey(options: argparse.Namespace) -> tuple[Loaded, Scope, discovery.Survey]:
    loaded, scope = loading.load(options.source, options.directory), Scope()
    scope.add_with_package(loaded.module)
    for name in options.trace:
        scope.add_named(name)
    broken: dict[str, str] = {}
    modules = [loaded.module] if options.name else list(_with_submodules(loaded.module, broken))
    survey = discovery.survey(modules, options.name, set(scope.modules()))
    survey.skipped |= broken
    if survey.is_harness and not options.trace:
        scope.add_imports_of(loaded.module)
    return loaded, scope, survey


def _exception_named(name: str, scope: Scope) -> type[BaseException]:
    homes = [builtins, *scope.modules().values()]
    found = next((getattr(home, name) for home in homes if hasattr(home, name)), None)
    try:
        found = found or pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        found = None
    if isinstance(found, type) and issubclass(found, BaseException):
        return found
    raise UsageError(f"--allow takes an exception, such as json.JSONDecodeError, not '{name}'")


def _seeds(targets: list[Target]) -> Iterator[bytes]:
    for target in targets:
        yield from target.first_inputs()
    try:
        for function, arguments, keywords in examples.calls:
            subject = getattr(function, "__qualname__", function)
            for target in targets:
                if target.function == function and not target.uses_factories:
                    yield target.write(arguments, keywords)
                elif target.check and target.check.subject == function:
                    name, shape, _ = target.parameters[0]
                    value = arguments[0] if arguments else keywords.get(name, ABSENT)
                    yield target.join({0: shape.write(value)})
        for subject, value in examples.values:
            for target in targets:
                yield from target.inputs_with(subject, value)
    except (MismatchError, TypeError) as error:
        raise UsageError(f"an example for {subject} does not fit: {error}") from None


def _describe(scope: Scope) -> None:
    for name, module in scope.modules().items():
        get_code = getattr(getattr(module.__spec__, "loader", None), "get_code", None)
        code = get_code(name) if get_code and module.__name__ == name else None
        if code and (file_name := scope.name_of(code.co_filename)):
            sites.describe_lines(code, file_name)


def _add_round_trips(options: argparse.Namespace, loaded: Loaded, survey: discovery.Survey) -> None:
    named = [checks.pair_named(text, loaded.module, survey.targets) for text in options.round_trip]
    for dumps, loads in dict.fromkeys(named + examples.round_trips):
        survey.targets.append(checks.round_trip(dumps, loads, survey.targets))
        give_tags(survey.targets)


def _prepare(
    options: argparse.Namespace, guard: Guard | None, scratch: str, explains: bool
) -> Harness:
    loaded, scope, survey = _survey(options)
    reasons = [f"cannot fuzz {name}: {reason}" for name, reason in survey.skipped.items()]
    if not survey.targets:
        advice = "add type hints, or write a function fuzz(data: bytes)"
        raise UsageError("\n".join([*reasons, f"{options.source} has nothing to fuzz; {advice}"]))
    for reason in reasons:
        _warn(reason)
    for file in options.examples:
        runpy.run_path(str(options.directory / file))
    _add_round_trips(options, loaded, survey)
    for check in checks.modules_of(survey.targets):
        scope.add(check)
    seeded = checks.worth_seeding(survey.targets)
    for seed in _seeds(seeded):
        _engine.seed(seed)
    if not explains:
        for suggestion in checks.suggestions(survey.targets):
            _warn(suggestion)
        tests = [options.directory / each for each in options.tests]
        job = recording.Job(seeded, scope.modules(), tests, Path(scratch), guard)
        for seed in [] if survey.is_harness and not tests else job.seeds(_warn):
            _engine.seed(seed)
        reuse.Keeper(seeded, _engine.seed).watch()
    if any(len(target.parameters) > 1 for target in survey.targets):
        _engine.token(SEPARATOR)
    for seed in (it for each in seeded for it in each.inputs_with(Marked, Marked)):
        _engine.seed(seed)
        _engine.token(MARKER)
    _describe(scope)

    allowed = tuple(_exception_named(name, scope) for name in options.allow)
    code = survey.targets[0].function.__code__ if survey.is_harness else None
    judge = Judge(scope, allowed, options.report_raises, code)
    targets = {each.tag: each for each in survey.targets}
    return Harness(loaded, targets, judge, guard, explains, survey.skipped)


def _guard(options: argparse.Namespace, scratch: str) -> Guard | None:
    guard = None if options.unguarded else Guard(Path(scratch), _warn)
    if guard:
        guard.install()
    return guard


def _list(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        guard = _guard(options, scratch)
        try:
            loaded, _, survey = _survey(options)
            _add_round_trips(options, loaded, survey)
        finally:
            if guard:
                guard.is_on = False
    for name in dict.fromkeys(f"{target.module}.{target.name}" for target in survey.targets):
        print(name)
    for name, reason in survey.skipped.items():
        print(f"cannot fuzz {name}: {reason}".encode("unicode_escape").decode())


def _serve(options: argparse.Namespace) -> NoReturn:
    scratch, explains = _engine.take_over([os.fsencode(word) for word in sys.argv])
    os.environ.pop("LPCFUZZ_COMMAND")  # as the engine has, for the programs that the code runs
    sys.argv = [options.source]
    random.seed(0)
    guard = _guard(options, scratch)
    harness = _prepare(options, guard, scratch, explains)
    harness.list_functions(Path(scratch))
    if guard:
        guard.enter()
    _engine.serve(harness.run, harness.plan, harness.overrun)


def _print_traceback(error: BaseException) -> None:
    """Without our own frames and the import system's, unless they are all there is."""
    frames, ours = error.__traceback__, (str(Path(__file__).parent), "<frozen ", importlib.__file__)
    while frames and frames.tb_frame.f_code.co_filename.startswith(ours):
        frames = frames.tb_next
    is_theirs = frames or isinstance(error, SyntaxError | ImportError)
    traceback.print_exception(type(error), error, frames if is_theirs else error.__traceback__)


def main() -> NoReturn:
    options, status = _parse(), MISUSE
    try:
        (_list if options.list else _serve)(options)
        status = 0
    except UsageError as error:
        print(error, file=sys.stderr)
    except BaseException as error:
        _print_traceback(error)
        print(f"{options.source} did not load in {sys.executable}", file=sys.stderr)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
