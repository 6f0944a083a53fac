"""What `lpcfuzz python` finds, and what it does not call a finding."""

import re

import pytest

FIXES = {
    "match.group(1)": 'match.group(1) if match else ""',
    "max(order.quantities)": "max(order.quantities, default=0)",
    "<= len(": "< len(",
    'print("no discount")': 'raise ValueError("no discount") from None',
    "formal_name": "full_name",
}


def calls(campaign):
    return {re.search("The call:\n +(.*)", each["report"])[1] for each in campaign.findings}


def kinds(campaign):
    return sorted(each["summary"].split()[0] for each in campaign.findings)


def test_five_bugs_are_found_minimized_and_gone_when_fixed(python, run_tests, pytestconfig):
    source = (pytestconfig.rootpath / "seeds/python/orders.py").read_text()
    campaign = python(source, runs=80_000)
    assert campaign.status == 1
    assert calls(campaign) == {
        "subject.order_number('')",
        "subject.largest_quantity(subject.Order('', []))",
        "subject.shelf_for('warehouse', 48879, 3)",
        "subject.parse_discount('')",
        "subject.greeting(subject.Order('Dr ', [], express=True))",
    }
    assert run_tests().startswith("5 failed")

    for bug, fix in FIXES.items():
        source = source.replace(bug, fix)
    fixed = python(source, runs=100_000, out="fixed")
    assert (fixed.status, fixed.findings) == (0, [])
    assert run_tests().startswith("5 passed")


