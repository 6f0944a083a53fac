"""Under AddressSanitizer, a bug in one of the heap's blocks is reported like one in malloc's."""

import os
import re
import subprocess

import pytest


@pytest.fixture
def target(build):
    return build("bugs.c", "-O0", "-fsanitize=address")


@pytest.fixture
def stderr_of(target, tmp_path):
    def stderr_of(bug):
        (tmp_path / "input").write_text(bug)
        environment = os.environ | {"ASAN_OPTIONS": "symbolize=0"}
        options = {"cwd": tmp_path, "env": environment, "timeout": 60, "check": False}
        return subprocess.run([target, "input"], capture_output=True, text=True, **options).stderr

    return stderr_of


@pytest.fixture
def findings(target, fuzz, tmp_path):
    """The findings for two bugs, by name. The target would add a third if the sandbox kept its heap
    from tracking pages."""
    (tmp_path / "seeds").mkdir()
    for name in "use-after-free", "double-free", "harmless":
        (tmp_path / "seeds" / name).write_text(name)
    campaign = fuzz(target, "--seeds", "seeds", "--runs", 0, "--faults", "off", "--sandbox")
    return {finding["input"].decode(): finding for finding in campaign.findings}


@pytest.mark.parametrize(
    ("bug", "kind", "place"),
    [
        ("overflow", "heap-buffer-overflow", "0 bytes after 21-byte region"),
        ("underflow", "heap-buffer-overflow", "3 bytes before 21-byte region"),
        ("use-after-free", "heap-use-after-free", "5 bytes inside of 21-byte region"),
        ("use-after-resize", "heap-use-after-free", "0 bytes inside of 21-byte region"),
        ("use-of-saved", "heap-use-after-free", "0 bytes inside of 21-byte region"),
        ("use-after-restore", "heap-use-after-free", "past the last block"),
        ("double-free", "double-free", "0 bytes inside of 21-byte region"),
        ("inner-free", "bad-free", "16 bytes inside of 21-byte region"),
        ("foreign-free", "bad-free", None),
    ],
)
def test_a_bug_is_named_and_located(stderr_of, bug, kind, place):
    report = stderr_of(bug)
    assert f"SUMMARY: AddressSanitizer: {kind}" in report
    assert f"is located {place}" in report if place else "is located" not in report


def test_a_malloc_block_leaks_only_once_the_heap_has_let_go_of_it(stderr_of):
    assert "LeakSanitizer" not in stderr_of("held")
    assert "Direct leak of 77 byte" in stderr_of("leak")


def test_findings_have_the_stacks_and_the_ids_that_they_have_with_malloc(findings, target, lpcfuzz):
    with_malloc = lpcfuzz("replay", target, "seeds", env=os.environ | {"USE_MALLOC": "1"}).stdout
    stacks = (
        r"freed by thread T0 here:\n +#0 drop .*bugs.c:\d+\n +#1 LLVMFuzzerTestOneInput .*\n\n"
        r"previously allocated by thread T0 here:\n +#0 make .*\n +#1 LLVMFuzzerTestOneInput .*\n\n"
        r"SUMMARY: "
    )
    assert findings.keys() == {"use-after-free", "double-free"}
    assert "lpcfuzz/heap" not in with_malloc
    for finding in findings.values():
        assert finding["id"] in with_malloc
        assert finding["summary"] in with_malloc
        assert re.search(stacks, finding["report"])
        assert "wild pointer" not in finding["report"]


def test_the_heap_has_a_fault_point(target, fuzz):
    (finding,) = fuzz(target, "--max-len", 2, "--runs", 5000, "--stop-on-finding").findings
    assert "Injected faults (--faults alloc:1)" in finding["report"]


def test_the_heaps_code_is_not_instrumented(target):
    listing = subprocess.check_output(["objdump", "-d", "--disassemble=lpc_heap_resize", target])
    assert b"lpc_fault" in listing
    assert not re.search(rb"__sanitizer_cov|__asan_report", listing)
