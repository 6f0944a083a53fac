"""Assembly and bytecode: the forms accepted, and the errors for the rest."""

import pytest

CLEAN = "PUSH 255 # café\nJZ end\nCALL f\nend:\n.func f 0 0\nRET\n"
HEADER = b"\x89LVM\x01"


def test_the_binary_form_is_stable(lpcvm):
    assert lpcvm.bytecode(CLEAN) == HEADER + bytes.fromhex("0201ff 0603 1d01 fe0000 1e ff")


def test_disassembly(lpcvm):
    done = lpcvm("disasm", lpcvm.file(lpcvm.bytecode(CLEAN)))
    assert done.stdout == "PUSH 255\nJZ L3\nCALL f1\nL3:\n\n.func f1 0 0\nRET\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" ", "\t").replace("\n", " \t\n\n\t"),
        CLEAN.lower(),
        CLEAN.upper(),
        CLEAN.rstrip(),
        CLEAN.replace("255 ", "0xFf"),
        CLEAN.replace("255", "0255"),
        CLEAN.replace("JZ end", "JZ 3"),
    ],
)
def test_assembles_like_the_clean_file(lpcvm, text):
    assert lpcvm.bytecode(text) == lpcvm.bytecode(CLEAN)


@pytest.mark.parametrize(
    ("program", "error"),
    [
        ("STOP\r\n\r\nPSUH 1", "3: unknown instruction 'PSUH'"),
        ("PUSH", "1: PUSH needs one number"),
        ("PUSH 1 2", "1: unexpected '2'; PUSH takes one number"),
        ("ADD 1", "1: unexpected '1'; ADD takes no operand"),
        ("PUSH -1", "1: '-1' is not an unsigned decimal or 0x hexadecimal number"),
        ("PUSH 0x", "1: '0x' is not an unsigned"),
        ("PUSH 1f", "1: '1f' is not an unsigned"),
        (f"PUSH {2**256}", f"1: '{2**256}' does not fit in 256 bits"),
        ("top: STOP", "1: unexpected 'STOP'; top: takes a line of its own"),
        ("1st:", "1: '1st' is not a label name"),
        (":", "1: '' is not a label name"),
        ("a: / STOP / a:", "3: label 'a' is already defined on line 1"),
        ("JMP a / .func f 0 0 / a: / RET", "1: undefined label 'a'"),
        ("CALL f", "1: undefined function 'f'"),
        (".func f 0 0 / .func f 0 0", "2: function 'f' is already defined on line 1"),
        (".func f 1", "1: .func needs NAME IN OUT"),
        ("STOP / JMP 3", "2: pc 1: JMP to 3 is outside the main code, whose targets are 0 to 2"),
        (f"JMP {2**32}", f"1: target {2**32} is outside the program"),
        ("STOP / .func f 0 0 / JMP 0", "3: pc 1: JMP to 0 is outside its function"),
        (".func f 0 0 / JMP end / end:", "2: pc 0: JMP to 1 is outside its function"),
        ("STOP / RET", "2: pc 1: RET in the main code"),
        ("PUSH\xa01", "1: unexpected byte 0xc2 in column 5"),
        ("STOP / \x1b[2J", "2: unexpected byte 0x1b in column 1"),
        ("STOP\0", "1: unexpected byte 0x00 in column 5"),
        ("STOP".encode("utf-16"), "1: unexpected byte 0xff in column 1; assembly is UTF-8"),
    ],
)
def test_bad_assembly(lpcvm, program, error):
    assert lpcvm.load_error(program).startswith(f"guest:{error}")


@pytest.mark.parametrize(
    ("program", "error"),
    [
        (b"\x89L", "byte 2: truncated; expected the magic number"),
        (b"\x89PNG\r\n", "byte 1: wrong magic number"),
        (b"\x89LVM\x02\xff", "byte 4: unknown version 2"),
        (HEADER + b"\x00", "byte 6: truncated; expected an instruction or the end marker"),
        (HEADER + b"\x02\x04\x01", "byte 7: truncated; expected a whole word"),
        (HEADER + b"\x02\x21", "byte 6: a word has at most 32 bytes, not 33"),
        (HEADER + b"\x00\x1f\xff", "byte 6: unknown opcode 0x1f"),
        (HEADER + b"\x05\x02\xff", "pc 0: JMP to 2 is outside the main code"),
        (HEADER + b"\x05\x80\x80\x80\x00\xff", "byte 6: a jump's target is longer than 3 bytes"),
        (HEADER + b"\x1d\x00\xff", "pc 0: there is no function 0"),
        (HEADER + b"\x1d\x01\xff", "pc 0: there is no function 1"),
        (HEADER + b"\x1e\xff", "pc 0: RET in the main code"),
        (HEADER + b"\xff\x00", "byte 6: data after the end marker"),
    ],
)
def test_bad_bytecode(lpcvm, program, error):
    assert lpcvm.load_error(program).startswith(f"guest: {error}")
