import json
import subprocess
import sys

import pytest


def meson_log(tap, result="OK"):
    return "testlog.json", json.dumps({"stdout": tap, "result": result})


def junit(*cases):
    body = "".join(f"<testcase>{case}</testcase>" for case in cases)
    return "pytest.xml", f"<testsuite>{body}</testsuite>"


CASES = {
    "two groups": (meson_log("1..2\nok 1 - a\nok 2 - b\n1..1\nok 1 - c\n"), 3, 0),
    "failure": (meson_log("1..2\nok 1 - a\nnot ok 2 - b\n", "FAIL"), 1, 1),
    "skip": (meson_log("1..2\nok 1 - a\nnot ok 2 # SKIP b\n"), 1, 0),
    "early exit": (meson_log("1..3\nok 1 - a\n"), 1, 2),
    "leak at exit": (meson_log("1..1\nok 1 - a\n", "FAIL"), 1, 1),
    "silent program": (meson_log(""), 0, 1),
    "pytest": (junit("", "<failure/>", "<error/>", "<skipped/>"), 1, 2),
    "nothing collected": (junit(), 0, 1),
    "truncated file": (("pytest.xml", "<testsuite><test"), 0, 1),
    "missing file": (("testlog.json", None), 0, 1),
}


@pytest.mark.parametrize(("file", "passed", "failed"), CASES.values(), ids=CASES)
def test_last_line_and_status(pytestconfig, tmp_path, file, passed, failed):
    name, text = file
    if text is not None:
        (tmp_path / name).write_text(text)
    command = [sys.executable, pytestconfig.rootpath / "scripts/count_tests.py", tmp_path / name]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout.splitlines()[-1] == f"{passed} passed, {failed} failed"
    assert result.returncode == (1 if failed else 0)
