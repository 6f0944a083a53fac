"""`lpcvm fuzz`: its command line, its folders and its findings."""

import re
import shutil
import subprocess

import pytest

# Its ASSERTs are on lines 6 and 9, and fail for the argument in slot 1 and for an input of "*".
TWO_ASSERTS = "# two bugs / LOAD 1 / EQ / PUSH 0 / EQ / ASSERT / PUSH 42 / CALL first / ASSERT"
TWO_ASSERTS += " / .func first 1 1 / PUSH 0 / INBYTE / XOR / RET"
HARMLESS = "INSIZE / DROP"


def replay(finding, cwd):
    command = finding["report"].split("To replay it:\n")[1].splitlines()[0]
    return subprocess.run(command, shell=True, cwd=cwd, capture_output=True, text=True, timeout=60)


def test_each_assert_is_a_finding_that_replays_from_a_moved_installation(lpcvm, tools, tmp_path):
    moved = shutil.copytree(tools.parent, tmp_path / "moved here")
    lpcvm.command = moved / "bin/lpcvm"
    guest = (tmp_path / lpcvm.file(TWO_ASSERTS)).rename(tmp_path / "it's mine.asm")
    campaign = lpcvm.fuzz("--args", 1, "--runs", 50_000, guest.name, "--store=1=0x1234")
    assert campaign.status == 1, campaign.stderr
    found = {finding["summary"]: finding for finding in campaign.findings}
    assert sorted(found) == [f"ASSERT failed at it's mine.asm:{line}" for line in (6, 9)]
    by_argument, by_input = (found[summary]["input"] for summary in sorted(found))
    assert by_argument[:32] == (0x1234).to_bytes(32)
    assert by_input[32:] == b"*"
    for summary, finding in found.items():
        assert str(moved) in finding["report"]
        done = replay(finding, cwd="/")
        assert done.returncode == 1
        assert summary in done.stdout + done.stderr


def test_a_guest_in_bytecode_is_located_by_pc(lpcvm):
    lpcvm.bytecode("INSIZE / PUSH 3 / XOR / ASSERT")
    campaign = lpcvm.fuzz("out", "--runs", 50_000, "--stop-on-finding", out="campaign")
    assert [finding["summary"] for finding in campaign.findings] == ["ASSERT failed at pc 3 of out"]


def test_gas_reaches_the_guest(lpcvm):
    guest = lpcvm.file("PUSH 0 / ASSERT")
    assert lpcvm.fuzz(guest, "--runs", 100, "--gas", 1, out="starved").status == 0
    assert lpcvm.fuzz(guest, "--runs", 100, "--gas", 2, out="fed").status == 1


@pytest.mark.parametrize(
    ("words", "folder"),
    [
        ("a.b.asm --runs 10", "lpcfuzz-out/a.b"),
        ("--runs 10 a.b.asm", "lpcfuzz-out/a.b"),
        ("--runs=10 --quiet ./a.b.asm --gas=5", "lpcfuzz-out/a.b"),
        ("--seeds a.b.asm --runs 10 -- a.b.asm", "lpcfuzz-out/a.b"),
        ("-o mine a.b.asm --runs 10", "mine"),
        ("-omine a.b.asm --runs 10", "mine"),
        ("--out=mine a.b.asm --runs 10", "mine"),
        ("--seeds a.b.asm --runs 10", "lpcfuzz-out/lpcvm-bytecode"),
    ],
)
def test_the_guest_is_told_from_an_options_value(lpcvm, tmp_path, words, folder):
    (tmp_path / lpcvm.file(HARMLESS)).rename(tmp_path / "a.b.asm")
    done = lpcvm("fuzz", *words.split())
    assert done.returncode == 0, done.stderr
    assert list(tmp_path.glob("**/stats.json")) == [tmp_path / folder / "stats.json"]


def test_every_flag_of_the_engine_may_stand_before_the_guest(lpcvm, lpcfuzz):
    """lpcvm keeps its own list of them."""
    flags = re.findall(r"^  (--\S+)(?:  | $)", lpcfuzz("run", "--help").stdout, re.MULTILINE)
    assert "--quiet" in flags
    for flag in flags:
        assert "absent.asm: cannot read" in lpcvm("fuzz", flag, "absent.asm").stderr


@pytest.mark.parametrize(
    ("program", "words", "status", "message"),
    [
        ("PUSH 1 / FROB", "guest", 1, "guest:2: "),
        ("PUSH 1 / ADD", "guest", 1, "guest:2: pc 1: ADD needs 2 values"),
        (HARMLESS, "absent.asm", 2, "absent.asm: cannot read"),
        (HARMLESS, ".", 2, "not a regular file"),
        (HARMLESS, "guest guest", 2, "give one FILE"),
        (HARMLESS, "guest --store 1", 2, "not KEY=WORD"),
        (HARMLESS, "guest --gas", 2, "--gas needs a value"),
        (HARMLESS, "guest --time", 2, "needs a value"),
        (HARMLESS, "guest --arg 1", 2, "no option '--arg'"),
        (HARMLESS, "guest --tmie 1", 2, "no option --tmie"),
        (HARMLESS, "guest --byte-mutations", 2, "give no FILE"),
        (HARMLESS, "--byte-mutations=no", 2, "takes no value"),
        (HARMLESS, "--args 1", 2, "give its FILE"),
    ],
)
def test_a_refusal_makes_no_folder(lpcvm, tmp_path, program, words, status, message):
    lpcvm.file(program)
    done = lpcvm("fuzz", *words.split())
    assert done.returncode == status
    assert message in done.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "guest"]


def test_a_lone_lpcvm_says_what_it_lacks(lpcvm, tmp_path):
    lpcvm.command = shutil.copy(lpcvm.command, tmp_path)
    done = lpcvm("fuzz")
    assert done.returncode == 2
    assert f"cannot find {tmp_path}/lpcfuzz" in done.stderr


def test_the_vm_is_fuzzed_from_its_seeds_with_either_mutator(lpcvm, seeds):
    programs = {path.read_bytes() for path in (seeds / "bytecode").iterdir()}
    corpora = []
    for out, options in {"instructions": [], "bytes": ["--byte-mutations"]}.items():
        campaign = lpcvm.fuzz("--runs", 3000, *options, out=out)
        assert campaign.status == 0, campaign.stderr
        corpora.append({path.read_bytes() for path in campaign.corpus})
        assert corpora[-1] & programs
    assert corpora[0] != corpora[1]


def test_a_guest_that_always_runs_out_of_gas_draws_a_warning(lpcvm):
    guest = lpcvm.file(" / ".join([HARMLESS] * 30))
    assert "raise --gas" in lpcvm.fuzz(guest, "--runs", 200, "--gas", 50).stderr
    assert "warning" not in lpcvm.fuzz(guest, "--runs", 200, "--gas", 70).stderr
