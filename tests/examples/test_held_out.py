"""The bench's harnesses for jq, TinyScheme and libmawk: they are shut in, bounded and repeatable.

No tuning may see these interpreters, so no fuzzer runs here: a plain program runs named files.
"""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# It prints one line for each file: how the run ended, and how many edges it took.
MAIN = r"""
#include <stdint.h>
#include <stdio.h>
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const char *data, size_t size);
static const char *ending;
static long edges;
void lpc_reject(void) { ending = "rejected"; }
void lpc_error(void) { ending = "error"; }
int lpc_fault(const char *name) { return 0; }
void __sanitizer_cov_trace_pc(void) { edges++; }
int main(int argc, char **argv) {
    LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        static char text[4096];
        FILE *file = fopen(argv[i], "r");
        size_t size = fread(text, 1, sizeof text, file);
        fclose(file);
        ending = "finished", edges = 0;
        LLVMFuzzerTestOneInput(text, size);
        printf("%s %ld\n", ending, edges);
    }
}
"""

# A program that tries to get out would end otherwise if it saw "secret.jq" or the environment.
ENDINGS = {
    "jq": {
        ".[": "rejected",
        'error("oops")': "error",
        "def f: f; try f": "error",
        '"" * 2000000000': "error",
        "try (null | .[100000000] = 1)": "error",
        "reduce range(60) as $i (0; [., .])": "error",
        "[range(900) | -.] | sort": "error",
        'include "secret"; .': "rejected",
        '"secret" | modulemeta': "error",
        "[inputs], input_filename, get_search_list": "finished",
        'if env == {} and $ENV == {} then debug | stderr else error("seen") end': "finished",
    },
    "tinyscheme": {
        ")": "error",
        "(car 1)": "error",
        "(define (f) (f)) (catch 1 (f))": "error",
        "(define (f) (gc) (f)) (f)": "error",
        "(define (f) (cons 1 (f))) (f)": "error",
        "(make-string 100000000)": "error",
        "(define l (list '(1))) (set-cdr! l l) (assq 2 l)": "error",
        '(load "secret.jq")': "error",
        '(open-input-file "secret.jq")': "error",
        '(open-output-file "made")': "error",
    },
    "libmawk": {
        "BEGIN {": "rejected",
        "{ print $-1 }": "error",
        "BEGIN { while (1) {} }": "error",
        "function f() { f() } BEGIN { f() }": "error",
        'BEGIN { s = "a"; while (1) s = s s }': "error",
        'BEGIN { s = sprintf("%.999999999f", 1) }': "error",
        'BEGIN { s = sprintf("%60s", ""); print s ~ /( +)+b/ }': "error",
        'include "secret.jq"': "finished",  # two values, and no longer a directive
        'BEGIN { exit (getline < "secret.jq") > 0 }': "finished",
        'BEGIN { print > "made"; print | "touch made"; for (name in ENVIRON) exit 1 }': "finished",
        'BEGIN { system("touch made") }': "error",
    },
}


def build(name: str, folder: Path) -> Path:
    adapter, tree, out = ROOT / "bench/targets" / name, folder / "tree", folder / "annotated"
    out.mkdir()
    subprocess.run([ROOT / "scripts/debian-source.sh", name, tree], check=True)
    subprocess.run([adapter / "annotate.sh", tree, out], check=True)
    (out / "main.c").write_text(MAIN)
    (folder / "uncounted").write_text("src:*/main.c\nsrc:*/lpcfuzz/*\n")
    flags = re.findall(r"(?<= )-\S+", (adapter / "adapter.mk").read_text())
    flags += ["-DLPC_FUZZ", f"-I{out}", f"-I{ROOT}/instrument/include", "-w", "-lm"]
    flags += ["-fsanitize=address", "-fsanitize-coverage=trace-pc"]
    flags += [f"-fsanitize-coverage-ignorelist={folder}/uncounted"]
    sources = [*out.glob("*.c"), adapter / "program.c"]
    subprocess.run(["clang", *sources, *flags, "-o", out / name], check=True)
    return out / name


@pytest.fixture(scope="module", params=ENDINGS)
def interpreter(request, tmp_path_factory):
    return build(request.param, tmp_path_factory.mktemp(request.param))


def run(interpreter: Path, files: list[Path], folder: Path) -> list[list[str]]:
    done = subprocess.run(
        [interpreter, *files], cwd=folder, capture_output=True, text=True, timeout=60, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return [line.split() for line in done.stdout.splitlines()]


def test_every_seed_finishes_and_repeats(interpreter, tmp_path):
    seeds = sorted((ROOT / "seeds" / interpreter.name / "inputs").iterdir())
    runs = run(interpreter, seeds * 3, tmp_path)
    assert len(seeds) > 20
    assert [ending for ending, _ in runs] == ["finished"] * len(seeds) * 3
    assert runs == runs[: len(seeds)] * 3


def test_the_other_fuzzers_first_inputs_do_not_crash(interpreter, tmp_path):
    files = [tmp_path / name for name in ("empty", "newline", "warm-up")]
    for file, text in zip(files, ["", "\n", "##SI"], strict=True):
        file.write_text(text)
    assert len(run(interpreter, files, tmp_path)) == len(files)


def test_programs_end_as_they_should_and_stay_inside(interpreter, tmp_path):
    endings = ENDINGS[interpreter.name]
    (tmp_path / "secret.jq").write_text("def f: 1;\n")
    files = [tmp_path / f"program-{i}" for i in range(len(endings))]
    for file, program in zip(files, endings, strict=True):
        file.write_text(program)
    runs = run(interpreter, files * 2, tmp_path)
    assert dict(zip(endings, (ending for ending, _ in runs), strict=False)) == endings
    assert runs == runs[: len(files)] * 2
    assert not (tmp_path / "made").exists()
