"""Adds up the cases in Meson's and pytest's results, and prints `N passed, N failed`.

Silence is failure: a missing file, a program that ran no case, and a case that was planned but
never reported all count as failed.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree


def cmocka_outcomes(tap: str, exited_cleanly: bool) -> list[str]:
    planned = sum(int(count) for count in re.findall(r"^1\.\.(\d+)$", tap, re.MULTILINE))
    outcomes = [
        "skipped" if "# SKIP" in rest else "passed" if verdict == "ok" else "failed"
        for verdict, rest in re.findall(r"^(ok|not ok) \d+(.*)$", tap, re.MULTILINE)
    ]
    outcomes += ["failed"] * (planned - len(outcomes))
    # A leak is reported at exit, after every case has passed.
    if not outcomes or (not exited_cleanly and "failed" not in outcomes):
        outcomes.append("failed")
    return outcomes


def meson_outcomes(log: Path) -> Iterator[str]:
    for line in log.read_text().splitlines():
        program = json.loads(line)
        yield from cmocka_outcomes(program.get("stdout", ""), program["result"] == "OK")


def pytest_outcomes(junit: Path) -> Iterator[str]:
    for case in ElementTree.parse(junit).iter("testcase"):
        tags = {child.tag for child in case}
        if tags & {"failure", "error"}:
            yield "failed"
        else:
            yield "skipped" if "skipped" in tags else "passed"


def outcomes_in(path: Path) -> list[str]:
    read = pytest_outcomes if path.suffix == ".xml" else meson_outcomes
    try:
        if outcomes := list(read(path)):
            return outcomes
        print(f"{path}: no test ran")
    except (OSError, ValueError, ElementTree.ParseError) as error:
        print(f"{path}: no results: {error}")
    return ["failed"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="testlog.json or JUnit .xml files")
    paths = parser.parse_args().results

    count = Counter(outcome for path in paths for outcome in outcomes_in(path))
    if count["skipped"]:
        print(f"{count['skipped']} skipped")
    print(f"{count['passed']} passed, {count['failed']} failed")
    return 1 if count["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
