"""-flpc-auto on the command lines that build systems write."""

import os
import subprocess

import pytest

PROGRAM = "#include <stdlib.h>\nvoid *volatile block;\nint main(void) { block = malloc(1); }\n"


@pytest.fixture
def shell(tools, tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    environment = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"}

    def shell(commands):
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        return subprocess.run(["sh", "-ec", commands], check=False, **options)

    return shell


def test_every_step_of_a_build_takes_it_without_a_warning(shell):
    process = shell("""
        cc="lpcfuzz-cc -Werror -flpc-auto -flpc-auto-exclude=other"
        $cc --version; $cc -E main.c >/dev/null; $cc -M main.c
        echo nop >code.s; $cc -c code.s
        echo 'char malloc(); int main(void) { return malloc(); }' >probe.c; $cc -w -c probe.c
        $cc -c main.c; $cc main.o -o program; ./program
        nm main.o""")
    assert (process.returncode, process.stderr) == (0, "")
    assert "U lpc_auto_allocated" in process.stdout


@pytest.mark.parametrize(
    "commands",
    [
        """echo 'project(p C)\nadd_executable(p main.c)' >CMakeLists.txt
        cmake -B out -Wno-dev; cmake --build out""",
        """echo "project('p', 'c')\nexecutable('p', 'main.c')" >meson.build
        meson setup out; ninja -C out""",
    ],
    ids=["cmake", "meson"],
)
def test_a_build_system_takes_it_in_cflags(shell, commands):
    process = shell(f"export CC=lpcfuzz-cc CFLAGS=-flpc-auto\n{commands}\nnm $(find out -name *.o)")
    assert process.returncode == 0, process.stdout + process.stderr
    assert "U lpc_auto_allocated" in process.stdout


def test_bitcode_that_is_compiled_again_gets_its_calls_once(shell):
    process = shell("""lpcfuzz-cc -flpc-auto -c -emit-llvm main.c
        lpcfuzz-cc -flpc-auto -S -emit-llvm main.bc -o -""")
    assert process.stdout.count("call void @lpc_auto_allocated") == 1


def test_a_misspelled_option_is_refused(shell):
    process = shell("lpcfuzz-cc -flpc-auto-exlude=main -c main.c")
    assert process.returncode == 2
    assert "unknown option -flpc-auto-exlude=main; there are" in process.stderr


def test_a_clang_without_a_plugin_says_what_to_install(shell):
    process = shell("""printf '#!/bin/sh\\necho 99.0.1' >future; chmod +x future
        LPCFUZZ_CC=./future lpcfuzz-cc -flpc-auto -c main.c""")
    assert process.returncode == 2
    assert "llvm-99-dev" in process.stderr
