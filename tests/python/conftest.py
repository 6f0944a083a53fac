import subprocess
import sys
import textwrap

import pytest


@pytest.fixture
def python(fuzz, tmp_path):
    """Fuzzes this source as a file."""

    def python(source, *arguments, runs=20_000, file="subject.py", name="", **options):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(textwrap.dedent(source))
        return fuzz(file + name, "--runs", runs, *arguments, command="python", **options)

    return python


@pytest.fixture
def run_tests(tmp_path):
    """Runs the findings' own tests, and gives pytest's last line."""

    def run_tests():
        command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:xdist", "out/findings"]
        command += ["--basetemp=inner"]  # or it would spend its time removing earlier runs' folders
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        return result.stdout.splitlines()[-1]

    return run_tests
