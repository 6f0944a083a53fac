"""Each known bug of the VM can be reached and names itself, and the real VM has none of them."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from bench.patching import apply_patch, touched_files
from bench.target import load_suite

BENCH = Path(__file__).parents[2] / "bench"
BUGS = load_suite(BENCH / "targets.toml", "vm")
REAL = load_suite(BENCH / "targets.toml", "vm-real")[0]
DRIVER = [f"{REAL.root}/tests/vm/{name}.c" for name in ("replay", "recorder")]

each_bug = pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.name)


def compile_object(tools, root, source, folder):
    """Gives the object and the files that it was made from. Replays need no instrumentation."""
    output = folder / Path(source).relative_to(root).with_suffix(".o")
    output.parent.mkdir(parents=True, exist_ok=True)
    flags = ["-O1", "-MMD", "-D_GNU_SOURCE", "-DLPC_FUZZ"]
    flags += [f"-I{root}", f"-I{tools.parent / 'include'}"]
    subprocess.run(["clang", *flags, "-c", source, "-o", output], check=True)
    return output, {Path(word) for word in output.with_suffix(".d").read_text().split()}


@pytest.fixture(scope="module")
def link(tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    driver = [compile_object(tools, REAL.root, source, folder)[0] for source in DRIVER]

    def link(objects, binary):
        subprocess.run(["clang", *objects, *driver, "-lbsd", "-lxxhash", "-o", binary], check=True)
        return binary

    return link


@pytest.fixture(scope="module")
def real_objects(tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    return [compile_object(tools, REAL.root, source, folder) for source in REAL.sources]


@pytest.fixture(scope="module")
def real_harness(link, real_objects, tmp_path_factory):
    binary = tmp_path_factory.mktemp("real") / "harness"
    return link([output for output, _ in real_objects], binary)


@pytest.fixture
def patched_harness(bug, tools, link, real_objects, tmp_path):
    patched = apply_patch(bug, tmp_path / "patched")
    touched = {bug.root / file for file in touched_files(Path(bug.patch))}
    objects = [
        compile_object(tools, patched.root, source, tmp_path)[0] if touched & inputs else output
        for source, (output, inputs) in zip(patched.sources, real_objects, strict=True)
    ]
    return link(objects, tmp_path / "harness")


@pytest.fixture
def replay_trigger(bug, tools, tmp_path):
    def replay(harness, *fault):
        bytecode = tmp_path / "trigger"
        subprocess.run([tools / "lpcvm", "asm", trigger(bug), "-o", bytecode], check=True)
        command = [harness, bytecode, *fault]
        options = {"cwd": tmp_path, "env": os.environ | {"LPCFUZZ_REPLAY": "1"}, "timeout": 60}
        return subprocess.run(command, capture_output=True, text=True, **options)

    return replay


def trigger(bug):
    return Path(bug.patch).with_suffix(".asm")


def fault_of(bug):
    """Empty, or the name of the fault that the trigger needs."""
    return re.findall(r"^# fault: (\S+)$", trigger(bug).read_text(), re.MULTILINE)


def test_every_patch_is_in_the_suite():
    assert {Path(bug.patch) for bug in BUGS} == set(BENCH.glob("vm_bugs/*.patch"))


@each_bug
def test_the_trigger_passes_on_the_real_vm_whatever_the_fault(real_harness, replay_trigger):
    for fault in [[], ["alloc"], ["move"], ["interrupt"]]:
        assert replay_trigger(real_harness, *fault).returncode == 0


@each_bug
def test_the_trigger_fails_its_oracle_once_patched(bug, patched_harness, replay_trigger):
    complaint = trigger(bug).read_text().splitlines()[0].removeprefix("# finding: ")
    if fault_of(bug):
        assert replay_trigger(patched_harness).returncode == 0
    replayed = replay_trigger(patched_harness, *fault_of(bug))
    assert replayed.returncode != 0
    assert f"lpcvm-bytecode: {complaint}" in replayed.stderr
    assert "# The program:" in replayed.stderr
