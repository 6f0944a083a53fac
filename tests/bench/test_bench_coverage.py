"""The neutral count of a library's edges."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

import pytest

from bench.coverage import Capture, build_replay, measure_coverage
from bench.errors import BenchError
from bench.library import compile_library
from bench.target import Target

LIBRARY = Path(__file__).parent / "targets/letters.c"
HARNESS = LIBRARY.with_name("letters_harness.c")


@pytest.fixture
def cover(tmp_path):
    target = Target("letters", "libraries", [str(HARNESS)], library=[str(LIBRARY)])
    build_replay(target, tmp_path / "replay", tmp_path / "cache")

    def cover(*inputs):
        corpus = Path(mkdtemp(dir=tmp_path))
        for number, text in enumerate(inputs):
            (corpus / str(number)).write_text(text)
        arrivals = list(enumerate(sorted(corpus.iterdir()), 1))
        return measure_coverage(target, tmp_path / "replay", arrivals, 10, tmp_path)

    return cover


def test_each_edge_of_the_library_counts_once(cover):
    assert cover().edges == cover("").edges == 0
    assert 0 < cover("a").edges == cover("a", "again").edges < cover("a", "b").edges
    assert cover("a", "b").edges < cover().total_edges


def test_crashes_and_hangs_keep_their_edges_and_spare_the_rest(cover):
    coverage = cover("c", "a", "h", "b")
    assert coverage.failed_inputs == 2
    assert coverage.edges > cover("a", "b", "c").edges > cover("a", "b").edges


def test_the_curve_follows_the_arrivals(cover):
    curve = cover("a", "b").curve
    assert {point.edges for point in curve if point.seconds < 1} == {0}
    assert {point.edges for point in curve if 1 <= point.seconds < 2} == {cover("a").edges}
    assert curve[-1].edges > cover("a").edges


@pytest.mark.parametrize("compiler", ["parse", "pars*.c"])
def test_a_compiler_is_told_by_function_or_by_its_part_of_an_amalgamation(compiler, tmp_path):
    library = [str(LIBRARY.with_name("amalgamation.c"))]
    target = Target("two", "mine", [str(HARNESS)], library=library, compiler=[compiler])
    build_replay(target, tmp_path / "replay", tmp_path / "cache")

    def cover(text, target=target):
        (tmp_path / "input").write_text(text)
        return measure_coverage(target, tmp_path / "replay", [(1, tmp_path / "input")], 9, tmp_path)

    idle, parsed, ran = cover("x"), cover("p"), cover("r")
    assert 0 < idle.total_runtime_edges < idle.total_edges
    assert parsed.runtime_edges < parsed.edges
    assert ran.runtime_edges == ran.edges > idle.runtime_edges == idle.edges
    with pytest.raises(BenchError, match="no file or function is like 'lexer"):
        cover("x", replace(target, compiler=[compiler, "lexer.c"]))


def test_a_captured_input_outlasts_its_deletion(tmp_path):
    capture = Capture(tmp_path, tmp_path / "links")
    (tmp_path / "input").write_text("a")
    capture.sweep()
    (tmp_path / "input").unlink()
    assert [file.read_text() for _, file in capture.arrivals(0)] == ["a"]


def test_an_object_is_reused_until_a_header_changes(tmp_path):
    (tmp_path / "value.c").write_text('#include "value.h"\nint value = VALUE;\n')
    target = Target("value", "libraries", [], library=[str(tmp_path / "value.c")])

    def compiled(value):
        (tmp_path / "value.h").write_text(f"#define VALUE {value}\n")
        [name] = compile_library(target, ["clang"], tmp_path / "cache").sources
        return name, Path(name).stat().st_mtime_ns

    assert compiled(1) == compiled(1) != compiled(2)


def test_an_object_is_shared_between_folders_but_not_between_flags(tools, tmp_path):
    def compiled(folder, compiler):
        root = tmp_path / folder
        (root / "src").mkdir(parents=True)
        (root / "place.h").write_text(f"/* {folder} */\nconst char *header = __FILE__;\n")
        (root / "src/place.c").write_text('#include "place.h"\nconst char *source = __FILE__;\n')
        target = Target("place", "vm", root=str(root), library=[str(root / "src/place.c")])
        return compile_library(target, [str(compiler)], tmp_path / "cache").sources

    def wrapper(name, flags):
        (tmp_path / name).write_text(f'#!/bin/sh\nexec "{tools}/lpcfuzz-cc" {flags} "$@"\n')
        (tmp_path / name).chmod(0o755)
        return tmp_path / name

    first = compiled("here", tools / "lpcfuzz-cc")
    assert compiled("over there", wrapper("same", "")) == first
    assert compiled("third", wrapper("other", "-fsanitize-coverage=trace-div")) != first


def test_a_users_library_is_raced_and_its_corpora_are_kept(pytestconfig, tools, tmp_path):
    (tmp_path / "my tree").mkdir()
    shutil.copy(LIBRARY, tmp_path / "my tree/letters.in")
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds/first").write_text("b")
    (tmp_path / "tokens").write_text('"a"\n')
    (tmp_path / "targets.toml").write_text(f"""
        [letters]
        suite = "libraries"
        sources = ["{HARNESS}"]
        flags = ["-DHARMLESS"]
        tree = "my tree"
        prepare = "cp letters.in letters.c"
        library = ["*.c"]
        seeds = "seeds"
        dictionary = "tokens"
        max_len = 3
    """)
    command = [sys.executable, "-m", "bench", "libraries", "--bin", tools, "--out", tmp_path]
    command += ["--targets", tmp_path / "targets.toml", "--trials=1", "--seconds=3"]
    command += ["--contestants=lpcfuzz,libFuzzer", "--parallel=2"]
    result = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "Host edges" in result.stdout

    ours, theirs = json.loads((tmp_path / "libraries.json").read_text())["trials"]
    for trial in ours, theirs:
        corpus = tmp_path / f"libraries/letters/corpora/{trial['contestant']}-1"
        inputs = [file.read_bytes() for file in corpus.iterdir()]
        assert {b"a", b"b"} <= {data[:1] for data in inputs}
        assert max(map(len, inputs)) <= 3
        assert trial["measurement"]["coverage"]["edges"] > 0
