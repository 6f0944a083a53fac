"""The bundled VM's known bugs. Each has a build of its own, so whatever fails there is that bug."""

from dataclasses import replace
from pathlib import Path

from bench import process
from bench.errors import BenchError
from bench.grouping import frames
from bench.grouping.counting import Grouping
from bench.grouping.part import Measured, Setup
from bench.patching import apply_patch, touched_files
from bench.target import Target, load_suite

TARGETS = Path(__file__).parents[1] / "targets.toml"
VARY = Path(__file__).with_name("vary.c")


def known_bugs() -> list[Target]:
    """A seed carries no faults, so a bug whose trigger needs one is left out."""
    return [bug for bug in load_suite(TARGETS, "vm") if "# fault:" not in _trigger(bug).read_text()]


def real_vm(setup: Setup, home: Path) -> Path:
    real = load_suite(TARGETS, "vm-real")[0]
    setup.builder.share(real)
    return setup.builder.plain(real, [frames.DRIVER], home)[0]


def measure(bug: Target, real: Path, setup: Setup, home: Path) -> Measured:
    trigger, folder = home / "trigger", home / "inputs"
    folder.mkdir(parents=True)
    patched = _patched(bug, home / "patched")
    plain, vary = setup.builder.plain(patched, [frames.DRIVER, VARY], home)
    process.run([setup.builder.tools / "lpcvm", "asm", _trigger(bug), "-o", trigger])
    process.run([vary, trigger, folder, str(setup.inputs_a_bug)], environment=frames.SANITIZERS)
    inputs = sorted(folder.iterdir())
    if report := next(filter(None, frames.reports(real, inputs)), None):
        raise BenchError(f"an input for {bug.name} fails without its patch too:\n{report}")

    own_files = {file.name for file in Path(str(bug.root), "vm").rglob("*")}
    binary = setup.builder.for_lpcfuzz(patched, home / "target")
    return Measured(
        len(inputs),
        Grouping({bug.name: setup.campaigns.alone(binary, bug.name, inputs)}),
        Grouping(frames.top_frames(plain, {bug.name: inputs}, own_files)),
    )


def _patched(bug: Target, copy: Path) -> Target:
    """Unless the patch touches a header, the other sources are the real VM's, already compiled."""
    patched, touched = apply_patch(bug, copy), touched_files(Path(str(bug.patch)))
    if any(file.suffix != ".c" for file in touched):
        return patched
    changed = {str(copy / file) for file in touched}
    pairs = zip(patched.sources, bug.sources, strict=True)
    return replace(patched, sources=[new if new in changed else old for new, old in pairs])


def _trigger(bug: Target) -> Path:
    return Path(str(bug.patch)).with_suffix(".asm")
