"""Programs with their own main, through the fork server."""

import subprocess

import pytest

DELIVERIES = pytest.mark.parametrize("delivery", [[], ["--", "@@"]], ids=["stdin", "file"])


@DELIVERIES
def test_failures_are_findings_and_statuses_are_not(build, fuzz, folder_of, delivery):
    seeds = folder_of("seeds", b"crash", b"hang", b"guest", b"fine", b"crash no more")
    options = ["--seeds", seeds, "--runs", 0, "--timeout", 0.3]
    campaign = fuzz(build("program.c"), *options, *delivery)
    found = {f["kind"]: (f["input"], f["reproduces"]) for f in campaign.findings}
    assert len(campaign.findings) == 3
    assert found == {
        "crash": (b"crash", True),
        "timeout": (b"hang", True),
        "guest": (b"guest", True),
    }
    assert "SIGABRT in misbehave at program.c" in campaign.stdout


@DELIVERIES
def test_an_input_has_nothing_of_the_run_before(build, lpcfuzz, folder_of, delivery):
    folder_of("in", b"crash no more", b"crash", b"", b"echo", b"crash")
    replay = lpcfuzz("replay", build("program.c"), "in", *delivery)
    assert "FAIL in/0001" in replay.stdout
    assert "2 of 5 inputs failed" in replay.stdout


def test_asan_in_a_program(build, fuzz, folder_of, tmp_path):
    seeds = folder_of("seeds", b"fine", b"overflow", b"fine after that")
    options = ["--seeds", seeds, "--runs", 0, "--timeout", 20]
    campaign = fuzz(build("program.c", "-fsanitize=address"), *options)
    (finding,) = campaign.findings
    assert (finding["input"], finding["reproduces"]) == (b"overflow", True)
    assert "heap-buffer-overflow" in finding["summary"]
    assert "misbehave" in finding["summary"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "seeds"]


def test_annotations_guide_a_program(build, fuzz):
    campaign = fuzz(build("lock_program.c"), "--runs", 5000, "--stop-on-finding")
    assert [finding["summary"] for finding in campaign.findings] == ["the lock is open"]
    assert campaign.stats["features"]["pc"] > 5
    assert campaign.stats["features"]["progress"] == 1


@pytest.mark.parametrize(("suffix", "inputs"), [([], []), (["--suffix", ".lua"], [b"X"])])
def test_a_program_that_needs_a_suffix_and_deletes_its_file(build, fuzz, suffix, inputs):
    campaign = fuzz(build("picky_program.c"), "--runs", 300, *suffix, "--", "--file=@@")
    assert [finding["input"] for finding in campaign.findings] == inputs


@pytest.mark.parametrize(("word", "status"), [("abc", 3), ("guest", 5), ("crash", -6)])
def test_started_directly_it_is_the_plain_program(build, tmp_path, word, status):
    plain = subprocess.run(
        [build("program.c")], input=word, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (plain.returncode, plain.stderr) == (status, "")
    assert plain.stdout == (f"read {status}\n" if status > 0 else "")
    assert not list(tmp_path.iterdir())
