import os
import subprocess

import pytest


@pytest.fixture(params=[[], ["-DOWN_MAIN"]], ids=["harness", "program"])
def kind(request):
    """The flags that make deeds.c one kind of target."""
    return request.param


@pytest.fixture
def inputs(tmp_path):
    """inputs("a", "b") makes a new folder with a file for each text, in that order."""

    def inputs(*texts):
        folder = tmp_path / f"inputs-{len(list(tmp_path.glob('inputs-*')))}"
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number:04}").write_text(text)
        return folder

    return inputs


@pytest.fixture
def outside(tmp_path):
    """A folder beside the sandbox, with a file and an empty folder in it."""
    folder = tmp_path / "outside"
    (folder / "folder").mkdir(parents=True)
    (folder / "file").write_text("precious")
    return folder


@pytest.fixture
def state_of():
    """Any change to a file, or to its attributes, changes its ctime."""
    return lambda folder: {path: path.lstat().st_ctime_ns for path in [folder, *folder.rglob("*")]}


@pytest.fixture
def environment(tmp_path):
    """Puts lpcfuzz's temporary folders into the test's own."""
    (tmp_path / "tmp").mkdir()
    return os.environ | {"TMPDIR": str(tmp_path / "tmp")}


@pytest.fixture
def with_landlock(request, environment, tmp_path):
    """with_landlock(2) is an environment in which the kernel seems to have that version."""
    library = tmp_path / "other_kernel.so"
    source = request.path.parent / "targets/other_kernel.c"
    subprocess.run(["clang", "-shared", "-fPIC", source, "-o", library], check=True)
    preloading = environment | {"LD_PRELOAD": str(library)}
    return lambda version: preloading | {"LANDLOCK_VERSION": str(version)}
