"""A finding keeps its faults, tells them, and replays with them."""

import html
import json

import pytest

ASAN = ("-fsanitize=address",)


def pins(finding):
    return [(fault["name"], fault["nth"]) for fault in finding["faults"]]


@pytest.mark.parametrize(
    ("bug", "flags", "kind", "faults"),
    [
        ("use_null", (), "crash", [("alloc", 1)]),
        ("use_null", ASAN, "crash", [("alloc", 1)]),
        ("use_null", ("-DPROGRAM",), "crash", [("alloc", 1)]),
        ("use_moved_stack", (), "crash", [("move-stack", 1)]),
        ("fail_twice", (), "crash", [("alloc", 1), ("alloc", 2)]),
        ("fill_cache_first", (), "crash", [("alloc", 4)]),
        ("fail_guest", (), "guest", [("alloc", 1)]),
        ("leak", ASAN, "leak", [("alloc", 1)]),
        ("hang", (), "timeout", [("alloc", 1)]),
        ("exit_later", (), "crash", [("alloc", 1)]),
    ],
)
def test_a_finding_replays_with_its_faults_and_only_with_them(
    inject, replay_as_printed, bug, flags, kind, faults
):
    timeout = 0.2 if kind == "timeout" else 20
    options = ["--stop-on-finding", "--timeout", timeout]
    [finding] = inject(bug, *options, flags=flags, program=b"NN.NJ.NJ.NJ").findings
    assert (finding["kind"], finding["status"]) == (kind, "reproduces")
    assert pins(finding) == faults
    replayed = replay_as_printed(finding)
    assert replayed.returncode == 1
    assert finding["id"] in replayed.stdout
    assert replay_as_printed(finding, "--faults", "off").returncode == 0
    assert replay_as_printed(finding, "--faults", "-" + faults[0][0]).returncode == 0


@pytest.mark.parametrize(
    ("bug", "words"),
    [
        ("use_null", "allocation 1 failed, during JOIN at line 1"),
        ("use_moved_stack", 'fault "move-stack" at its point 1, during JOIN at line 1'),
    ],
)
def test_faults_are_told_in_words(inject, lpcfuzz, bug, words):
    campaign = inject(bug)
    [finding] = campaign.findings  # however many faults led to it
    assert finding["input"] == b"J"
    assert finding["faults"][0]["text"] == words
    assert finding["faults"][0]["guest"]["opcode_name"] == "JOIN"
    assert lpcfuzz("report", campaign.folder).returncode == 0
    page = html.unescape((campaign.folder / "report.html").read_text())
    for text in finding["summary"], finding["report"], campaign.stdout, page:
        assert words in text


def test_minimize_drops_needless_faults_and_stores_the_rest(machine, lpcfuzz, tmp_path):
    target = machine("use_null")
    (tmp_path / "long").write_bytes(b"NNJNJNJN")
    (tmp_path / "kept").mkdir()
    small = tmp_path / "kept/small"
    minimized = lpcfuzz("minimize", target, "long", "-o", small, "--faults", "alloc:2,alloc:7")
    assert minimized.returncode == 0
    assert small.read_bytes() == b"J"
    assert small.with_suffix(".faults").read_text() == "alloc:1\n"
    assert "1 of 1 inputs failed" in lpcfuzz("replay", target, "kept").stdout

    (tmp_path / "plain").write_bytes(b"NJ")
    options = ["-o", small, "--faults", "alloc:1"]
    assert lpcfuzz("minimize", machine("assert_plainly"), "plain", *options).returncode == 0
    assert not small.with_suffix(".faults").exists()


def test_a_fault_follows_a_cut_that_removes_many_points(build, lpcfuzz, tmp_path):
    (tmp_path / "long").write_bytes(b"+\n+\n!\n+\n")
    options = "-o", "small", "--faults", "gc:101"
    assert lpcfuzz("minimize", build("batches.c"), "long", *options).returncode == 0
    assert (tmp_path / "small").read_bytes() == b"!"
    assert (tmp_path / "small.faults").read_text() == "gc:1\n"


def test_minimize_takes_the_faults_of_a_finding(inject, machine, lpcfuzz):
    [finding] = inject("fail_twice", "--stop-on-finding").findings
    target = machine("fail_twice")
    assert lpcfuzz("minimize", target, finding["folder"] / "input", "-o", "small").returncode == 0
    assert finding["id"] in lpcfuzz("replay", target, "small").stdout


