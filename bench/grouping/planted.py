"""Interpreters with planted bugs, all in one build, and programs for each bug from a grammar."""

import random
import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from bench.errors import BenchError
from bench.grouping import frames
from bench.grouping.counting import Grouping
from bench.grouping.part import Measured, Setup
from bench.target import Target

FOLDER = Path(__file__).parents[1] / "targets/planted"
TRIES_AN_INPUT = 100

Grammar = dict[str, list[str]]


@dataclass(frozen=True)
class Planted:
    target: Target
    grammars: dict[str, Grammar]  # by bug, for those that fail in this build
    all_bugs: list[str]


def load(path: Path, sanitizer: str | None) -> Planted:
    table = tomllib.loads(path.read_text())
    sources, rules = [str(path.with_name(table["source"]))], table["rules"]
    grammars = {
        name: rules | {"bug": bug["reached_by"], "program": bug.get("program", rules["program"])}
        for name, bug in table["bugs"].items()
        if sanitizer or not bug.get("needs_asan")
    }
    target = Target(path.stem, "", sources, table.get("flags", []), sanitizer)
    return Planted(target, grammars, list(table["bugs"]))


def measure(planted: Planted, setup: Setup, home: Path) -> Measured:
    target, builder = planted.target, setup.builder
    inputs = write_inputs(planted, setup.inputs_a_bug, home / "inputs")
    choosing = replace(target, flags=[*target.flags, "-DCHOOSE_BUGS"])
    _check_causes(planted, inputs, builder.plain(choosing, [frames.DRIVER], home / "choosing")[0])

    [plain] = builder.plain(target, [frames.DRIVER], home)
    own_files = {Path(source).name for source in target.sources}
    return Measured(
        sum(map(len, inputs.values())),
        setup.campaigns.together(builder.for_lpcfuzz(target, home / "target"), inputs),
        Grouping(frames.top_frames(plain, inputs, own_files)),
    )


def _expand(grammar: Grammar, rule: str, dice: random.Random) -> str:
    return re.sub(
        r"\$(\w+)", lambda use: _expand(grammar, use[1], dice), dice.choice(grammar[rule])
    )


def _programs(bug: str, grammar: Grammar, count: int) -> list[str]:
    dice, programs = random.Random(bug), set[str]()
    for _ in range(count * TRIES_AN_INPUT):
        programs.add(_expand(grammar, "program", dice))
        if len(programs) == count:
            return dice.sample(sorted(programs), count)
    raise BenchError(f"the grammar gives {bug} only {len(programs)} programs, and not {count}")


def write_inputs(planted: Planted, count: int, folder: Path) -> dict[str, list[Path]]:
    """Pads each with spaces, so that its size modulo the number of bugs is its bug's index."""
    folder.mkdir(parents=True)
    inputs: dict[str, list[Path]] = {}
    for index, (bug, grammar) in enumerate(planted.grammars.items()):
        inputs[bug] = [folder / f"{bug}-{number}" for number in range(count)]
        for file, text in zip(inputs[bug], _programs(bug, grammar, count), strict=True):
            data = text.encode()
            file.write_bytes(data + b" " * ((index - len(data)) % len(planted.grammars)))
    return inputs


def _check_causes(planted: Planted, inputs: dict[str, list[Path]], choosing: Path) -> None:
    """Each input must pass when its bug alone is fixed. That it fails otherwise shows later."""
    for bug, files in inputs.items():
        others = ",".join(other for other in planted.all_bugs if other != bug)
        reports = frames.reports(choosing, files, BUGS=f",{others},")
        for file, report in zip(files, reports, strict=True):
            if report is not None:
                raise BenchError(f"{file.read_text().strip()!r} fails without {bug}:\n{report}")
