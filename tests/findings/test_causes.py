"""One bug is one finding, and two bugs are two."""

import re
import subprocess

import pytest

ASAN = "-fsanitize=address"


def places(campaign):
    """The last function that each summary names."""
    return sorted(re.findall(r" in (\w+)", finding["summary"])[-1] for finding in campaign.findings)


def test_helpers_are_known_by_what_they_do_and_not_by_their_names(build, hit):
    campaign = hit(build("causes.c"), [bytes([n]) for n in range(6)], "--", "share_helpers")
    assert places(campaign) == [
        "load_high",
        "load_low",
        "not_written_yet",
        "on_assert",
        "on_panic",
        "return_twice",
    ]


def test_a_leak_is_of_whoever_called_the_allocators(build, hit):
    campaign = hit(build("causes.c", ASAN), [b"h", b"t", b"n"], "--", "leaks")
    assert places(campaign) == ["drop_head", "drop_name", "drop_tail"]


def test_uses_after_free_are_grouped_by_the_free(build, hit):
    seeds = [free + bytes([user]) for free in (b"f", b"u") for user in range(3)]
    campaign = hit(build("causes.c", ASAN), seeds, "--", "uses_after_free")
    assert places(campaign) == ["close_frame", "close_upvalue"]
    assert all("It was hit 3 times." in finding["report"] for finding in campaign.findings)


def test_cycles_that_share_a_function_are_one_recursion(build, hit):
    campaign = hit(build("causes.c"), [b"p", *(bytes([n]) for n in range(10))], "--", "recurses")
    assert sorted(finding["hits"] for finding in campaign.findings) == [1, 10]


def test_memory_that_grows_with_every_input_is_one_finding(build, hit):
    campaign = hit(build("causes.c"), [], "--max-rss", 40, "--max-len", 1, "--", "hoards", runs=400)
    (finding,) = campaign.findings
    assert "gathered over many inputs" in finding["summary"]
    assert finding["hits"] > 1


def test_the_cxx_library_is_not_the_place(build, hit):
    campaign = hit(build("containers.cc"), [b"g", b"b"])
    lines = sorted(finding["summary"].split(" at ")[1] for finding in campaign.findings)
    assert lines == ["containers.cc:10", "containers.cc:11"]


def test_a_handler_that_raises_the_signal_again_hides_nothing(build, hit):
    campaign = hit(build("causes.c"), [b"\3", b"\4"], "--", "handles_signals")
    assert places(campaign) == ["on_assert", "on_panic"]


def test_an_exit_from_a_handler_is_a_crash_and_a_bad_call_has_a_stack(build, hit):
    campaign = hit(build("handled.c"), [b"a", b"b", b"c", b"d"])
    summaries = sorted(finding["summary"] for finding in campaign.findings)
    assert summaries == [f"SIGSEGV in main at handled.c:{line}" for line in (24, 25, 26)]


@pytest.mark.parametrize(("kind", "count"), [(b"f", 2), (b"m", 1)])
def test_a_few_opcodes_are_a_bug_each_but_many_are_one(build, hit, kind, count):
    seeds = [kind + bytes([opcode]) for opcode in (1, 0, *range(2, 9))]
    campaign = hit(build("causes.c"), seeds, "--", "dispatches")
    assert len({finding["id"] for finding in campaign.findings}) == count
    (named,) = (finding for finding in campaign.findings if finding["guest"]["opcode"] == 1)
    assert named["guest"]["opcode_name"] == "GETFIELD"
    assert named["summary"].endswith(", during GETFIELD")
    assert re.search(r"pc 0 +GETFIELD +height 0", named["report"])


def test_an_accessor_that_two_instructions_misuse_gives_two_findings(build, hit):
    findings = hit(build("causes.c"), [b"ag", b"as", b"bs"], "--", "dispatches").findings
    assert sorted(finding["hits"] for finding in findings) == [1, 2]
    assert all(" in fetch at " in finding["summary"] for finding in findings)
    assert len({finding["summary"] for finding in findings}) == 2


def test_guest_errors_at_one_pc_are_told_apart_by_their_words(build, hit):
    seeds = [b"ia", b"ib", b"ic", b"za", b"k\0", b"k\1"]
    campaign = hit(build("causes.c"), seeds, "--", "raises_errors")
    hits = sorted((finding["summary"].split()[0], finding["hits"]) for finding in campaign.findings)
    assert hits == [("index", 1), ("index", 3), ("keyed", 1), ("keyed", 1)]


def test_too_many_kinds_of_message_at_one_pc_ask_for_a_key(build, hit):
    seeds = [b"w" + bytes([letter]) for letter in b"abcdefghijklmnopqrstuvwxyz"]
    campaign = hit(build("causes.c"), seeds, "--", "raises_errors")
    assert [finding["hits"] for finding in campaign.findings] == [26]
    assert "LPC_FINDING_AT" in campaign.stderr


def test_a_race_is_one_finding_whichever_access_comes_first(build, hit):
    (finding,) = hit(build("race.c", "-fsanitize=thread"), [b"\0", b"\1"]).findings
    assert finding["summary"].startswith("data race in ")
    assert sorted(re.findall(r"race\.c:(\d+)", finding["summary"])) == ["12", "23"]
    assert finding["hits"] == 2


@pytest.mark.parametrize(
    ("scene", "seeds", "count"),
    [
        ("recurses", [b"p", *(bytes([n]) for n in range(10))], 2),
        ("dispatches", [b"ag", b"as", b"bs"], 2),
        ("raises_errors", [b"w" + bytes([letter]) for letter in b"abcdefghijkl"], 8),
    ],
)
def test_fork_keeps_an_artifact_for_each_bug_up_to_a_limit(build, tmp_path, scene, seeds, count):
    (tmp_path / "corpus").mkdir()
    (tmp_path / scene).mkdir()  # libFuzzer's flags take the scene's name for a corpus
    for number, seed in enumerate(seeds):
        (tmp_path / "corpus" / f"{number:04}").write_bytes(seed)
    command = [build("causes.c"), scene, "corpus", "-fork=1", "-runs=0", "-ignore_crashes=1"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60, check=True)
    assert len(list(tmp_path.glob("crash-*"))) == count
