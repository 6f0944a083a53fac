"""The words that edits take from the binary are the target's, and not the engine's or linker's."""

import pytest


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_only_the_targets_strings_are_written(build, fuzz, linker):
    target = build("echo.c", f"-fuse-ld={linker}")
    words = [file.read_bytes() for file in fuzz(target, "--runs", 10_000).corpus]
    binary = target.read_bytes()
    assert [word for word in words if b"\0" + word + b"\0" in binary] == [b"THE_TARGETS_WORD"]
