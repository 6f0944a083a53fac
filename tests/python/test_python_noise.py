"""How `lpcfuzz python` groups and ranks findings, and what it says that it never entered."""

import json
import re
import subprocess
import sys

import pytest


def ranks(campaign):
    """By the name of the function that each finding's call is of."""
    return {
        re.search(r"The call:\n.*?(\w+)\([^(]*?(float.*)?\)\n", each["report"])[1]: each["rank"]
        for each in campaign.findings
    }


def test_a_none_is_one_finding_for_each_origin(python):
    source = """
        import re
        def _row(n): return [n] if n > 0 else None
        def _other_row(n): return [n] if n > 0 else None
        def _forward(n): return _row(n)
        def _width(row): return len(row)
        def direct(n: int): return _row(n).copy()
        def stored(n: int):
            row = _row(n)
            return row[0]
        def looped(n: int):
            for _ in _row(n): pass
        def listed(n: int): return [each for each in _row(n)]
        def unpacked(n: int): first, = _row(n)
        def forwarded(n: int): return _forward(n) + [0]
        def passed(n: int): return _width(_row(n))
        def other(n: int): return _other_row(n).copy()
        def digits(): return re.match("[0-9]", "").group()
        def letters(): return re.match("[a-z]", "").group()
        class Link:
            def __init__(self): self.peer = None
            def send(self): self.peer.send()
            def close(self): self.peer.close()
    """
    campaign = python(source, runs=50)
    causes = [re.findall("lpcfuzz cause: the None (.*)", it["report"]) for it in campaign.findings]
    assert sorted(causes) == [
        [],
        [],
        ["in subject.Link.peer"],
        ["that subject._other_row returns"],
        ["that subject._row returns"],
    ]
    moved = python("\n" + source, runs=50)
    assert {it["id"] for it in moved.findings} == {it["id"] for it in campaign.findings}


def test_a_documented_exception_is_no_finding(python):
    source = '''
        def google():
            """Raises:
                TypeError: never mind.
                LookupError: if it is missing.
            """
            {}[0]
        def numpy():
            """Looks.

            Raises
            ------
            KeyError
                If it is missing.
            """
            {}[0]
        def sphinx():
            """:raises KeyError: if it is missing."""
            {}[0]
        def prose():
            """Looks. A `KeyError` is raised if it is missing."""
            {}[0]
        def doctest():
            """
            >>> look()
            Traceback (most recent call last):
                ...
            KeyError: 0
            """
            {}[0]
        def caller(): prose()
        class Table:
            """Raises KeyError if it is missing."""
            def __init__(self): {}[0]
        def denied():
            """It never raises KeyError."""
            {}[0]
        def mentioned():
            """Logs a KeyError. Raises OSError, or any Exception."""
            {}[0]
        def stray():
            """Raises TypeError for a bad argument."""
            len(None)
    '''
    assert set(ranks(python(source, runs=0))) == {"denied", "mentioned", "stray"}


def test_likely_bugs_come_first_and_extreme_values_are_set_apart(python, lpcfuzz):
    campaign = python(
        """
        import math
        def angle(x: float): return 1 // (x + 360 != x)
        def growth(years: int): return math.exp(years)
        def count(text: str): return int(text)
        def colour(name: str): return {"RED": 1}[name.upper()]
        def pair(text: str): key, value = text.split("=")
        def initial(name: str): return name[0]
        def byte(n: int): return (n % 300).to_bytes(1, "big")
        def named(n: int): return 1 // (n - 5_000_000_000)
    """,
        runs=4000,
    )
    assert ranks(campaign) == {
        **dict.fromkeys(["angle", "growth"], "set-apart"),
        **dict.fromkeys(["count", "colour", "pair"], "doubtful"),
        **dict.fromkeys(["initial", "byte", "named"], "likely"),
    }
    order = r"(?s)Findings: 6\n.*IndexError.*doubtful.*: 3\n.*KeyError.*Set apart.*: 2\n.*Zero"
    assert re.search(order, campaign.stdout)
    assert re.search(order, lpcfuzz("status", "out").stdout)


