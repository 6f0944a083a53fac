"""lpcfuzz inside another Meson project, and what meson setup refuses."""

import json

import pytest

WRAP = """cp -r "$TARGETS/." .
mkdir subprojects
cat > subprojects/lpcfuzz.wrap <<END
[wrap-git]
url = $URL
revision = HEAD

[provide]
dependency_names = lpcfuzz, lpcfuzz_no_main, lpcfuzz_header
program_names = lpcfuzz, lpcfuzz-cc, lpcfuzz-c++
END
"""
FOLDER = 'cp -r "$TARGETS/." .; git clone -q "$URL" subprojects/lpcfuzz\n'


@pytest.fixture(scope="module")
def parent(place, sources):
    here = place("parent")
    options = "-Db_sanitize=address -Db_lundef=false -Db_lto=true"
    assert "WARNING" not in here(f"{WRAP}CC=clang meson setup build {options}", **sources)
    return here


@pytest.mark.parametrize("target", ["fuzz", "fuzz-wrapped"])
def test_a_harness_is_fuzzed_with_annotations_on(parent, target):
    assert "at the top" in parent(f"ninja -C build {target}", status=1)


def test_nothing_leaks_into_the_parent(parent):
    def introspect(what):
        return json.loads(parent(f"meson introspect build --{what}"))

    assert [test["name"] for test in introspect("tests")] == ["shipped"]
    assert list(introspect("installed").values()) == ["/usr/local/bin/shipped"]

    entries = json.loads((parent.folder / "build/compile_commands.json").read_text())
    commands = {entry["file"]: entry["command"] for entry in entries}
    for flag in ("-D_GNU_SOURCE", "-Wshadow", "-fno-plt", "-O2", "gnu11"):
        assert flag not in commands["../stairs.c"] + commands["../shipped.c"]
    for macro in "LPC_FUZZ", "FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION":
        assert macro in commands["../stairs.c"]
        assert macro not in commands["../shipped.c"]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [("CC=gcc", "needs clang"), ("PKG_CONFIG_LIBDIR=/absent CMAKE=false", "Only lpcfuzz_header")],
)
def test_the_header_alone_needs_nothing_and_builds_nothing(place, sources, settings, reason):
    here = place(reason)
    assert reason in here(f"{FOLDER}{settings} meson setup build", **sources)
    here("ninja -C build; build/shipped")
    assert [path.name for path in here.folder.glob("build/**/*.c.o")] == ["shipped.c.o"]


def test_setup_says_that_clang_is_missing(place, sources):
    script = 'git clone -q "$URL" .; meson setup build -Dclang=absent'
    assert "clang 14 or later; install it" in place("no clang")(script, status=1, **sources)
