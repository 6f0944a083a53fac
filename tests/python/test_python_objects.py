"""Objects that are hard to build, examples from docstrings and tests, and wrong results."""

import re
import zlib

import pytest


def messages(campaign):
    return {re.search(r"Error at .*?:\d+: (.*)", each["report"])[1] for each in campaign.findings}


def test_built_objects_reach_methods_operators_and_arguments(python, run_tests):
    source = """
        import datetime, typing
        class _Ordered:
            def __le__(self, other: "_Ordered"):
                assert other.code is None, "inherited"
        class Ticket(_Ordered):
            def __init__(self, code: str):
                if code != "gate-b17":
                    raise ValueError(code)
                self.code = code
            def punch(self):
                assert False, "method"
            @property
            def gate(self): ...
            @gate.setter
            def gate(self, number: int):
                assert number != 0, "setter"
            def __ne__(self, other: object):
                assert not isinstance(other, Ticket), "object"
            def __sub__(self, other):
                assert not isinstance(other, Ticket), "unhinted"
        def board(first: Ticket, rest: dict[int, Ticket]):
            assert not rest, "nested"

        class Seat:
            def __init__(self, row): self.row = row
            @classmethod
            def at(cls, name: str) -> "Seat":
                if name != "window-23":
                    raise ValueError(name)
                return cls(23)
            def recline(self, how: str):
                assert self.row != 23, "factory"

        class Day(datetime.date):
            def __new__(cls, year: int, month: int, day: int, *_):
                return super().__new__(cls, year, month, day)
            def __init__(self, year: int, month: int, day: int, note: str): ...
            def next(self):
                assert False, "ones"

        @typing.overload
        def fare(zone: int): ...
        def fare(zone):
            assert zone != 0, "overload"
    """
    found = {"inherited", "method", "object", "unhinted", "nested", "factory", "overload"}
    found |= {"setter", "ones"}
    campaign = python(source, "--allow", "ValueError", "--allow", "OverflowError", runs=12_000)
    assert messages(campaign) == found
    assert run_tests().startswith("9 failed")


SECRETS = '''
    import zlib
    _state = []
    def _is(text, checksum): return zlib.crc32(text.encode()) == checksum and not _state
    class Key:
        """
        >>> key = Key(
        ...     "opal")
        >>> key.turn(times=2)
        >>> _state.append("left behind")
        >>> open({outside!r}, "w")
        """
        def __init__(self, text: str): self.fits = _is(text, {opal})
        def turn(self, times: int = 0): assert (self.fits, times) != (True, 2), "doctest"
    def knock(word: str):
        """Try ``knock("jade")``."""
        assert not _is(word, {jade}), "docstring"
    def ring(word: str):
        """>>> import os; os.abort()"""
        assert not _is(word, {onyx}), "test"
'''


def test_docstrings_and_tests_give_seeds_and_leave_nothing_behind(python, tmp_path):
    outside = tmp_path / "outside"
    sums = {word: zlib.crc32(word.encode()) for word in ("opal", "jade", "onyx")}
    (tmp_path / "test_it.py").write_text(
        "import subject, unittest\nclass Test(unittest.TestCase):\n"
        "    def test_ring(self): subject.ring('on' + 'yx')\n"
        f"    def test_write(self): open({str(outside)!r}, 'w')\n"
    )
    source = SECRETS.format(outside=str(outside), **sums)
    campaign = python(source, "--tests", "test_it.py", "--unguarded", runs=0)
    assert messages(campaign) == {"doctest", "docstring", "test"}
    assert not outside.exists()


CODECS = """
    import struct
    def pack(values: list[float]) -> bytes: return struct.pack(f"{len(values)}d", *values)
    def unpack(data: bytes) -> list[float]:
        return [each for (each,) in struct.iter_unpack("d", data[: len(data) // 8 * 8])]
    def show(n: int | None) -> str: return str(n or "")
    def read(text: str) -> int | None: return int(text) if text[:19].isdecimal() else None
    def to_wire(flag: bool) -> str: return "yes" if flag else "no"
    def from_wire(text: str) -> bool:
        if text != "no":
            raise ValueError(text)
        return False
    class Name:
        def __init__(self, text: str, loud: bool): self.text, self.loud = text, loud
        def __eq__(self, other: object): return self.text == other.text
        def __hash__(self): return hash((self.text, self.loud))
    class Sound(Name):
        def __hash__(self): return hash(self.text)
"""


def test_round_trips_and_hashes(python, run_tests, tmp_path):
    (tmp_path / "given.py").write_text(
        "import lpcfuzz, subject\nlpcfuzz.round_trip(subject.to_wire, subject.from_wire)\n"
        "lpcfuzz.round_trip(subject.pack, subject.unpack)\n"
        "lpcfuzz.example_values(float, float('nan'))\n"
    )
    campaign = python(CODECS, "--examples", "given.py", "--allow", "ValueError", runs=15_000)
    assert messages(campaign) == {
        "'yes' does not load: ValueError('yes')",
        "equal objects have different hashes",
    }
    assert run_tests().startswith("2 failed")
    assert re.findall(r"--round-trip (\S+)", campaign.stderr) == ["show:read"]

    named = python(CODECS, "--round-trip", "show:read", "--allow", "ValueError", runs=8000, out="b")
    assert any("comes back as None" in each for each in messages(named))
    suggested = re.findall(r"--round-trip (\S+)", named.stderr)
    assert suggested == ["pack:unpack", "to_wire:from_wire"]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--round-trip=pack", "takes two functions"),
        ("--round-trip=pack:missing", "has no function 'missing'"),
        ("--round-trip=Name:read", "must take one value"),
        ("--tests=missing", "there is no file or folder"),
    ],
)
def test_a_bad_option_is_explained(python, option, cause):
    campaign = python(CODECS, option, runs=0)
    assert campaign.status == 2
    assert cause in campaign.stderr


def test_a_function_that_returns_another_class_than_its_hint_gives_no_instance(python):
    source = """
        class Sequence:
            def __init__(self, size: int):
                self.size = size
            def double(self) -> int:
                return 2 * self.size
        def parse(is_number: bool) -> Sequence:
            return 7 if is_number else Sequence(1)
    """
    assert python(source, runs=1000).findings == []
