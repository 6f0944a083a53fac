"""The headers compile cleanly everywhere, and evaluate arguments once or never."""

import subprocess
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
IJON = ["-include", "lpcfuzz/ijon.h"]
COMPILERS = {
    "gcc": ["gcc", "-std=c99"],
    "g++": ["g++", "-std=c++11", "-xc++"],
    "clang": ["clang", "-std=c99"],
    "clang++": ["clang++", "-std=c++11", "-xc++"],
}


def output(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.fixture
def compile_strictly(include, tmp_path):
    def compile_strictly(compiler, source, *flags):
        result = tmp_path / "result"
        output(*COMPILERS[compiler], *STRICT, include, *flags, TARGETS / source, "-o", result)
        return result

    return compile_strictly


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("header", [[], IJON], ids=["lpcfuzz", "ijon"])
def test_off_nothing_is_evaluated_or_referenced(compile_strictly, compiler, header):
    program = compile_strictly(compiler, "every_name.c", "-O0", *header)
    assert set(output(program).split()) == {"0"}
    assert "lpc_" not in output("nm", program)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_on_each_argument_is_evaluated_once(compile_strictly, tools, tmp_path, compiler):
    code = compile_strictly(compiler, "every_name.c", "-c", "-DLPC_FUZZ", *IJON)
    output(tools / "lpcfuzz-c++", code, "-o", tmp_path / "program")
    assert set(output(tmp_path / "program").split()) == {"1"}


@pytest.mark.parametrize("compiler", ["clang", "clang++"])
@pytest.mark.parametrize("engine", ["-DLPC_LIBFUZZER", "-DLPC_AFL"])
def test_another_engine_takes_precedence(compile_strictly, compiler, engine):
    code = compile_strictly(compiler, "every_name.c", "-c", "-DLPC_FUZZ", engine, *IJON)
    assert "lpc_" not in output("nm", "--undefined-only", code)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_arithmetic_type_is_ranked_in_order(compile_strictly, compiler):
    assert output(compile_strictly(compiler, "ranks.c", "-DLPC_FUZZ")) == ""


@pytest.mark.parametrize(
    ("flags", "distances"),
    [([], "0 4 2 0 2 299"), (["-DLPC_IJON_AFL"], "3 0 2 2 1 1")],
    ids=["ijon", "afl"],
)
def test_distances_run_either_way(compile_strictly, flags, distances):
    assert output(compile_strictly("clang", "distances.c", *IJON, *flags)).strip() == distances