def test_an_ordinary_value_raises_the_rank_and_keeps_the_id(python, tmp_path):
    source = "def rate(x: float): return 1 // int(x != 0.5 and x == x)\n"
    example = "import lpcfuzz, subject\n"
    (tmp_path / "odd.py").write_text(example + "lpcfuzz.example(subject.rate, float('nan'))")
    (tmp_path / "plain.py").write_text(example + "lpcfuzz.example(subject.rate, 0.5)")
    first = python(source, "--examples", "odd.py", runs=0)
    [apart] = first.findings
    assert (first.status, apart["rank"], first.stats["findings"]) == (0, "set-apart", 0)

    second = python(source, "--examples", "odd.py", "--examples", "plain.py", runs=0)
    [likely] = second.findings
    assert (second.status, likely["rank"], likely["id"]) == (1, "likely", apart["id"])
    assert "subject.rate(0.5)" in likely["report"]


def test_a_stall_in_c_with_a_huge_number_is_doubtful(python, tmp_path):
    (tmp_path / "long.py").write_text("import lpcfuzz, subject\nlpcfuzz.example(subject.nap, 4242)")
    source = "import time\ndef nap(n: int): time.sleep(n * (n * 7 % 10007 == 9680))"
    [finding] = python(source, "--examples", "long.py", "--timeout", 0.1, runs=0).findings
    assert (finding["kind"], finding["rank"]) == ("timeout", "doubtful")


UNENTERED = """
    import os
    class Vault:
        def __init__(self, code: int):
            if code == 5: raise KeyError("rare")
            raise PermissionError("locked")
        def open(self): pass
        def shut(self): pass
        def lock(self): pass
        def peek(self): pass
    def untyped(thing): pass
    def _never(function):
        def wrapper(): pass
        wrapper.__wrapped__ = function
        return wrapper
    @_never
    def hidden(): pass
    def dies(): os.abort()
    def fine(n: int): pass
"""


@pytest.mark.parametrize("options", [["--jobs", 2], ["--sandbox"]])
def test_what_was_never_entered_is_listed_with_the_reason(python, options):
    campaign = python(UNENTERED, *options, runs=300)
    stored = json.loads((campaign.folder / "functions.json").read_text())
    assert (stored["entered"], stored["public"]) == (3, 9)
    assert {each["name"]: each["status"] for each in stored["never_entered"]} == {
        **{f"subject.Vault.{name}": "no-instance" for name in ("open", "shut", "lock", "peek")},
        "subject.untyped": "unbuildable",
        "subject.hidden": "not-reached",
    }
    assert "Entered: 3 of 9 public functions and methods\n" in campaign.stdout
    assert re.search(
        r"no instance of Vault .* PermissionError at subject.py:6: locked\n.* and 1 more\n",
        campaign.stdout,
    )
    assert "a parameter cannot be built: it has no type hint\n" in campaign.stdout


def test_a_campaign_that_ends_early_had_no_time(python):
    source = "import time\n" + "".join(f"def f{n}(): time.sleep(0.2)\n" for n in range(30))
    campaign = python(source, "--time", 0.5)
    assert "  there was no time to call it\n" in campaign.stdout
    assert campaign.stdout.count("subject.f") == 3


def test_the_bench_prints_shares_and_ranked_calls(tools, tmp_path, pytestconfig, monkeypatch):
    (tmp_path / "tiny.py").write_text("def head(text: str): text[0]\ndef untyped(thing): pass\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("LPCFUZZ_PYTHON", "")
    command = [sys.executable, pytestconfig.rootpath / "bench/python_packages.py", "tiny"]
    command += ["--bin", tools, "--out", tmp_path / "out", "--seconds", "0.5"]
    output = subprocess.check_output(command, text=True)
    assert "Likely bugs:\n- IndexError at tiny.py:1" in output
    assert "tiny.head('')" in output
    assert "| tiny | 1 of 2 | 50% | 1 | 0 | 0 |" in output
