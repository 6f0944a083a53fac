import subprocess

import pytest


@pytest.fixture
def folder_of(tmp_path):
    """folder_of("seeds", b"a", b"b") makes a folder with a file for each content."""

    def folder_of(name, *contents):
        folder = tmp_path / name
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(contents):
            (folder / f"{number:04}").write_bytes(content)
        return folder

    return folder_of


@pytest.fixture
def start(tools, tmp_path):
    """Starts a campaign in the folder `out`, and kills it if the test leaves it running."""
    processes = []

    def start(target, *arguments):
        command = [tools / "lpcfuzz", "run", target, "--out", "out", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen(command, cwd=tmp_path, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()
