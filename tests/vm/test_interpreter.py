import pytest


@pytest.mark.parametrize(
    ("program", "stack", "gas"),
    [
        ("", [1, 2, 3], 0),
        ("STOP / DROP", [1, 2, 3], 1),
        ("DUP", [1, 2, 3, 3], 1),
        ("DROP", [1, 2], 1),
        ("SWAP", [1, 3, 2], 1),
        ("OVER", [1, 2, 3, 2], 1),
        ("ROT", [2, 3, 1], 1),
        ("ASSERT", [1, 2], 1),
        ("STORE 9 / LOAD 9 / LOAD 8", [1, 2, 3, 0], 3),
        ("MSTORE / PUSH 3 / MLOAD / PUSH 4095 / MLOAD", [1, 2, 0], 5),
        ("JZ end / DROP / end:", [1], 2),
        ("PUSH 0 / JZ end / DROP / end:", [1, 2, 3], 2),
        ("CALL f / DUP / .func f 2 1 / ADD / RET", [1, 5, 5], 4),
        ("JMP end / end: / .func f 1 0 / end: / DROP / RET", [1, 2, 3], 1),
        ("CALL f / DROP / .func f 0 0 / STOP", [1, 2, 3], 2),
    ],
)
def test_effect(lpcvm, program, stack, gas):
    result = lpcvm.run(program, "--arg", 1, "--arg", 2, "--arg", 3)
    assert result["status"] == "ok"
    assert ([int(word) for word in result["stack"]], result["gas_used"]) == (stack, gas)


def test_input(lpcvm):
    (lpcvm.folder / "input").write_bytes(b"\x05\xff")
    program = f"INSIZE / PUSH 1 / INBYTE / PUSH 2 / INBYTE / PUSH {2**64} / INBYTE"
    assert lpcvm.run(program, "--input", "input")["stack"] == ["2", "255", "0", "0"]


@pytest.mark.parametrize(
    ("ending", "status", "gas"),
    [
        ("REVERT", "reverted", 3),
        ("loop: / JMP loop", "out-of-gas", 10_000),
        ("PUSH 1 / PUSH 0 / DIV", "division-by-zero", 5),
        ("PUSH 1 / PUSH 0 / MOD", "division-by-zero", 5),
        ("PUSH 4096 / MLOAD", "bad-address", 4),
        (f"PUSH 1 / PUSH {2**64} / MSTORE", "bad-address", 5),
        ("PUSH 0 / ASSERT", "assertion-failed", 4),
        ("DROP", "stack-underflow", 3),
        ("loop: / PUSH 1 / JMP loop", "stack-overflow", 2 + 2 * 1024 + 1),
        ("CALL f / .func f 0 0 / CALL f", "stack-overflow", 2 + 1024 + 1),
        ("CALL f / .func f 0 0 / INSIZE / .func g 0 0 / RET", "bad-address", 4),
    ],
)
def test_failure_is_charged_and_keeps_the_storage(lpcvm, ending, status, gas):
    result = lpcvm.run(f"PUSH 9 / STORE 1 / {ending}", "--store", "1=5", "--unverified")
    assert (result["status"], result["gas_used"], result["storage"]) == (status, gas, {"1": "5"})


def test_running_off_the_end_is_free(lpcvm):
    assert lpcvm.run("PUSH 1", "--gas", 1)["status"] == "ok"
    assert lpcvm.run("PUSH 1 / STOP", "--gas", 1)["status"] == "out-of-gas"


def test_storage_is_printed_in_order_without_zeros(lpcvm):
    result = lpcvm.run("PUSH 0 / STORE 3 / PUSH 1 / STORE 2", "--store=10=7", "--store=3=4")
    assert list(result["storage"].items()) == [("2", "1"), ("10", "7")]


def test_text_and_trace(lpcvm):
    done = lpcvm("run", lpcvm.file("PUSH 0 / DIV"), "--arg", 6, "--store", "1=2", "--trace")
    assert done.stderr == "guest:2: pc 1: division-by-zero\n"
    assert done.stdout.splitlines() == [
        "    0  [6]  PUSH 0",
        "    1  [6 0]  DIV",
        "status:   division-by-zero",
        "stack:    [6 0]",
        "storage:  {1=2}",
        "gas used: 2",
    ]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("", "usage: lpcvm"),
        ("frob", "unknown command 'frob'"),
        ("run", "run needs a FILE"),
        ("run guest other", "unexpected 'other'"),
        ("run missing", "missing: cannot read: No such file"),
        ("run .", ".: cannot read: Is a directory"),
        ("run guest --input missing", "missing: cannot read"),
        ("run guest --jsno", "run has no option '--jsno'"),
        ("verify guest --arg 1", "verify has no option '--arg'"),
        ("run guest --gas", "--gas needs a value"),
        ("run guest --gas -1", "--gas: '-1' is not an unsigned"),
        (f"run guest --gas {2**63}", "--gas is at most"),
        (f"run guest --arg {2**256}", "does not fit in 256 bits"),
        ("run guest --store 1", "--store: '1' is not KEY=WORD"),
        ("asm guest", "asm needs -o OUT"),
        ("asm guest -o missing/out", "missing/out: cannot write"),
        ("run a\u202eb", "a\\342\\200\\256b: cannot read"),
        ("run \x1b[2J", "\\033[2J: cannot read"),
    ],
)
def test_wrong_use(lpcvm, arguments, error):
    lpcvm.file("STOP")
    done = lpcvm(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert error in done.stderr
