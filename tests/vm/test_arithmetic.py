"""256-bit arithmetic and the infix compiler, against Python's integers."""

import operator
import random

import pytest

WORD = 2**256
OPERATIONS = {
    "ADD": operator.add,
    "SUB": operator.sub,
    "MUL": operator.mul,
    "DIV": operator.floordiv,
    "MOD": operator.mod,
    "EQ": operator.eq,
    "LT": operator.lt,
    "AND": operator.and_,
    "OR": operator.or_,
    "XOR": operator.xor,
    "SHL": lambda a, b: a << min(b, 256),
    "SHR": lambda a, b: a >> min(b, 256),
}
EDGES = [0, 1, 63, 64, 65, 255, 256, 2**64 - 1, 2**64, 2**128 - 1, 2**192, 2**255, WORD - 1]


def random_word(rng):
    limbs = [0, 1, 2**63 - 1, 2**63, 2**64 - 1, rng.getrandbits(64), rng.getrandbits(64)]
    return sum(rng.choice(limbs) << 64 * i for i in range(rng.randint(1, 4)))


@pytest.mark.parametrize("name", OPERATIONS)
def test_operation(lpcvm, name):
    rng = random.Random(name)
    pairs = [(a, b) for a in EDGES for b in EDGES]
    pairs += [(random_word(rng), random_word(rng)) for _ in range(3000)]
    pairs += [(random_word(rng), b) for b in range(260)]
    pairs = [(a, b) for a, b in pairs if b or name not in ("DIV", "MOD")]

    program = "".join(
        f"PUSH {a}\nPUSH {b:#x}\n{name}\nSTORE {i}\n" for i, (a, b) in enumerate(pairs)
    )
    storage = lpcvm.run(program, "--gas", 4 * len(pairs))["storage"]
    for i, (a, b) in enumerate(pairs):
        assert int(storage.get(str(i), 0)) == OPERATIONS[name](a, b) % WORD, (a, b)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2+3*4", 14),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("100 / 7 / 2 * 3", 21),
        ("8 - 2 * 3 + 0x10", 18),
        ("\t((7))\n", 7),
        ("1 - 2", WORD - 1),
        pytest.param("(" * 50_000 + "1" + ")" * 50_000, 1, id="deep"),
    ],
)
def test_expression(lpcvm, text, value):
    assert lpcvm.run(lpcvm("expr", text).stdout)["stack"] == [str(value)]


def test_expression_is_not_folded_and_has_no_stop(lpcvm):
    assert lpcvm("expr", "1 + 2 * 3").stdout == "PUSH 1\nPUSH 2\nPUSH 3\nMUL\nADD\n"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "column 1: expected a non-negative integer or '(' at the end"),
        ("1 +", "column 4: expected a non-negative integer"),
        ("-1", "column 1: expected a non-negative integer or '(' at '-1'"),
        ("1 2", "column 3: expected +, -, * or / at '2'"),
        ("1.5", "column 2: expected +"),
        ("2 * (1", "column 5: '(' is never closed"),
        ("1)", "column 2: ')' closes nothing"),
        (f"1+{WORD}", f"column 3: '{WORD}' does not fit in 256 bits"),
    ],
)
def test_bad_expression(lpcvm, text, error):
    done = lpcvm("expr", text)
    assert (done.returncode, done.stdout) == (1, "")
    assert error in done.stderr
