"""Fuzzes installed Python packages, and prints what was entered and found in each.

They are those of the system's Python, or of the one that LPCFUZZ_PYTHON names.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

RANKS = {"likely": "Likely bugs", "doubtful": "Doubtful", "set-apart": "Set apart"}
MAX_RSS_MB = 1024


@dataclass
class Finding:
    rank: str
    summary: str
    call: str


@dataclass
class Result:
    package: str
    entered: int
    public: int
    findings: list[Finding]
    error: str = ""


def read_finding(folder: Path) -> Finding:
    record = json.loads((folder / "finding.json").read_text())
    report = (folder / "report.txt").read_text()
    # A crash or a hang has its call only in its test.
    call = re.search(
        r"(?:^The call:|suppress\(Exception, SystemExit\):)\n((?: +.*\n)+)", report, re.M
    )
    return Finding(record["rank"], record["summary"], textwrap.dedent(call[1]) if call else "")


def fuzz(options: argparse.Namespace, package: str) -> Result:
    out = options.out / package
    command = [options.bin / "lpcfuzz", "python", package, f"--out={out}", "--sandbox"]
    command += [f"--time={options.seconds}", f"--seed={options.seed}", f"--max-rss={MAX_RSS_MB}"]
    variables = {"LPCFUZZ_PYTHON": sys.executable} | dict(os.environ)
    # In an empty folder, nothing can be imported in place of the package.
    with tempfile.TemporaryDirectory() as empty:
        process = subprocess.run(
            command, cwd=empty, env=variables, capture_output=True, errors="replace", check=False
        )
    if process.returncode not in (0, 1) or not (out / "functions.json").exists():
        return Result(package, 0, 0, [], process.stderr[-2000:] or "It lists no functions.")
    (out / "summary.txt").write_text(process.stdout)
    functions = json.loads((out / "functions.json").read_text())
    findings = [read_finding(each.parent) for each in out.glob("findings/*/finding.json")]
    findings.sort(key=lambda finding: finding.summary)
    return Result(package, functions["entered"], functions["public"], findings)


def details(result: Result) -> str:
    lines = [f"## {result.package}"]
    if result.error:
        lines += ["It could not be fuzzed:", textwrap.indent(result.error, "    ")]
    for rank, title in RANKS.items():
        findings = [each for each in result.findings if each.rank == rank]
        lines += [f"{title}:"] * bool(findings)
        for each in findings:
            lines += [f"- {each.summary}", textwrap.indent(each.call.rstrip(), "      ")]
    return "\n".join(lines) + "\n"


def row(result: Result) -> str:
    share = f"{result.entered / result.public:.0%}" if result.public else "failed"
    counts = [str(sum(each.rank == rank for each in result.findings)) for rank in RANKS]
    cells = [result.package, f"{result.entered} of {result.public}", share, *counts]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench-packages", description=__doc__)
    parser.add_argument("packages", nargs="+", metavar="PACKAGE", help="as `import` names it")
    parser.add_argument("--bin", type=Path, required=True, help="the folder of lpcfuzz")
    parser.add_argument("--out", type=Path, required=True, help="each run makes a folder in this")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2, help="how many are fuzzed at a time")
    options = parser.parse_args()
    for package in options.packages:
        if not all(part.isidentifier() for part in package.split(".")):
            parser.error(f"'{package}' is not a name that `import` takes, such as packaging")
    options.out.mkdir(parents=True, exist_ok=True)
    options.bin = options.bin.resolve()
    options.out = Path(tempfile.mkdtemp(prefix="packages-", dir=options.out)).resolve()
    results = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for result in pool.map(lambda name: fuzz(options, name), dict.fromkeys(options.packages)):
            print(details(result), flush=True)
            results.append(result)
    columns = ["Package", "Entered", "Share", *RANKS.values()]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    print(*map(row, results), f"\nThe campaigns are in {options.out}", sep="\n")
    sys.exit(any(result.error for result in results))


if __name__ == "__main__":
    main()
