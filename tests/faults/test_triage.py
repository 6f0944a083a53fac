"""One finding for each bug, with an input that shows that bug."""

import re


def test_a_crash_that_needs_an_earlier_input_comes_with_it(play, replay_as_printed):
    (finding,) = play("many_bugs.c", "needs_arming", seeds=[b"a", b"arm!", b"fire!"]).findings
    history = [path.read_bytes() for path in sorted((finding["folder"] / "history").iterdir())]
    assert (finding["status"], history) == ("needs-history", [b"arm!", b"fire!"])
    assert finding["id"] in replay_as_printed(finding).stdout


def test_each_caller_of_a_panic_helper_is_a_finding(play):
    findings = play("many_bugs.c", "panics", flags=["-O2"], seeds=[b"a", b"b", b"c"]).findings
    assert sorted(finding["input"] for finding in findings) == [b"a", b"b", b"c"]


def test_a_hundred_paths_to_a_bug_are_one_finding(play):
    seeds = [bytes([path]) + bug for path in range(100) for bug in (b"a", b"w")]
    findings = play("many_bugs.c", "has_many_paths", seeds=seeds, runs=210).findings
    summaries = sorted(finding["summary"].split(" at ")[0] for finding in findings)
    assert summaries == ["SIGABRT in store", "SIGSEGV in store"]


def test_minimizing_stays_on_the_first_bug(build, play, lpcfuzz, tmp_path):
    long = b"some text ! and some more"
    (finding,) = play("many_bugs.c", "hides_a_shorter_bug", seeds=[long], runs=2).findings
    assert (finding["summary"][:7], len(finding["input"])) == ("SIGSEGV", 6)

    target = build("many_bugs.c")
    lpcfuzz("minimize", target, "seeds/000", "-o", "small", "--", "hides_a_shorter_bug")
    assert len((tmp_path / "small").read_bytes()) == 6


def test_the_search_gets_past_a_crash_on_every_seed(play):
    campaign = play("many_bugs.c", "mostly_crashes", seeds=[b"abc", b"bcd"], runs=3000)
    assert [finding["summary"][:7] for finding in campaign.findings] == ["SIGSEGV", "SIGABRT"]
    assert campaign.stderr.count("new finding") == 2


def test_a_crash_on_one_input_in_a_thousand_does_not_stop_exploration(play):
    campaign = play("many_bugs.c", "sometimes_crashes", runs=150_000)
    assert len(campaign.findings) == 1
    assert campaign.stats["features"]["values"] == 12


def test_an_ignored_finding_is_not_saved_or_counted(play):
    seeds = [b"0a", b"0w"]
    campaign = play("many_bugs.c", "has_many_paths", "--ignore", "SIGSEGV*store", seeds=seeds)
    (finding,) = campaign.findings
    assert (campaign.status, finding["summary"][:7]) == (1, "SIGABRT")
    options = ("--ignore", "SIGSEGV", "--ignore", finding["id"])
    assert play("many_bugs.c", "has_many_paths", *options, seeds=seeds).status == 0


def test_a_crash_says_where_the_guest_was(play):
    (finding,) = play("many_bugs.c", "interprets").findings
    guest = finding["guest"]
    assert (guest["unit"], guest["pc"], guest["height"]) == ("0xabc", 103, 6)
    assert [step["pc"] for step in guest["steps"]] == [100, 101, 102, 103]
    assert "unit 0xabc at pc 103, height 6" in finding["report"]


def test_a_stack_names_the_c_library_and_ends_at_the_harness(play):
    (finding,) = play("unruly.c", "exits").findings
    functions = re.findall(r"^    #\d+ (\w+)", finding["report"], re.MULTILINE)
    assert functions[-3:] == ["exit", "exits", "LLVMFuzzerTestOneInput"]
    assert "last_words.c" not in finding["report"]
