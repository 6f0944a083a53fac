"""Loading Python code, guarding against it, and the other commands on its campaigns."""

import json
import re
import subprocess

import pytest

BRANCHES = """\
def sort(n: int) -> str:
    if n == 77:
        return "found"
    if n != n:
        return "never"
    return [][0] if n == 78 else "other"

def _unused():
    return 1
"""


def test_resume_jobs_replay_and_line_coverage(python, lpcfuzz, tmp_path):
    first = python(BRANCHES, "--jobs", 2, runs=4000)
    (finding,) = first.findings
    resumed = python(BRANCHES, runs=100)
    assert resumed.stats["executions"] == 4100
    assert resumed.stats["features"]["pc"] == first.stats["features"]["pc"]

    command = re.search("To replay it:\n(.*)", finding["report"])[1]
    assert subprocess.run(command, shell=True, cwd="/", capture_output=True).returncode == 1
    assert "subject.sort(78)" in lpcfuzz("replay", "subject.py", finding["folder"]).stdout
    assert lpcfuzz("replay", "subject.py", "out").returncode == 0

    lpcfuzz("report", tmp_path / "out", "--lcov", cwd="/")
    lines = dict(re.findall(r"DA:(\d+),(\d+)", (tmp_path / "out/coverage.info").read_text()))
    assert {line: count != "0" for line, count in lines.items()} == {
        **dict.fromkeys("2346", True),
        **dict.fromkeys("59", False),
    }
    lpcfuzz("report", "out")
    assert re.search("id=frontier.*subject.py:4", (tmp_path / "out/report.html").read_text(), re.S)


def test_check_replays_a_healthy_module(lpcfuzz, tmp_path):
    (tmp_path / "subject.py").write_text(BRANCHES)
    process = lpcfuzz("check", "subject.py", "--runs", 500, "--seed", 1, "--json")
    report = json.loads(process.stdout)
    assert (process.returncode, report["problems"]) == (0, [])
    assert report["input"] == "data"
    assert report["replay"]["same"] == report["replay"]["entries"] >= 2
    (site,) = report["sites"]
    assert site["macro"] == "LPC_STEP"
    assert site["entries"] >= 2
    assert site["probes"] > 0


@pytest.mark.parametrize(
    ("turns", "kind"),
    [("os.urandom(1)[0] % 8", "varies-by-run"), ("next(CALLS) % 3", "varies-by-history")],
)
def test_check_fails_an_unstable_module(lpcfuzz, tmp_path, turns, kind):
    (tmp_path / "subject.py").write_text(
        "import itertools, os\nCALLS = itertools.count()\n"
        f"def spin(n: int):\n    for _ in range({turns}): n += 1\n    return n or -1\n"
    )
    process = lpcfuzz("check", "subject.py", "--runs", 500, "--seed", 1, "--json")
    assert process.returncode == 1
    report = json.loads(process.stdout)
    assert kind in {problem["kind"] for problem in report["problems"]}
    assert report["replay"]["same"] < report["replay"]["entries"]


def test_a_finding_outlasts_the_adding_of_a_function(python):
    python(BRANCHES, runs=4000)
    resumed = python(BRANCHES + "def added(x: str): pass\n", runs=0)
    assert [each["status"] for each in resumed.findings] == ["reproduces"]


def test_the_same_seed_gives_the_same_corpus(python):
    source = "def f(a: set[str], b: list[int]):\n    return 'x' in a and sorted(b) == [1, 2]\n"
    one, other = ([each.name for each in python(source, out=out).corpus] for out in "ab")
    assert one == other


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import missing_module", "ModuleNotFoundError: No module named 'missing_module'"),
        ("x = 1\n1 / 0", 'subject.py", line 2'),
        ("def f(:", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("def f(x): pass", "cannot fuzz subject.f: x: it has no type hint"),
    ],
)
def test_a_module_that_is_of_no_use_gets_its_reason_and_status_2(python, source, expected):
    campaign = python(source)
    assert campaign.status == 2
    assert expected in campaign.stderr
    assert "runner.py" not in campaign.stderr


