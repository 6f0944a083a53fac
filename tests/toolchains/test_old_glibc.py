"""The engine builds with glibc 2.28's headers, and runs with its loader and its libraries."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "targets/door_code.c"
HEADERS = ["bsd", "jansson*.h", "seccomp*.h", "sha1.h", "xxh*.h"]
LIBRARIES = [f"lib{name}.*" for name in ("bsd", "gcc_s", "jansson", "md", "seccomp", "xxhash")]


@pytest.fixture(scope="module")
def sysroot(tools):
    path = tools.parents[1] / "glibc-2.28/x86_64-conda-linux-gnu/sysroot"
    assert path.is_dir(), "./run test-toolchains installs it"
    return path


@pytest.fixture(scope="module")
def old_system(sysroot):
    """The flags for a program that is linked with the old glibc, and loads it."""
    folder = sysroot / "lib64"
    return (
        f"--sysroot={sysroot}",
        f"-Wl,--dynamic-linker={folder}/ld-2.28.so,-rpath={folder},--disable-new-dtags",
        # The compiler's start files and libgcc are not in a sysroot.
        f"-B{compiler_folder()}",
        f"-L{compiler_folder()}",
        "-static-libgcc",
    )


def compiler_folder():
    return Path(subprocess.check_output(["gcc", "-print-libgcc-file-name"], text=True)).parent


def assert_runs_on_the_old_glibc(target, sysroot):
    variables = os.environ | {"LD_TRACE_LOADED_OBJECTS": "1"}
    loaded = subprocess.check_output([target], env=variables, text=True)
    paths = re.findall(r"/\S+", loaded)
    assert paths
    assert all(path.startswith(str(sysroot)) for path in paths), loaded


@pytest.mark.parametrize(
    ("flags", "options"), [((), ()), ((), ("--sandbox",)), (("-DOWN_MAIN",), ())], ids=str
)
def test_a_campaign_finds_a_bug(flags, options, build, fuzz, old_system, sysroot):
    target = build(SOURCE, *old_system, *flags)
    assert_runs_on_the_old_glibc(target, sysroot)
    campaign = fuzz(target, "--runs", 3000, *options)
    assert campaign.status == 1, campaign.stderr
    (finding,) = campaign.findings
    assert finding["input"] == b"42"
    assert "SIGABRT" in finding["summary"]
    assert re.search(r"#\d enter_code .*door_code\.c:11", finding["report"])


def test_pkg_config_names_all_that_a_link_needs(tools, old_system, sysroot, tmp_path):
    def pkg_config(option):
        variables = os.environ | {"PKG_CONFIG_PATH": str(tools.parent / "lib/pkgconfig")}
        return subprocess.check_output(["pkg-config", option, "lpcfuzz"], env=variables).split()

    for arguments in (
        ["-c", "-g", SOURCE, *pkg_config("--cflags")],
        [*old_system, "door_code.o", *pkg_config("--libs"), "-o", "target"],
    ):
        subprocess.run(["clang", *arguments], cwd=tmp_path, check=True)
    assert_runs_on_the_old_glibc(tmp_path / "target", sysroot)
    command = ["./target", "-seed=1", "-runs=100000"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert process.returncode == 77
    assert " in enter_code " in process.stderr


def test_lpcfuzz_itself_builds(pytestconfig, sysroot, tmp_path):
    """The libraries that it uses are this system's, but no other header or library is."""
    system = tmp_path / "system"
    unused = shutil.ignore_patterns("gconv", "locale", "share")
    shutil.copytree(sysroot, system, symlinks=True, ignore=unused)
    libraries = subprocess.check_output(["pkg-config", "--variable=libdir", "jansson"], text=True)
    for folder, patterns, place in (
        ("/usr/include", HEADERS, "usr/include"),
        (libraries.strip(), LIBRARIES, "usr/lib64"),
    ):
        for path in (path for pattern in patterns for path in Path(folder).glob(pattern)):
            (system / place / path.name).symlink_to(path)
    variables = os.environ | {
        "CC": f"clang --sysroot={system} -B{compiler_folder()}",
        # This system's libraries were linked with its glibc.
        "LDFLAGS": f"-L{compiler_folder()} -Wl,--allow-shlib-undefined",
        "CXX": "false",
    }
    options = ["-Dwerror=true", "-Doptimization=0", "-Ddebug=false", "-Dpython=disabled"]
    for command in (
        ["meson", "setup", *options, "-Dtests=disabled", "build", pytestconfig.rootpath],
        ["ninja", "-C", "build"],
    ):
        subprocess.run(command, cwd=tmp_path, env=variables, check=True)
    versions = subprocess.check_output(["readelf", "-V", tmp_path / "build/fuzzer/lpcfuzz"])
    assert max(map(int, re.findall(rb"GLIBC_2\.(\d+)", versions))) <= 28