RAISES = """
    import json
    class Refusal(Exception): ...
    def refuses(n: int):
        if n == 1: raise Refusal(n)
        if n == 2: raise SystemExit
        assert n != 3
        if n == 4: json.loads("")
        if n == 5: {}[n]
"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "AssertionError JSONDecodeError KeyError"),
        (["--allow", "LookupError", "--allow", "json.JSONDecodeError"], "AssertionError"),
        (["--trace", "json"], "AssertionError KeyError"),
        (["--report-raises"], "AssertionError JSONDecodeError KeyError Refusal SystemExit"),
    ],
)
def test_deliberate_exceptions_are_not_findings(python, options, expected):
    assert kinds(python(RAISES, *options, runs=5000)) == expected.split()


def test_there_is_one_finding_for_each_type_and_line(python):
    campaign = python(
        """
        def _last(items): return [10 // items[-1]]
        def one(items: list[int]): _last(items)
        def other(items: tuple[int, ...]): _last(items)
        def ping(): _pong()
        def _pong(): ping()
    """,
        runs=3000,
    )
    assert kinds(campaign) == ["IndexError", "RecursionError", "ZeroDivisionError"]


@pytest.mark.parametrize(
    ("parameter", "condition", "call"),
    [
        ("x: int", "x * 3 + 7 == 3000010", "1000001"),
        ("x: int", "x < -70000", "-70001"),
        ("x: float", "x == 2.718", "2.718"),
        ("x: bytes", "x[2:6] == b'PK\\x03\\x04'", None),
        ("x: str", "x.endswith('.tar.gz') and '@' in x", "'@.tar.gz'"),
        ("x: str", r"re.fullmatch(r'v\d{2}-(alpha|beta)', x)", None),
        ("x: str | None", "x in {'north', 'south'} and x > 'o'", "'south'"),
        ("x: dict[str, int]", "x.get('port') == 8080", "{'port': 8080}"),
        ("x: list[tuple[str, int]]", "x[1:] == [('k', 9)]", "[('', 0), ('k', 9)]"),
        ("x: datetime.date", "x == datetime.date(1969, 7, 20)", "datetime.date(1969, 7, 20)"),
        ("x: str, y: str", "x == 'left' and y == 'right'", "'left', 'right'"),
    ],
)
def test_comparisons_and_constants_guide_the_search(python, parameter, condition, call):
    source = f"import datetime, re\ndef f({parameter}):\n    if {condition}:\n        assert 0\n"
    found = calls(python(source, "--stop-on-finding", runs=300_000))
    assert found == {f"subject.f({call})"} if call else len(found) == 1


def test_methods_properties_generators_and_coroutines_are_run(python, run_tests):
    campaign = python(
        """
        class Stack:
            def __init__(self, items: list[int]): self.items = items
            def pop(self): return self.items.pop()
            @property
            def mean(self): return sum(self.items) / len(self.items)
            @classmethod
            def parse(cls, text: str): return cls([int(text)])
        def halves(n: int): yield None + n
        async def fetch(key: str): return {}[key]
    """,
        runs=2000,
    )
    assert kinds(campaign) == [
        "IndexError",
        "KeyError",
        "TypeError",
        "ValueError",
        "ZeroDivisionError",
    ]
    assert run_tests().startswith("5 failed")


def test_a_crash_in_c_and_a_hang_are_findings_with_tests(python, run_tests, tmp_path):
    campaign = python(
        """
        import ctypes
        def _nothing(): pass
        def crash(name: str, n: int):
            if n > 5000:
                ctypes.string_at(0)
        def hang(n: int):
            while n == 123456789:
                _nothing()
    """,
        "--timeout",
        0.5,
        runs=1000,
    )
    found = {each["kind"]: each for each in campaign.findings}
    assert len(campaign.findings) == 2
    assert found["crash"]["summary"] == "SIGSEGV at subject.py:6"
    assert "subject.crash('', 5001)" in found["crash"]["report"]
    assert "subject.hang(123456789)" in found["timeout"]["report"]
    for test in tmp_path.glob("out/findings/*/test_*.py"):  # to wait less for the hang
        test.write_text(test.read_text().replace("timeout=5", "timeout=1"))
    assert run_tests().startswith("2 failed")


def test_work_that_grows_with_a_huge_number_is_no_hang(python):
    campaign = python(
        """
        def total(n: int): return sum(i for i in range(n))
        def rule(width: int): return "-" * width, 2 ** abs(width)
        def pairs(n: int): return any(i < 0 for i in range(n) for _ in range(n))
        def in_c(n: int): return sum(range(n))
        def padded(width: int): return "-".ljust(width)
    """,
        "--max-steps",
        5000,
        runs=600,
    )
    assert campaign.findings == []


def test_a_call_that_is_cut_short_cleans_up_and_is_not_judged(python):
    campaign = python(
        """
        import threading
        LOCK = threading.Lock()
        def locked(n: int):
            assert not LOCK.locked()
            with LOCK:
                for _ in range(n): pass
        def stubborn(n: int):
            for _ in range(n and 3 + n % 2):
                try:
                    for _ in range(n): pass
                except BaseException: pass
        def confused(n: int):
            try:
                for _ in range(n): pass
            except BaseException as error: error.code
    """,
        "--max-steps",
        2000,
        runs=1500,
    )
    assert campaign.findings == []


def test_lazy_results_are_used_by_the_harness_and_the_tests_alike(python, run_tests, tmp_path):
    source = """
        import contextlib, enum, parts
        def expression(items: list[int]): return (1 // n for n in items)
        def mapped(items: list[int]): return map(lambda n: 1 // n, items)
        @contextlib.contextmanager
        def managed(n: int): yield; 1 // n
        @contextlib.asynccontextmanager
        async def awaited(n: int): yield; 1 // n
        async def stream(n: int): yield 1 // n
        Access = enum.Flag("Access", "READ WRITE")
        def both(access: Access): n = access.value - 3; 1 // n
    """
    (tmp_path / "parts.py").write_text("def invert(n):\n    if not n: raise ValueError\n")
    assert kinds(python(source, "--trace", "parts", runs=3000)) == ["ZeroDivisionError"] * 6
    assert run_tests().startswith("6 failed")
    python(source.replace("1 // n", "parts.invert(n)"), runs=0, out="fixed")
    assert run_tests().startswith("6 passed")


def test_correct_code_with_decorators_groups_and_inheritance_has_no_findings(python, tmp_path):
    (tmp_path / "parent.py").write_text(
        "from __future__ import annotations\n"
        "import dataclasses, typing\n"
        "if typing.TYPE_CHECKING: from decimal import Decimal\n"
        "@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)\n"
        "class Priced: price: Decimal\n"
    )
    campaign = python(
        """
        import asyncio, dataclasses, functools, parent
        @dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
        class Item(parent.Priced):
            def is_odd(self): return self.price.is_nan()
        def _connected(function):
            return functools.wraps(function)(lambda *rest: function("db", *rest))
        @_connected
        def query(connection: str, n: int): pass
        async def _refuse(): raise ValueError
        async def gather():
            async with asyncio.TaskGroup() as group: group.create_task(_refuse())
    """,
        runs=300,
    )
    assert campaign.findings == []
    assert "cannot fuzz" not in campaign.stderr
    assert "subject.query does not take all that its signature allows" in campaign.stderr


def test_a_constructor_may_fail_before_bytes_that_are_no_value(python):
    source = """
        class Fragile:
            def __init__(self, n: int): 1 // (n - 7)
        def f(first: Fragile, second: set[list[int]]): pass
    """
    campaign = python(source, runs=3000, name=":f")
    assert (campaign.status, kinds(campaign)) == (1, ["ZeroDivisionError"])


def test_a_harness_gets_the_plain_bytes_and_traces_what_it_imports(python, tmp_path):
    (tmp_path / "library.py").write_text(
        "def parse(data):\n    if data[:5] != b'MAGIC':\n        raise ValueError\n"
    )
    campaign = python(
        """
        import library
        def fuzz(data: bytes):
            library.parse(data)
            raise RuntimeError("accepted")
    """,
        "--stop-on-finding",
    )
    assert [each["input"] for each in campaign.findings] == [b"MAGIC"]


def test_examples_are_seeds(python, tmp_path):
    (tmp_path / "given.py").write_text(
        "import lpcfuzz, subject\n"
        "lpcfuzz.example(subject.direct, 'hunter2', n=7)\n"
        "lpcfuzz.example_values(subject.Key, subject.Key('hunter2'))\n"
    )
    source = """
        import dataclasses, zlib
        @dataclasses.dataclass
        class Key:
            text: str
        def _opens(text): return zlib.crc32(text.encode()) == zlib.crc32(b'hunter2')
        def direct(text: str, *, n: int = 0): assert (_opens(text), n) != (True, 7)
        def nested(n: int, keys: list[Key] | None):
            assert not any(_opens(k.text) for k in keys or [])
    """
    assert python(source, runs=0, out="without").findings == []
    assert len(python(source, "--examples", "given.py", runs=0).findings) == 2

    (tmp_path / "given.py").write_text(
        "import lpcfuzz, subject\nlpcfuzz.example(subject.direct, 5)"
    )
    misfit = python(source, "--examples", "given.py", runs=0)
    assert misfit.status == 2
    assert "an example for direct does not fit: 5 is not a str" in misfit.stderr


AWKWARD = """
    import enum

    class _Unconfigured:
        def __call__(self): ...
        def __getattr__(self, name): raise RuntimeError(name)
        @property
        def __class__(self): raise RuntimeError

    settings = _Unconfigured()

    class Color(enum.Enum):
        RED = "red"
        @property
        def name(self): return "Red"

    class Stack(list[int]):
        def top(self):
            return self[-1]  # the finding

    def paint(color: Color, kind: type[Color], size: int):
        if size == 123456:
            raise ValueError(f"too large: {settings if color is None else {}[size]}")

    def retry():
        try:
            return 1 // 0
        except ZeroDivisionError as error:
            error.__context__ = error
            return None + 1  # the finding
"""


def test_awkward_code_gets_tests_that_fail_until_it_is_fixed(python, run_tests, tmp_path):
    file = "error.py"  # as one of the test's own variables is named
    campaign = python(AWKWARD, runs=1500, file=file)
    assert kinds(campaign) == ["IndexError", "KeyError", "TypeError"]
    assert run_tests().startswith("3 failed")
    source = (tmp_path / file).read_text().replace("{}[size]", "size")
    (tmp_path / file).write_text(re.sub("return .*# the finding", "raise ValueError", source))
    assert run_tests().startswith("3 passed")
