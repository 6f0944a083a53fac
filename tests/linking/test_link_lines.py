"""The ways in which a script that was written for libFuzzer links a target."""

import re

import pytest

SANITIZERS = {"plain": "", "asan": ",address", "ubsan": ",undefined", "msan": ",memory"}
LINKERS = ["bfd", "gold", "lld"]


def for_each(name, cases):
    return pytest.mark.parametrize(name, cases.values(), ids=list(cases))


@for_each("sanitizer", SANITIZERS)
def test_lpcfuzz_cc_in_separate_steps(script, assert_passes_the_gates, sanitizer):
    script(f"""lpcfuzz-cc -Werror -O1 -fsanitize=fuzzer-no-link{sanitizer} -c gates.c
               lpcfuzz-cc -Werror -O1 -fsanitize=fuzzer{sanitizer} -c harness.c
               ar rc all.a harness.o gates.o
               lpcfuzz-cc -Werror -fsanitize={(sanitizer + ",fuzzer")[1:]} all.a -o target""")
    assert "fuzzer::Fuzzer" not in script("nm --demangle target")
    assert_passes_the_gates()


def test_lpcfuzz_cc_links_the_libraries_that_come_with_libfuzzer(script, assert_passes_the_gates):
    script("""echo 'double cos(double); double f(double x) { return cos(x); }' >cosine.c
              lpcfuzz-c++ -O1 -fsanitize=fuzzer -c cxx_harness.cc
              lpcfuzz-cc -O1 -fsanitize=fuzzer cxx_harness.o gates.c cosine.c -o target""")
    assert_passes_the_gates()


@for_each("sanitizer", SANITIZERS)
@pytest.mark.parametrize("harness", ["harness.c", "own_main.c"])
def test_by_path_with_each_sanitizer(script, assert_passes_the_gates, sanitizer, harness):
    script(f"""$CC $FLAGS{sanitizer} -c gates.c
               $CC $FLAGS{sanitizer} -c {harness} -o h.o
               $CXX $FLAGS{sanitizer} h.o $ENGINE gates.o -o target""")
    assert_passes_the_gates()

    # OSS-Fuzz tells a target's sanitizer by such calls, and rejects a mixture.
    called = set(re.findall(r"callq?\s+\w+\s+<__(asan|msan)", script("objdump -d target")))
    assert called == {",address": {"asan"}, ",memory": {"msan"}}.get(sanitizer, set())


@for_each("sanitizer", SANITIZERS)
def test_cxx_constructors_that_follow_the_library(script, assert_passes_the_gates, sanitizer):
    script(f"""$CC $FLAGS{sanitizer} -c gates.c
               $CXX $FLAGS{sanitizer} $ENGINE cxx_harness.cc gates.o -o target""")
    assert_passes_the_gates()


@pytest.mark.parametrize("linker", LINKERS)
@for_each(
    "line",
    {
        "last": "harness.o gates.o $ENGINE",
        "first": "$FLAGS -no-pie $ENGINE harness.o gates.o",
        "archive": "$FLAGS -Wl,--gc-sections $ENGINE all.a",
        "between": "-no-pie -Wl,--gc-sections harness.o $ENGINE gates.o",
        "pkg-config": "$FLAGS all.a $(pkg-config --libs lpcfuzz)",
        "no-main": "$FLAGS -Wl,--gc-sections own_main.o $NO_MAIN gates.o",
        "no-main-pkg-config": "$(pkg-config --libs lpcfuzz_no_main) own_main.o gates.o",
        "whole": "-Wl,--whole-archive $NO_MAIN -Wl,--no-whole-archive own_main.o gates.o",
    },
)
def test_any_order_with_any_linker(script, assert_passes_the_gates, linker, line):
    script(f"""$CC $FLAGS -ffunction-sections -fdata-sections -c harness.c own_main.c gates.c
               ar rc all.a harness.o gates.o
               $CC -fuse-ld={linker} {line} -o target""")
    assert_passes_the_gates()


@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.parametrize("link", ["lpcfuzz-cc", "$CC $(pkg-config --cflags --libs lpcfuzz)"])
def test_a_library_that_is_loaded_later(script, assert_passes_the_gates, linker, link):
    script(f"""$CC $FLAGS -shared -fPIC gates.c -o gates.so
               {link} -fuse-ld={linker} loader.c -o target""")
    assert_passes_the_gates()


@pytest.mark.parametrize("linker", LINKERS)
def test_link_time_optimization_of_a_part(script, assert_passes_the_gates, linker):
    script(f"""lpcfuzz-cc -O1 -c harness.c && lpcfuzz-cc -O1 -flto -c gates.c
               lpcfuzz-cc -flto -fuse-ld={linker} harness.o gates.o -o target""")
    assert_passes_the_gates()


def test_pkg_config_follows_a_moved_installation(script, tools, assert_passes_the_gates):
    flags = script(f"""mkdir moved && cp -r '{tools}/../lib' '{tools}/../include' moved
                       PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig
                       pkg-config --cflags --libs lpcfuzz""").strip()
    assert str(tools.parent) not in flags
    script(f"$CC -g -include lpcfuzz.h harness.c gates.c {flags} -o target")
    assert_passes_the_gates()


def test_pkg_config_marks_only_a_fuzzing_build_as_unsafe(script):
    for package, is_marked in ("lpcfuzz", 1), ("lpcfuzz_no_main", 1), ("lpcfuzz_header", 0):
        macros = script(f"$CC $(pkg-config --cflags {package}) -E -dM -xc /dev/null")
        assert macros.count("#define FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION") == is_marked


def test_a_program_that_would_be_fuzzed_blindly_is_refused(script, fuzz):
    script("""echo 'int main(void) { return 0; }' >program.c
              $CC $FLAGS -c program.c
              $CC program.o $ENGINE -o target""")
    campaign = fuzz("./target", "--runs", 10)
    assert campaign.status == 2
    assert "must be linked by lpcfuzz-cc" in campaign.stderr
