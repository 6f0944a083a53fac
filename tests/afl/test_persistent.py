"""Sources that were written for AFL++'s persistent mode and deferred start."""

import os
import re
import subprocess

import pytest

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
LIMIT = ["--max-rss", 512]


def environment(**variables):
    return os.environ | {name: str(value) for name, value in variables.items()}


@pytest.fixture
def looping(build):
    return build("looping.c", *STRICT)


@pytest.fixture
def deferred(build):
    """With lld's LTO, which puts the program's counters and constructors after the engine's."""
    return build("deferred.cc", "-Wall", "-Werror", "-flto", "-fuse-ld=lld")


@pytest.fixture
def inputs(tmp_path):
    def inputs(*texts):
        (tmp_path / "in").mkdir()
        for number, text in enumerate(texts):
            (tmp_path / "in" / str(number)).write_text(text)
        return "in"

    return inputs


@pytest.fixture
def replay(lpcfuzz, inputs):
    """Gives all that the target printed."""

    def replay(target, texts, *arguments, **variables):
        env = environment(UNRULY=1, **variables)
        process = lpcfuzz("replay", target, inputs(*texts), *LIMIT, *arguments, env=env)
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout + process.stderr

    return replay


def turns_in(output):
    return re.findall(r"turn (\d+): say ?(\w*)", output)


@pytest.mark.parametrize(
    ("variables", "arguments"),
    [
        ({}, []),
        ({"SOURCE": "read"}, []),
        ({"SOURCE": "stdio"}, []),
        ({"SOURCE": "stdio"}, ["--", "@@"]),
        ({"SOURCE": "stdio"}, ["--sandbox", "--", "@@"]),
    ],
    ids=["buffer", "read", "stdio", "file", "sandbox"],
)
def test_each_turn_has_its_input_until_the_count(looping, replay, variables, arguments):
    words = ["longest", "b", "cc", "d", "e"]
    output = replay(looping, [f"say {word}" for word in words], *arguments, TURNS=3, **variables)
    assert turns_in(output) == list(zip("12312", words, strict=True))
    assert output.count("setting up") == 1


@pytest.mark.parametrize("variables", [{"TURNS": 1}, {}], ids=["one turn", "no loop"])
def test_every_input_may_be_the_first(looping, replay, variables):
    assert turns_in(replay(looping, ["say", "say"], **variables)) == [("1", "")] * 2


def test_without_init_main_starts_anew_and_an_exit_is_no_failure(build, replay):
    target = build("looping.c", "-DNO_INIT", "-xc++", "-fsanitize=memory")
    output = replay(target, ["say a", "say b", "quit", "say c"], TURNS=100)
    assert turns_in(output) == [("1", "a"), ("2", "b"), ("1", "c")]
    assert output.count("setting up") == 2


@pytest.mark.parametrize("turns", [7, 10_000])
def test_the_search_goes_on_across_processes(looping, fuzz, turns):
    options = [*LIMIT, "--runs", 5000, "--stop-on-finding"]
    (finding,) = fuzz(looping, *options, env=environment(TURNS=turns)).findings
    assert finding["summary"].startswith("SIGABRT in obey at looping.c:")
    assert re.search(r"#\d+ .*main .*looping.c:", finding["report"])


def test_failures_are_found_and_minimized(looping, fuzz, inputs):
    seeds = inputs("fine", "boom! and more", "spin", "quit")
    options = [*LIMIT, "--seeds", seeds, "--runs", 0, "--timeout", 0.2]
    campaign = fuzz(looping, *options, env=environment(TURNS=100, UNRULY=1))
    found = {f["kind"]: (f["input"], f["reproduces"]) for f in campaign.findings}
    assert found == {"crash": (b"boom!", True), "timeout": (b"spin", True)}
    assert all(" in obey" in finding["summary"] for finding in campaign.findings)


@pytest.mark.parametrize(
    ("word", "summary"),
    [
        ("over", "stack-buffer-overflow"),
        ("child", "stack-buffer-overflow"),
        ("leak", "memory leak"),
    ],
)
def test_a_sanitizers_report_is_kept(build, lpcfuzz, inputs, tmp_path, word, summary):
    """The buffer is main's, so it stays checked although the engine has run meanwhile."""
    target, env = build("looping.c", "-fsanitize=address"), environment(TURNS=100, UNRULY=1)
    replay = lpcfuzz("replay", target, inputs("fine", word, "fine"), *LIMIT, env=env)
    assert re.findall(r"FAIL (in/\d)", replay.stdout) == ["in/1"]
    assert summary in replay.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize(
    ("word", "summary"), [("child", "stack-buffer-overflow"), ("fine", "memory leak")]
)
def test_with_no_loop_nothing_is_excused(build, lpcfuzz, inputs, tmp_path, word, summary):
    target = build("looping.c", "-fsanitize=address")
    replay = lpcfuzz("replay", target, inputs(word), *LIMIT, env=environment(UNRULY=1))
    assert summary in replay.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize(
    ("how", "differ"), [("off and on", True), ("off", False), ("discard", False), ("skip", False)]
)
def test_selective_coverage(looping, fuzz, inputs, how, differ):
    options = [*LIMIT, "--seeds", inputs("0", "1", "2", "3"), "--runs", 0]
    campaign = fuzz(looping, *options, env=environment(TURNS=3, SELECT=how))
    assert campaign.status == 0
    assert (len({entry.read_bytes() for entry in campaign.corpus} & {b"1", b"2"}) == 2) == differ
    assert (campaign.stats["rejected"] > 0) == (how == "skip")


def test_init_alone_sets_up_once_and_forks_for_each_input(deferred, replay):
    output = replay(deferred, ["first", "second"])
    assert re.findall(r"run \d: \w+", output) == ["run 1: first", "run 1: second"]
    assert (output.count("constructed"), output.count("setting up")) == (1, 1)


def test_coverage_may_start_off(deferred, fuzz, inputs):
    campaign = fuzz(deferred, *LIMIT, "--seeds", inputs("x", "xx"), "--runs", 0)
    assert {entry.read_bytes() for entry in campaign.corpus} - {b""} == {b"xx"}


def test_a_program_that_misses_its_init_is_refused(looping, fuzz):
    campaign = fuzz(looping, *LIMIT, "--runs", 10, "--", "too", "many")
    assert campaign.status == 2
    assert "before it reached __AFL_INIT" in campaign.stderr


def test_by_hand_it_reads_standard_input_once(looping):
    env = environment(TURNS=100, UNRULY=1)
    output = subprocess.check_output([looping], input="say hello", text=True, env=env)
    assert output == "setting up\nturn 1: say hello\n"


def test_our_headers_do_not_take_us_for_afl(tools):
    command = [tools / "lpcfuzz-cc", "-E", "-xc", "-"]
    text = subprocess.check_output(command, input="#include <lpcfuzz/heap.h>\n", text=True)
    assert "__afl_" not in text
