"""What the search reaches: C extensions, joined conditions, deep nesting, and hot functions."""

import json
import shutil
import sysconfig

import pytest

EXTENSION = """
#include <Python.h>

static PyObject *unpack(PyObject *self, PyObject *argument) {
    char *data;
    Py_ssize_t size;
    uint32_t version;
    if (PyBytes_AsStringAndSize(argument, &data, &size) < 0) return NULL;
    /* The word is not a constant here, so only a traced call can show it. */
    char word[] = "obdjfu..";
    for (size_t i = 0; i < strlen(word); i++) word[i] ^= size > 0;
    if (size < 12 || memcmp(data, word, 8) != 0) Py_RETURN_NONE;
    memcpy(&version, data + 8, sizeof version);
    if (version == 0x5eed1e55) return PyErr_Format(PyExc_KeyError, "an unknown version");
    /* This reads just past the bytes object. */
    return PyLong_FromLong(version == 0x0ddba115 ? data[size + 1] : 0);
}

static PyMethodDef methods[] = {{"unpack", unpack, METH_O, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "packet", .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC PyInit_packet(void) {
    return PyModule_Create(&module);
}
"""

EXTENSION_USER = """
    import packet
    def receive(data: bytes):
        packet.unpack(data)
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("extension") / "packet.c"
    path.write_text(EXTENSION)
    return path


@pytest.fixture
def extension(build, source, tools, tmp_path):
    if not (tools / "lpcfuzz-cc").exists():
        pytest.skip("pip installs no lpcfuzz-cc")

    def extension(*flags):
        headers = f"-I{sysconfig.get_path('include')}"
        shutil.copy(build(source, "-shared", "-fPIC", headers, *flags), tmp_path / "packet.so")

    return extension


def reports(campaign):
    return "".join(finding["report"] for finding in campaign.findings)


def test_an_extension_gives_edges_and_comparisons(python, extension):
    extension()
    campaign = python(EXTENSION_USER, "--stop-on-finding", runs=5000)
    assert "an unknown version" in reports(campaign)
    assert campaign.stats["features"]["edges"] >= 4


def test_an_extension_gets_its_sanitizer(python, extension):
    extension("-fsanitize=address")
    campaign = python(EXTENSION_USER, runs=400)
    assert "heap-buffer-overflow in unpack at packet.c" in reports(campaign)


def test_a_sanitized_extension_out_of_sight_is_named_with_trace(python, extension):
    extension("-fsanitize=address")
    source = EXTENSION_USER.replace("import packet", "packet = __import__('packet')")
    assert "name it with --trace" in python(source, runs=1).stderr
    assert python(source, "--trace", "packet", runs=1).status == 0


@pytest.mark.parametrize(
    "condition",
    [
        'plan == "enterprise" and plan in seats',
        'plan in seats and plan == "enterprise"',
        'team and team[0].startswith("admin:") and seats.get(team[0]) is not None',
    ],
)
def test_a_word_is_placed_in_two_arguments(python, condition):
    source = f"""
        def bill(plan: str, seats: dict[str, int], team: list[str]):
            assert not ({condition})
    """
    assert python(source, "--stop-on-finding", runs=2000).findings


NESTED = """
    def parse(text: str):
        if text.count("(") == text.count(")"):
            _term(text, 0)

    def _term(text, at):
        if text.startswith("maybe", at) and text.startswith("(", at + 5):
            _term(text, at + 6)
"""


def test_nesting_goes_past_the_default_length_only(python):
    (finding,) = python(NESTED, "--stop-on-finding", name=":parse", runs=10_000).findings
    assert "RecursionError" in finding["report"]
    assert len(finding["input"]) > 4096
    runs = finding["executions"] + 100
    assert not python(NESTED, "--max-len", 4096, name=":parse", runs=runs, out="short").findings


def test_a_hot_function_takes_the_same_steps_and_keeps_its_lines(lpcfuzz, python):
    """On Python 3.11, it then runs as a copy with probes. Its jumps here need two bytes."""
    cases = "".join(f"                    if n == {n}: total += row[n]\n" for n in range(40))
    source = f"""
        import contextlib
        class _Row:
            def __getitem__(self, n):
                return sum(i for i in range(n % 3)) if n < 20 else 1 // (n - 33)

        def add(n: int):
            total, row = 0, _Row()
            for _ in range(2):
                with contextlib.suppress(KeyError):
                    total += row[0]\n{cases}
                    total = {{}}[sorted([n], key=lambda each: -each)[0]]
    """
    (finding,) = python(source, runs=1000).findings
    assert "ZeroDivisionError at subject.py:5" in finding["report"]
    assert "subject.py:45 in add" in finding["report"]
    process = lpcfuzz("check", "subject.py", "--runs", 200, "--seed", 1, "--json")
    replay = json.loads(process.stdout)["replay"]
    assert replay["same"] == replay["entries"] > 2


def test_a_raise_in_a_hot_harness_is_a_finding(python):
    source = """
        import itertools
        CALLS = itertools.count()
        def fuzz(data: bytes):
            if next(CALLS) == 100:
                raise ValueError("wrong")
    """
    assert "ValueError at subject.py:6" in reports(python(source, runs=200))
