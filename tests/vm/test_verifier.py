import pytest

ONE_BAD_PATH = "JZ zero / PUSH 1 / PUSH 2 / ADD / STOP / zero: / ADD"


def test_nested_expression(lpcvm):
    guest = lpcvm.file(lpcvm("expr", "1 + (2 * (3 + (4 * 5)))").stdout)
    assert lpcvm("verify", guest, "--json").stdout == '{"ok": true, "max_depth": 5, "errors": []}\n'
    assert (
        lpcvm("run", guest, "--json", "--store", "0=2").stdout
        == '{"status": "ok", "stack": ["47"], "storage": {"0": "2"}, "gas_used": 9}\n'
    )


def test_a_path_not_taken_is_judged(lpcvm):
    error = "pc 5: ADD needs 2 values but only 0 can be on the stack"
    assert lpcvm.verify(ONE_BAD_PATH, args=1) == error
    assert lpcvm("verify", "guest", "--args", 1).stderr == f"guest:7: {error}\n"
    assert lpcvm.run(ONE_BAD_PATH, "--arg", 1)["status"] == "rejected"
    assert lpcvm.run(ONE_BAD_PATH, "--arg", 1, "--unverified")["stack"] == ["3"]


@pytest.mark.parametrize(
    ("program", "args", "depth"),
    [
        ("", 0, 0),
        ("", 3, 3),
        ("DROP", 3, 3),
        ("STOP / ADD", 0, 0),
        ("JZ end / PUSH 1 / PUSH 2 / end:", 1, 2),
        ("top: / PUSH 1 / SUB / DUP / JZ 5 / JMP top", 1, 2),
        ("CALL f / PUSH 1 / CALL f / .func f 1 1 / DUP / DUP / ADD / ADD / RET", 1, 4),
        ("CALL g / .func f 0 1 / PUSH 1 / RET / .func g 1 2 / CALL f / RET", 1, 2),
        ("STOP / CALL f / .func f 0 0 / ADD / CALL f", 0, 0),
        ("CALL f / .func f 0 0 / RET / CALL f", 0, 0),
    ],
)
def test_accepted(lpcvm, program, args, depth):
    assert lpcvm.verify(program, args) == depth


@pytest.mark.parametrize(
    ("program", "args", "error"),
    [
        ("top: / PUSH 1 / JMP top", 0, "pc 0: reached with stack heights 0 and 1"),
        ("JZ 2 / PUSH 1 / STOP", 1, "pc 2: reached with stack heights 0 and 1"),
        ("JZ 3 / JZ 4 / STOP / ROT / ROT", 2, "pc 3: ROT needs 3 values but only 1"),
        ("JMP 2 / DROP / JMP 1", 0, "pc 1: DROP needs 1 value but only 0"),
        ("CALL f / .func f 2 2 / RET", 1, "pc 0: CALL needs 2 values but only 1"),
        ("CALL f / .func f 1 1 / ADD / RET", 5, "pc 1: ADD needs 2 values but only 1"),
        ("CALL f / .func f 0 1 / RET", 0, "pc 1: RET leaves 0 values but function f declares 1"),
        ("CALL f / .func f 1 0 / DROP", 1, "pc 1: function f runs off its end"),
        ("CALL f / .func f 0 0", 0, "pc 0: function f runs off its end"),
        ("CALL f / .func f 0 0 / CALL f / RET", 0, "pc 1: CALL f is recursive"),
        (
            "CALL f / .func f 0 0 / CALL g / RET / .func g 0 0 / CALL f / RET",
            0,
            "pc 3: CALL f is recursive",
        ),
    ],
)
def test_refused(lpcvm, program, args, error):
    assert lpcvm.verify(program, args).startswith(error)


def test_paths_are_not_enumerated(lpcvm):
    """2^1000 chains of calls, and 2^50000 ways through the last function."""
    calls = "".join(f"CALL f{i}\nCALL f{i}\nRET\n.func f{i} 0 0\n" for i in range(1000))
    branches = "".join(f"INSIZE\nJZ l{i}\nINSIZE\nDROP\nl{i}:\n" for i in range(50_000))
    assert lpcvm.verify(f"CALL top\n.func top 0 0\n{calls}{branches}RET") == 1
