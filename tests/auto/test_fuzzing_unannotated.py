"""What a campaign makes of the guesses of -flpc-auto."""

import json
import subprocess
from pathlib import Path

import pytest

AUTO = "-flpc-auto"
PROGRAM = (AUTO, "-DPROGRAM")


@pytest.mark.parametrize(("source", "runs"), [("pebble.c", 20_000), ("turnstile.c", 300_000)])
def test_a_deep_bug_needs_the_flag(build, fuzz, usually, source, runs):
    def is_found(seed, *flags):
        options = ("--runs", runs, "--stop-on-finding")
        return fuzz(build(source, *flags), *options, out=f"out{seed}{flags}", seed=seed).findings

    assert usually(lambda seed: is_found(seed, AUTO))
    assert usually(lambda seed: not is_found(seed))


@pytest.mark.parametrize("flags", [(), ("-fsanitize=address",), ("-DOWN_MAIN",)])
def test_a_guest_compiled_for_each_input_has_the_same_pcs_in_any_process(build, lpcfuzz, flags):
    checked = lpcfuzz(
        "check", build("pebble.c", AUTO, *flags), "--runs", 500, "--seed", 1, "--json"
    )
    facts = json.loads(checked.stdout)
    (dispatch,) = (
        site for site in facts["sites"] if site["macro"].endswith("in run)") and site["values"]
    )
    assert facts["input"] == "data"
    assert dispatch["entries"] > 0
    assert dispatch["unstable"] == 0


def test_check_lists_each_guess_by_file_and_line(build, lpcfuzz):
    checked = lpcfuzz("check", build("pebble.c", AUTO), "--runs", 500, "--seed", 1)
    line = checked.stdout.partition("Found by -flpc-auto\n")[2].splitlines()[0]
    assert "pebble.c:" in line
    assert "guest pcs" in line


def test_a_program_as_input_is_recognized(build, fuzz, tmp_path):
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds" / "sum").write_text("dup dup add one swap sub not drop")
    options = ("--runs", 5000, "--seeds", "seeds", "--max-steps", 1000)
    assert fuzz(build("pebble.c", *PROGRAM), *options).stats["input"] == "program"


@pytest.mark.parametrize("flags", [(), ("-fsanitize=address",), ("-DOWN_MAIN",)])
def test_an_endless_guest_is_ended_and_is_no_finding(build, fuzz, lpcfuzz, tmp_path, flags):
    (tmp_path / "seeds").mkdir()
    for number in range(1, 4):
        (tmp_path / "seeds" / str(number)).write_text("dup " * number + "drop not again")
    (tmp_path / "seeds" / "long").write_text("one one one one boom" + " not" * 20)
    target = build("pebble.c", *PROGRAM, *flags)

    campaign = fuzz(target, "--runs", 0, "--seeds", "seeds", "--max-steps", 1000)
    assert campaign.stats["errors"] == 3
    # The seed that runs after them shows that the campaign went on.
    assert [finding["kind"] for finding in campaign.findings] == ["crash"]
    assert lpcfuzz("replay", target, "seeds/1", "seeds/2").returncode == 0


def test_a_guest_that_opens_with_an_empty_loop_is_ended(build, lpcfuzz, tmp_path):
    (tmp_path / "loop").write_text("one again")
    target = build("pebble.c", *PROGRAM, "-DAGAIN_IN_PLACE")
    assert lpcfuzz("replay", target, "loop").returncode == 0


def test_an_endless_guest_is_no_leak_in_a_harness_that_is_started_directly(build, tmp_path):
    (tmp_path / "loop").write_text("dup drop not again")
    target = build("pebble.c", *PROGRAM, "-fsanitize=address")
    ran = subprocess.run([target, tmp_path / "loop"], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    assert "the guest spent its steps" in ran.stderr


def test_a_report_runs_nothing_in_a_process_whose_guest_was_left(build, fuzz, lpcfuzz, tmp_path):
    (tmp_path / "seeds").mkdir()
    for word in ("one", "add", "sub", "mul", "dup", "swap"):
        (tmp_path / "seeds" / word).write_text(f"{word} drop not again")
    fuzz(build("pebble.c", *PROGRAM), "--runs", 0, "--seeds", "seeds", out="out")
    assert lpcfuzz("report", "out", "--lcov", "-o", "lines.info").returncode == 0
    source = (Path(__file__).parent / "targets" / "pebble.c").read_text().splitlines()
    start = next(n for n, line in enumerate(source, 1) if "void run(const Instruction" in line)
    assert f"DA:{start},6\n" in (tmp_path / "lines.info").read_text()
