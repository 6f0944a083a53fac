"""Builds the last commit as its users do: with none of ./run's settings, and not as root."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

NOBODY = 65534
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


class Place:
    """A folder with a space in its name, and a shell that starts there."""

    def __init__(self, folder, as_user):
        self.folder = folder
        self.launcher = AS_NOBODY if as_user and os.geteuid() == 0 else []
        folder.mkdir()
        folder.chmod(0o755)
        if self.launcher:
            os.chown(folder, NOBODY, NOBODY)

    def __call__(self, script, status=0, **variables):
        """Gives standard output and standard error together."""
        environment = {"PATH": os.defpath, "HOME": self.folder, "LC_ALL": "C.UTF-8"} | variables
        done = subprocess.run(
            [*self.launcher, "sh", "-ec", script],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stdout
        return done.stdout


@pytest.fixture(scope="session")
def place():
    """Makes a Place, outside pytest's folders, which no other user may enter."""
    with tempfile.TemporaryDirectory(prefix="lpcfuzz ") as root:
        Path(root).chmod(0o755)
        yield lambda name, as_user=True: Place(Path(root, name), as_user)


@pytest.fixture(scope="session")
def repository(place, pytestconfig):
    """A place with the project's git repository, and the tests' own sources beside it."""
    here = place("repository", as_user=False)
    here('umask 022; git clone -q --depth 1 "$URL" lpcfuzz', URL=pytestconfig.rootpath.as_uri())
    shutil.copytree(Path(__file__).parent / "targets", here.folder / "targets")
    here("chmod -R a+rX .; printf '[safe]\\ndirectory = *\\n' > gitconfig; chmod a+r gitconfig")
    return here


@pytest.fixture(scope="session")
def sources(repository):
    """Variables that lead a shell to them. Git would distrust another user's repository."""
    return {
        "URL": (repository.folder / "lpcfuzz").as_uri(),
        "GIT_CONFIG_GLOBAL": repository.folder / "gitconfig",
        "TARGETS": repository.folder / "targets",
    }
