"""Each mistake gets one line that names it, and status 2."""

import shutil
import subprocess

import pytest


def assert_refused(process, *words):
    assert (process.returncode, process.stdout) == (2, "")
    (line,) = process.stderr.splitlines()
    assert all(word in line for word in words), line


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--feedbak", "all"], ["--feedbak", "--help"]),
        (["--run", "5"], ["--run", "--help"]),
        (["-runs=5"], ["-runs=5"]),
        (["--time"], ["--time", "needs a value"]),
        (["--time", "5m"], ["--time", "'5m'", "seconds"]),
        (["--runs", "-1"], ["--runs", "'-1'"]),
        (["--jobs", "0"], ["--jobs", "from 1 to 256"]),
        (["--max-len", "99999999999"], ["--max-len", "67108864"]),
        (["--feedback", "pc,heigth"], ["heigth", "height"]),
        (["--seeds", "nowhere"], ["nowhere", "No such file"]),
        (["--dict", "nowhere"], ["nowhere", "No such file"]),
        (["corpus"], ["corpus", "does not expect"]),
        (["--out", "/proc/no/such"], ["/proc/no/such", "cannot create"]),
        (["--out", "/dev/null"], ["/dev/null", "Not a directory"]),
        (["--\033[2J"], ["--\\x1b[2J"]),
    ],
)
def test_a_wrong_option(build, lpcfuzz, arguments, words):
    assert_refused(lpcfuzz("run", build("magic.c"), *arguments), *words)


def test_a_wrong_command(lpcfuzz):
    assert_refused(lpcfuzz("fuzz"), "'fuzz'", "--help")
    assert_refused(lpcfuzz("run"), "TARGET")
    assert_refused(lpcfuzz("status", "."), "not a campaign folder")


@pytest.mark.parametrize("command", ["run", "compare"])
def test_a_target_that_is_missing_or_not_ours(lpcfuzz, tools, tmp_path, command):
    assert_refused(lpcfuzz(command, "./nothing"), "./nothing", "No such file")
    assert_refused(lpcfuzz(command, tmp_path), "not a program")
    assert_refused(lpcfuzz(command, shutil.which("true")), "not instrumented", "lpcfuzz-cc")
    assert_refused(lpcfuzz(command, tools / "lpcfuzz"), "not instrumented")
    assert not list(tmp_path.iterdir())


def test_a_target_that_has_the_engine_but_no_coverage(lpcfuzz, tools, tmp_path):
    (tmp_path / "plain.c").write_text("int LLVMFuzzerTestOneInput(void) { return 0; }\n")
    subprocess.run(["clang", "-c", "plain.c"], cwd=tmp_path, check=True)
    subprocess.run([tools / "lpcfuzz-cc", "plain.o", "-o", "plain"], cwd=tmp_path, check=True)
    assert_refused(lpcfuzz("run", "plain"), "instrumented", "lpcfuzz-cc")