def test_what_cannot_be_built_is_listed_once(python, lpcfuzz):
    source = """
        from __future__ import annotations
        from types import FrameType
        from typing import TYPE_CHECKING, Callable
        if TYPE_CHECKING:
            from decimal import Decimal
        def price(amount: Decimal, log: Callable[[str], None] = print): pass
        def apply(step: list[FrameType]): pass
        def unknown(thing: Missing): pass
    """
    stderr = python(source, "--jobs", 2, runs=100).stderr
    assert stderr.count("cannot fuzz") == 2
    assert "subject.apply: step: lpcfuzz cannot build a frame" in stderr
    assert "name 'Missing' is not defined" in stderr
    assert lpcfuzz("python", "subject.py", "--list").stdout.startswith("subject.price\ncannot fuzz")


@pytest.mark.parametrize("file", ["my script.py", "random.py", "a b/types.py"])
def test_files_that_import_cannot_reach_are_fuzzed_too(python, run_tests, file):
    assert len(python("def f(): return None.x", file=file, runs=10).findings) == 1
    if file != "random.py":  # it would hide the library's from pytest itself
        assert run_tests().startswith("1 failed")


def test_packages_modules_and_names(lpcfuzz, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/__init__.py").write_text("from ._core import total")
    (tmp_path / "shop/_core.py").write_text("def total(n: int): return 1 // n")
    (tmp_path / "shop/cart.py").write_text(
        "from . import total\nclass Cart:\n    def add(self, n: int): total(n)\n"
    )
    assert lpcfuzz("python", "shop", "--list").stdout == "shop.total\nshop.cart.Cart.add\n"
    for source in ["shop.cart:Cart.add", "shop/cart.py:Cart"]:
        assert "ZeroDivisionError at _core.py:1" in lpcfuzz("python", source, "--runs", 9).stdout
    assert {each.name for each in (tmp_path / "lpcfuzz-out").iterdir()} == {
        "shop.cart-Cart.add",
        "cart-Cart",
    }
    assert "shop has no absent" in lpcfuzz("python", "shop:absent").stderr


def test_accidents_are_refused_and_are_not_findings(python, tmp_path):
    (tmp_path / "precious").write_text("kept")
    source = f"""
        import os, pathlib, shutil, socket, sqlite3, subprocess, tempfile
        HERE = {str(tmp_path)!r}
        def write(): open(HERE + "/precious", "w")
        def climb(): pathlib.Path("../" * 30 + HERE, "made").touch()
        def through_link(): os.symlink(HERE, "link"); open("link/made", "w")
        def remove(): os.remove(HERE + "/precious")
        def move(): shutil.move(HERE + "/precious", "mine")
        def store(): sqlite3.connect(HERE + "/made")
        def spawn(): subprocess.run(["touch", HERE + "/made"])
        def system(): os.system("touch " + HERE + "/made")
        def network():
            socket.socket()
            assert False
        def scratch():
            assert not os.listdir()
            with open("note", "w") as note, tempfile.TemporaryFile():
                note.write(open(HERE + "/precious").read())
    """
    campaign = python(source, runs=500)
    assert campaign.findings == []
    assert campaign.stderr.count("which was refused") == 3
    assert {each.name for each in tmp_path.iterdir()} == {"precious", "subject.py", "out"}
    assert (tmp_path / "precious").read_text() == "kept"

    python(source, "--unguarded", name=":spawn", runs=1, out="free")
    assert (tmp_path / "made").exists()


def test_stack_depths_add_up_throughout_the_standard_library(python):
    """The tracer reads operands by them. This runs in the adapter's own Python."""
    campaign = python(
        """
        import argparse, asyncio.base_events, dataclasses, dis, inspect, types, typing
        from lpcfuzz import sites
        def _check(code):
            assert sites.stack_depths(code, list(dis.get_instructions(code))), code
            for constant in code.co_consts:
                if isinstance(constant, types.CodeType):
                    _check(constant)
        for module in argparse, asyncio.base_events, dataclasses, typing:
            _check(compile(inspect.getsource(module), "", "exec"))
        def f(): pass
    """,
        runs=1,
    )
    assert campaign.status == 0, campaign.stderr
