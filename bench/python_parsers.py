"""Measures lpcfuzz python against Atheris: lines reached in three parsers, in equal time.

Both get the same harness, no seeds, and one copy of this Python's tomllib, shlex and email.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
PARSERS = {"tomllib": "toml_harness", "shlex": "shlex_harness", "email": "email_harness"}

# Its hook for regular expressions is off unless asked for.
ATHERIS_MAIN = """
import atheris, sys
for name in [name for name in sys.modules if name.partition(".")[0] == {parser!r}]:
    del sys.modules[name]
atheris.enabled_hooks.add("RegEx")
with atheris.instrument_imports(include=[{parser!r}, {harness!r}]):
    import {harness}
    {imports}
atheris.Setup(sys.argv, {harness}.fuzz)
atheris.Fuzz()
"""


def copy_sources(into: Path) -> None:
    library = Path(sysconfig.get_path("stdlib"))
    for package in ("tomllib", "email"):
        shutil.copytree(library / package, into / package)
    for file in [library / "shlex.py", *HERE.glob("python_harnesses/*.py")]:
        shutil.copy(file, into)


def run_lpcfuzz(options: argparse.Namespace, sources: Path, parser: str, seed: int) -> int:
    command = [options.bin / "lpcfuzz", "python", sources / f"{PARSERS[parser]}.py", "--out=out"]
    command += [f"--time={options.seconds}", f"--seed={seed}", "--quiet"]
    variables = os.environ | {"PYTHONPATH": str(sources)}
    subprocess.run(command, env=variables, capture_output=True, check=False)
    return int(json.loads(Path("out/stats.json").read_text())["executions"])


def run_atheris(options: argparse.Namespace, sources: Path, parser: str, seed: int) -> int:
    Path("out/corpus").mkdir(parents=True)
    late = "import email.parser, email.message" if parser == "email" else ""
    main = ATHERIS_MAIN.format(parser=parser, harness=PARSERS[parser], imports=late)
    command = [options.atheris, "-c", main, "out/corpus", f"-max_total_time={options.seconds}"]
    command += [f"-seed={seed}", "-print_final_stats=1"]
    variables = os.environ | {"PYTHONPATH": str(sources)}
    log = subprocess.run(command, env=variables, capture_output=True, errors="replace").stderr
    runs = re.search(r"number_of_executed_units: *(\d+)", log)
    if not runs:
        sys.exit(f"Atheris did not finish on {parser}:\n{log[-2000:]}")
    return int(runs[1])


def count_lines(sources: Path, parser: str) -> int:
    script = [str(HERE / "python_lines.py"), str(sources), PARSERS[parser], "out/corpus"]
    return int(subprocess.check_output([sys.executable, "-P", *script]))


def measure(options: argparse.Namespace, sources: Path, parser: str) -> str:
    fuzzers = (run_lpcfuzz, run_atheris)
    lines: list[list[int]] = [[] for _ in fuzzers]
    runs: list[list[int]] = [[] for _ in fuzzers]
    for seed in range(1, options.trials + 1):
        for side, fuzzer in enumerate(fuzzers):
            runs[side].append(fuzzer(options, sources, parser, seed))
            lines[side].append(count_lines(sources, parser))
            shutil.rmtree("out")
    ours, theirs = (statistics.median(each) for each in lines)
    cells = [f"{statistics.median(each):.0f} ({min(each)}-{max(each)})" for each in lines]
    speed = statistics.median(runs[0]) / statistics.median(runs[1])
    return f"| {parser} | {' | '.join(cells)} | {ours / theirs:.2f}x | {speed:.1f}x |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench-python", description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the folder of lpcfuzz")
    parser.add_argument("--atheris", type=Path, required=True, help="a Python that has Atheris")
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--parser", action="append", choices=PARSERS)
    options = parser.parse_args()
    print("| Parser | lpcfuzz | Atheris | Lines | Executions |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        copy_sources(sources := Path(folder, "sources"))
        for name in options.parser or PARSERS:
            print(measure(options, sources, name), flush=True)


if __name__ == "__main__":
    main()
