"""lpcfuzz-cc's code calls the comparison callbacks only when they log, and links anywhere."""

import re
import subprocess

import pytest

COUNTED = "counted_callbacks.c -Wl,--wrap=__sanitizer_cov_trace_const_cmp8 -o target"


@pytest.mark.parametrize("flags", ["-O0", "-O2 -fsanitize=address", "-O1 -g0 -fPIC -save-temps"])
def test_only_a_logged_run_calls_the_callbacks(script, fuzz, flags):
    script(f"lpcfuzz-cc {flags} {COUNTED}")
    options = ("--runs", 100, "--stop-on-finding")
    assert fuzz("./target", *options, "--feedback", "none", out="plain").status == 0
    assert fuzz("./target", *options, out="logged").status == 1


@pytest.mark.parametrize("flags", ["-O0", "-O2 -fsanitize=address"])
def test_a_loop_is_traced_unless_it_counts_and_each_turn_is_one_unit_of_work(script, flags):
    code = script(f"lpcfuzz-cc {flags} -S -emit-llvm loop_shapes.c -o -")
    functions = dict(re.findall(r"^define [^@]*@(\w+)\((.*?)^}", code, re.MULTILINE | re.DOTALL))
    traced = {name for name, body in functions.items() if "@__sanitizer_cov_trace_" in body}
    assert traced == {"until_result", "while_element", "until_token", "until_sum", "while_index"}
    assert len(functions) == 12
    for name, body in functions.items():
        assert len(re.findall(r"store i64 .*@lpcfuzz_local_gates", body)) == 1, name


def test_a_clang_that_no_plugin_was_built_for_calls_them_always(script, fuzz):
    script(f"""printf '#!/bin/sh\\nexec %s "$@"\\n' "$CC" >other-clang && chmod +x other-clang
               LPCFUZZ_CC=./other-clang lpcfuzz-cc -O1 {COUNTED}""")
    assert fuzz("./target", "--runs", 100, "--stop-on-finding", "--feedback", "none").status == 1


@pytest.mark.parametrize("binding", ["-fPIC", "-fPIC -Wl,-Bsymbolic", "-fPIE"])
def test_a_shared_library_is_traced(script, assert_passes_the_gates, binding):
    script(f"""lpcfuzz-cc -O1 -shared {binding} gates.c -o gates.so
               lpcfuzz-cc -O1 harness.c "$PWD/gates.so" -o target""")
    assert_passes_the_gates()


def test_libfuzzer_sees_the_comparisons_of_our_objects(script, tmp_path):
    script(f"""lpcfuzz-cc -O1 -c counted_callbacks.c
               $CC -fsanitize=fuzzer {COUNTED.replace(".c", ".o")}""")
    command = ["./target", "-runs=10", "-rss_limit_mb=1024"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).stderr
    assert b"deadly signal" in log
