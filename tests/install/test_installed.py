"""Installations whose source and build folders are gone, used by someone who is not root."""

import itertools
import re
import shutil

import pytest

BUDGET = "--seed 1 --runs 2000000 --stop-on-finding"


def from_archive(place, sources):
    """As a packager does: gcc, a distribution's flags, a staging folder, and then a move."""
    here = place("packager", as_user=False)
    here(
        """umask 077
        git clone -q "$URL" clone
        meson setup clone/build clone
        meson dist -C clone/build --no-tests
        tar -xf clone/build/meson-dist/lpcfuzz-*.tar.xz
        mv lpcfuzz-* source
        export CFLAGS='-g -O2 -flto=auto -fstack-protector-strong -D_FORTIFY_SOURCE=2'
        meson setup build source --prefix /usr --libdir lib/x86_64-linux-gnu --buildtype plain \\
            --strip -Dwerror=true -Dtests=disabled
        DESTDIR=$PWD/stage meson install -C build
        mv stage/usr moved
        rm -r clone source build stage""",
        **sources,
    )
    (here.folder / "linked").symlink_to("moved")
    return here.folder / "linked"


def from_clone(place, sources):
    """As a user does, on a machine where pkg-config knows no cmocka."""
    here = place("user")
    output = here(
        """git clone -q "$URL" source
        mkdir packages
        for name in libbsd libmd libxxhash jansson libseccomp; do
            cp "$(pkg-config --variable=pcfiledir $name)/$name.pc" packages
        done
        export PKG_CONFIG_LIBDIR=$PWD/packages CMAKE=false
        meson setup build source --prefix "$PWD/my tools" --buildtype release
        meson install -C build
        rm -rf source build""",
        **sources,
    )
    assert "cmocka found: NO" in output
    assert not re.search("warning: (?!Found CMake)", output, re.I), output
    return here.folder / "my tools"


@pytest.fixture(scope="module", params=[from_archive, from_clone])
def prefix(request, place, sources):
    return request.param(place, sources)


@pytest.fixture(scope="module")
def numbers():
    return itertools.count()


@pytest.fixture
def user(place, prefix, sources, numbers):
    here = place(f"work {next(numbers)}")
    shutil.copytree(sources["TARGETS"], here.folder, dirs_exist_ok=True)
    variables = {
        "PREFIX": prefix,
        "PATH": f"{prefix}/bin:/usr/bin:/bin",
        "PKG_CONFIG_PATH": next(prefix.glob("lib/**/pkgconfig")),
    }
    return lambda script, status=0: here(script, status, **variables)


def test_the_demo_finds_its_bug(user):
    assert "Found with logical PC" in user("lpcfuzz demo --seed 1 --runs 1000000")


def test_lpcvm_fuzzes_a_guest_and_itself(user):
    guest = '"$PREFIX/share/lpcfuzz/seeds/audited/audited_transfer_unchecked.asm"'
    user(f"lpcvm fuzz {guest} --args 1 --store 1=100 {BUDGET}", status=1)
    user("test -s lpcfuzz-out/*/findings/*/report.txt")
    user("lpcvm fuzz --seed 1 --runs 2000 --out vm; ls vm/corpus/*")


@pytest.mark.parametrize(
    "build",
    [
        "lpcfuzz-cc -O2 stairs.c -o stairs",
        'ln -s "$PREFIX/bin/lpcfuzz-cc" cc; ./cc -O1 -fsanitize=address stairs.c -o stairs',
        'eval "clang -O2 stairs.c $(pkg-config --cflags --libs lpcfuzz) -o stairs"; strip stairs',
        "CC=clang meson setup --wrap-mode=nofallback build; ninja -C build; mv build/stairs .",
    ],
    ids=["lpcfuzz-cc", "symlink", "pkg-config", "meson"],
)
def test_a_new_harness_is_fuzzed(user, build):
    user(build)
    assert "at the top" in user(f"lpcfuzz run ./stairs {BUDGET}", status=1)


def test_the_harnesses_keep_their_symbols(user):
    assert "LLVMFuzzerTestOneInput" in user('nm "$PREFIX/libexec/lpcfuzz/lpcvm-guest"')


def test_man_finds_the_pages_from_the_path(user):
    assert user("man -w lpcfuzz lpcfuzz-cc lpcfuzz-c++ lpcvm lpcfuzz.h").count("/share/man/") == 5


def test_everyone_can_read_everything(user):
    assert user('find "$PREFIX/" ! -perm -o=r -o -type d ! -perm -o=x') == ""
