"""lpcfuzz-cc in clang's place."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent / "targets/project"


@pytest.fixture
def shell(tools, tmp_path):
    """Runs a command in a copy of the project, with CC set. It must succeed without a warning."""
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    environment = os.environ | {"CC": str(tools / "lpcfuzz-cc")}

    def shell(command):
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        process = subprocess.run(command, shell=True, check=False, **options)
        assert process.returncode == 0, process.stdout + process.stderr
        assert "warning" not in process.stderr
        return process.stdout

    return shell


def assert_finds_the_bug(fuzz, tool):
    campaign = fuzz(tool, "--runs", 3000, "--stop-on-finding")
    assert [finding["input"] for finding in campaign.findings] == [b"<script>"], campaign.stderr
    assert "parse at parser.c" in campaign.stdout
    assert campaign.stats["features"]["values"] > 0
    assert campaign.stats["reached"]["edges"] > 3


@pytest.mark.parametrize(
    ("command", "tool"),
    [
        ("sh configure.sh && make", "./tool"),
        ("cmake -G Ninja -B build && ninja -C build", "build/tool"),
        ("meson setup build && ninja -C build", "build/tool"),
    ],
    ids=["configure", "cmake", "meson"],
)
def test_a_project_with_a_shared_library(shell, fuzz, command, tool):
    shell(command)
    assert_finds_the_bug(fuzz, tool)


@pytest.mark.parametrize(
    "command",
    [
        "cat parser.c tool.c | sed '1i#line 1 \"parser.c\"' | $CC -x c - -o tool",
        "$CC -static parser.c tool.c -o tool 2>/dev/null",  # glibc warns about dlopen
        "$CC -Werror -fsanitize=fuzzer parser.c tool.c -Xlinker -E -o tool",
        "$CC -c parser.c tool.c && ar rc liball.a parser.o tool.o && $CC -L. -lall -o tool",
        "$CC -c parser.c tool.c && $CC -r parser.o tool.o -o all.o && $CC all.o -o tool",
        """echo '-Werror "-c" parser.c -o a\\ b.o -fPIC' >compile && $CC @compile &&
           echo "-shared -z defs 'a b.o' -o p.so" >inner && echo @inner >link && $CC @link &&
           $CC tool.c ./p.so -o tool""",
        pytest.param(
            """$CC -fuse-ld=lld -shared -fPIC -Wl,--no-undefined parser.c -o p.so &&
               $CC -fuse-ld=lld -Wl,--gc-sections tool.c ./p.so -o tool""",
            marks=pytest.mark.skipif(not shutil.which("ld.lld"), reason="needs lld"),
        ),
    ],
    ids=["stdin", "static", "fuzzer", "archive", "partial", "response", "lld"],
)
def test_an_unusual_way_to_link(shell, fuzz, command):
    shell(command)
    assert_finds_the_bug(fuzz, "./tool")


@pytest.mark.parametrize("question", ["--version", "-dumpmachine", "-I include -v 2>&1"])
def test_a_question_gets_the_answer_of_clang(shell, question):
    assert shell(f"$CC {question}") == shell(f"${{LPCFUZZ_CC:-clang}} {question}")


def test_steps_that_do_not_link(shell):
    assert "#define LPC_FUZZ 1" in shell("$CC -Werror -E -dM -x c - </dev/null")
    assert "lpcfuzz.h" in shell("$CC -Werror -M parser.c")
    shell("$CC -Werror -S parser.c && $CC -Werror -c parser.s")
    shell("$CC -Werror -x c-header tool.c -o tool.pch")
    shell("cp tool.c tool.h && $CC -Werror tool.h -o tool.pch")
