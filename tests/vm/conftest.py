import json
import subprocess
from pathlib import Path

import pytest

from tests.conftest import Campaign


class Lpcvm:
    """Runs lpcvm in a scratch folder. In a program given as text, " / " separates lines."""

    def __init__(self, command: Path, folder: Path):
        self.command = command
        self.folder = folder

    def __call__(self, *arguments):
        return subprocess.run(
            [self.command, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def file(self, program: str | bytes | Path) -> str | Path:
        if isinstance(program, Path):
            return program
        if isinstance(program, str):
            program = program.replace(" / ", "\n").encode()
        (self.folder / "guest").write_bytes(program)
        return "guest"

    def run(self, program, *options):
        done = self("run", self.file(program), "--json", *options)
        result = json.loads(done.stdout)
        assert done.returncode == (0 if result["status"] == "ok" else 1)
        return result

    def verify(self, program, args=0):
        """The proved depth, or the error."""
        done = self("verify", self.file(program), "--json", "--args", args)
        result = json.loads(done.stdout)
        assert done.returncode == (0 if result["ok"] else 1)
        return result["max_depth"] if result["ok"] else result["errors"][0]

    def fuzz(self, *arguments, out="out", seed=1):
        return Campaign(self("fuzz", *arguments, "--out", out, "--seed", seed), self.folder / out)

    def bytecode(self, program) -> bytes:
        done = self("asm", self.file(program), "-o", "out")
        assert (done.returncode, done.stderr) == (0, "")
        return (self.folder / "out").read_bytes()

    def load_error(self, program) -> str:
        done = self("asm", self.file(program), "-o", "never")
        assert done.returncode == 1
        assert not (self.folder / "never").exists()
        return done.stderr


@pytest.fixture
def lpcvm(tools, tmp_path):
    return Lpcvm(tools / "lpcvm", tmp_path)


@pytest.fixture
def seeds(tools):
    return tools.parent / "share/lpcfuzz/seeds"
