"""Each limit can be reached, and one more is an error that states it."""

import os


def test_stack(lpcvm):
    assert lpcvm.verify("INSIZE\n" * 1024) == 1024
    assert len(lpcvm.run("INSIZE\n" * 1024)["stack"]) == 1024
    error = "stack depth 1025 passes the limit of 1024 words"
    assert lpcvm.verify("INSIZE\n" * 1025) == f"pc 1024: {error}"
    assert lpcvm.verify("", args=1025) == f"pc 0: {error}"
    assert lpcvm.run("", "--unverified", *["--arg=1"] * 1025)["status"] == "stack-overflow"


def test_stack_across_a_call(lpcvm):
    program = "CALL f / .func f 0 0 / INSIZE / DROP / RET"
    assert lpcvm.verify(program, args=1023) == 1024
    assert lpcvm.verify(program, args=1024).startswith("pc 0: stack depth 1025")


def chain(calls):
    return (
        "".join(f"CALL f{i}\n{'RET' if i else ''}\n.func f{i} 0 0\n" for i in range(calls)) + "RET"
    )


def test_call_depth(lpcvm):
    assert lpcvm.run(chain(1024))["status"] == "ok"
    assert lpcvm.verify(chain(1025)) == "pc 0: calls nest deeper than the limit of 1024"


def test_functions(lpcvm):
    assert "calls nest deeper" in lpcvm.verify(chain(65_536))
    assert "a program holds at most 65536 functions" in lpcvm.load_error(chain(65_537))


def test_function_header(lpcvm):
    assert lpcvm.verify(f".func {'f' * 63} 1024 1024") == 0
    assert "at most 63 characters" in lpcvm.load_error(f".func {'f' * 64} 0 0")
    assert "at most 1024 words" in lpcvm.load_error(".func f 1025 0")
    assert "at most 1024 words" in lpcvm.load_error(f".func f 0 {2**32}")


def test_instructions(lpcvm):
    most = 2**20
    largest = lpcvm.bytecode(f"JMP {most}\n" + "STOP\n" * (most - 1))
    assert lpcvm.run(largest)["gas_used"] == 1
    error = f"pc {most}: a program holds at most {most} instructions\n"
    assert lpcvm.load_error("STOP\n" * (most + 1)) == f"guest:{most + 1}: {error}"
    assert lpcvm.load_error(largest[:-1] + b"\x00\xff") == f"guest: {error}"


def test_file_size(lpcvm):
    guest = lpcvm.folder / lpcvm.file("# the rest is one comment")
    os.truncate(guest, 128 << 20)
    assert lpcvm.verify(guest) == 0
    os.truncate(guest, (128 << 20) + 1)
    assert "a file holds at most 128 MiB" in lpcvm.load_error(guest)
