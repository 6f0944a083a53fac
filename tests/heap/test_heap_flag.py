"""With -flpc-heap, code that calls malloc and has global variables gets the saved heap."""

import subprocess

import pytest


@pytest.fixture
def target(build):
    return build("unmodified.c", "-flpc-heap", "-fsanitize=address")


@pytest.fixture
def replay(target, lpcfuzz, tmp_path):
    def replay(*inputs):
        for text in inputs:
            (tmp_path / text).write_text(text)
        return lpcfuzz("replay", target, *inputs)

    return replay


def test_each_run_has_the_saved_blocks_and_variables(replay):
    process = replay("a", "every function", "b")
    assert process.returncode == 0, process.stdout


def test_every_function_works_without_a_sanitizer_too(build, lpcfuzz, tmp_path):
    (tmp_path / "input").write_text("every function")
    assert lpcfuzz("replay", build("unmodified.c", "-flpc-heap"), "input").returncode == 0


def test_the_sanitizer_still_checks_blocks_and_variables(replay):
    report = replay("freed", "gggg").stdout
    assert "heap-use-after-free in LLVMFuzzerTestOneInput at unmodified.c" in report
    assert "freed in LLVMFuzzerTestOneInput at unmodified.c" in report
    assert "global-buffer-overflow in LLVMFuzzerTestOneInput" in report


def test_malloc_is_a_fault_point(target, lpcfuzz, tmp_path):
    (tmp_path / "null").write_text("null")
    assert lpcfuzz("replay", target, "null").returncode == 0
    assert "SEGV" in lpcfuzz("replay", target, "null", "--faults", "alloc:1").stdout


def compile_text(tools, folder, text, *flags):
    (folder / "a.c").write_text(text)
    command = [tools / "lpcfuzz-cc", "-flpc-heap", "-w", "a.c", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


def test_a_configure_script_finds_malloc(tools, tmp_path):
    compile_text(tools, tmp_path, "char malloc(); int main(void) { malloc(1); return 0; }")
    subprocess.run([tmp_path / "a.out"], check=True)


def test_a_shared_library_draws_a_warning(tools, tmp_path):
    process = compile_text(tools, tmp_path, "int count;", "-shared", "-fPIC")
    assert "does not restore a shared library's global variables" in process.stderr