def test_a_history_ends_with_the_faults(inject, replay_as_printed):
    [finding] = inject("need_earlier_input", "--stop-on-finding").findings
    assert finding["status"] == "needs-history"
    assert finding["id"] in replay_as_printed(finding).stdout


def test_an_earlier_input_keeps_the_fault_that_did_the_harm(inject, replay_as_printed):
    [finding] = inject("damage_state", "--stop-on-finding").findings
    assert finding["status"] == "needs-history"
    names = sorted(path.name for path in (finding["folder"] / "history").iterdir())
    assert names == ["0000000", "0000000.faults", "0000001"]
    assert finding["id"] in replay_as_printed(finding).stdout
    [rechecked] = inject("damage_state", "--faults", "off", runs=0).findings
    assert rechecked["status"] == "needs-history"


@pytest.mark.parametrize("bug", ["crash_either_way", "fail_guest_either_way"])
def test_an_input_that_needs_no_fault_replaces_one_that_does(inject, bug):
    [first] = inject(bug, "--max-len", 16).findings
    assert first["faults"]
    [later] = inject(bug, program=b"." * 41 + b"J", runs=0).findings
    assert (later["id"], later["faults"], later["status"]) == (first["id"], [], "reproduces")
    assert "allocation" not in later["summary"]


def test_a_resumed_campaign_confirms_a_finding_with_its_faults(inject):
    inject("use_null", "--stop-on-finding")
    [finding] = inject("use_null", "--faults", "off", runs=0).findings
    assert (finding["status"], pins(finding)) == ("reproduces", [("alloc", 1)])


def test_a_finding_without_the_key_has_no_faults(inject, replay_as_printed):
    [finding] = inject("assert_plainly", "--faults", "off", program=b".J", runs=0).findings
    path = finding["folder"] / "finding.json"
    record = json.loads(path.read_text())
    for key in "faults", "assertion", "null_at_fault":
        del record[key]
    path.write_text(json.dumps(record))
    assert replay_as_printed(finding).returncode == 1
    assert len(inject("assert_plainly", "--faults", "off", program=b".J", runs=0).findings) == 1


@pytest.mark.parametrize("flags", [(), ASAN, ("-DPROGRAM",)])
def test_an_exit_right_after_a_fault_is_no_finding(inject, machine, lpcfuzz, flags):
    campaign = inject("exit_cleanly", flags=flags, runs=500)
    assert (campaign.status, campaign.findings) == (0, [])
    assert ("--faults -alloc" in campaign.stderr) == ("-DPROGRAM" not in flags)
    target = machine("exit_cleanly", *flags)
    assert lpcfuzz("replay", target, "seeds", "--faults", "alloc:4").returncode == 0


def test_aborts_right_after_a_fault_are_one_finding(inject):
    [finding] = inject("abort_anywhere").findings
    assert "--faults -alloc" in finding["report"]


@pytest.mark.parametrize("flags", [(), ASAN])
def test_unchecked_allocations_are_grouped(inject, flags):
    campaign = inject("use_many_nulls", "--max-len", 16, flags=flags, runs=60000)
    assert [finding["null_at_fault"] for finding in campaign.findings] == [True] * 5
    assert "5 use a null pointer right after the fault alloc" in campaign.stdout
    assert "and 2 more" in campaign.stdout
    assert "--faults -alloc" in campaign.stdout
    assert campaign.stderr.count("new finding") == 3


def test_a_wild_write_is_not_grouped(inject):
    campaign = inject("use_moved_stack", "--stop-on-finding")
    assert not campaign.findings[0]["null_at_fault"]
    assert "null pointer" not in campaign.stdout


@pytest.mark.parametrize("flags", [("-O2",), ASAN, ("-DPROGRAM",)])
def test_each_assertion_is_one_finding_with_its_text(inject, flags):
    campaign = inject("fail_assertions", flags=flags, runs=500 if "-DPROGRAM" in flags else 30000)
    conditions = sorted(finding["assertion"] for finding in campaign.findings)
    assert conditions == ["key != NULL", "value != NULL"]
    for finding in campaign.findings:
        assert "in check_both at machine.c:" in finding["summary"]
        for text in finding["summary"], finding["report"], campaign.stdout:
            assert f"Assertion `{finding['assertion']}' failed" in text


def test_a_handler_of_the_targets_own_is_quoted(inject):
    campaign = inject("use_own_handler", flags=("-O0",), runs=30000)
    messages = sorted(finding["assertion"] for finding in campaign.findings)
    assert messages == ["assertion failed: has_key", "assertion failed: has_value"]
    assert all(message in campaign.stdout for message in messages)
