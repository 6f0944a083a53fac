"""Runs clang-tidy on files in parallel, each with the flags that it is compiled with."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# For files that Meson does not compile: harnesses that tests and the bench give to lpcfuzz-cc.
HARNESS_FLAGS = ["-I.", "-Iinstrument/include", "-D_GNU_SOURCE", "-DLPC_FUZZ"]
HARNESS_FLAGS += ["-Iinstrument/adapters/common", "-isystem/usr/include/lua5.4"]

# Debian has no package of TinyScheme's headers, so they come from its source.
DEBIAN_SOURCE = Path(__file__).with_name("debian-source.sh")

# Code in a targets/ folder has bugs on purpose.
TARGET_CHECKS = "-clang-analyzer-*,-bugprone-infinite-loop,-cert-*"


def compiled_files(build: Path) -> set[Path]:
    entries = json.loads((build / "compile_commands.json").read_text())
    return {Path(entry["directory"], entry["file"]).resolve() for entry in entries}


def tidy(file: Path, build: Path, compiled: set[Path]) -> bool:
    checks = [f"--checks={TARGET_CHECKS}"] if "targets" in file.parts else []
    flags = [f"-p={build}"] if file.resolve() in compiled else ["--", *HARNESS_FLAGS]
    if file.match("adapters/*/guest.c"):
        flags.append("-DFIXED_GUEST")
    if file.match("targets/tinyscheme/*"):
        tree = build / "lint/tinyscheme"
        subprocess.run([DEBIAN_SOURCE, "tinyscheme", tree], check=True)
        flags.append(f"-isystem{tree}")
    if file.suffix == ".cc" and file.resolve() not in compiled:
        flags.append("-std=c++17")
    command = ["clang-tidy", "--quiet", *checks, str(file), *flags]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Meson build folder")
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()

    compiled = compiled_files(args.build)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(lambda file: tidy(file, args.build, compiled), args.files))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
