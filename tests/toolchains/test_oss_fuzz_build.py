"""A project's build.sh works unchanged, with each setting that docs/libfuzzer.md gives."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent / "oss_fuzz_project"
# What OSS-Fuzz sets for AddressSanitizer, but for -stdlib=libc++.
FLAGS = (
    "-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION "
    "-fsanitize=address -fsanitize-address-use-after-scope -fsanitize=fuzzer-no-link"
)
SETTINGS = {
    "lpcfuzz-cc": ("{prefix}/bin/lpcfuzz-cc", "{prefix}/bin/lpcfuzz-c++", "-fsanitize=fuzzer"),
    "plain clang": ("clang", "clang++", "{prefix}/lib/liblpcfuzz.a"),
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_build_sh(setting, tools, tmp_path):
    values = (value.format(prefix=tools.parent) for value in SETTINGS[setting])
    variables = os.environ | dict(zip(("CC", "CXX", "LIB_FUZZING_ENGINE"), values, strict=True))
    variables |= {"CFLAGS": FLAGS, "CXXFLAGS": FLAGS, "SRC": PROJECT}
    variables |= {"OUT": tmp_path, "WORK": tmp_path}
    variables |= {"ASAN_SYMBOLIZER_PATH": shutil.which("llvm-symbolizer")}
    subprocess.run([PROJECT / "build.sh"], env=variables, check=True)

    def start(line):
        command = ["./packet_fuzzer", "-rss_limit_mb=2560", "-timeout=25", *line.split()]
        return subprocess.run(
            command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=False
        )

    assert "This is lpcfuzz" in start("-help=1").stderr
    assert "Done 4 runs" in start("-seed=1337 -runs=4").stderr  # OSS-Fuzz's check of a build
    crash = r"heap-buffer-overflow.*\n.*\n +#0 0x\w+ in packet_last_byte "
    assert re.search(crash, start("-seed=1 -runs=200000 -exact_artifact_path=bug").stderr)
    assert re.search(crash, start("-runs=100 bug").stderr)
