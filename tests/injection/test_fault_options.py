"""--faults, and -faults for a harness that is started directly."""

import re
import shlex
import subprocess

import pytest


@pytest.mark.parametrize(
    ("faults", "found"),
    [
        ("auto", 1),
        ("off", 0),
        ("alloc", 0),
        ("alloc,move-stack", 1),
        ("-alloc", 1),
        ("-move-stack", 0),
    ],
)
def test_the_list_says_which_faults_are_injected(inject, faults, found):
    campaign = inject("use_moved_stack", "--faults", faults)
    assert len(campaign.findings) == found
    assert "--faults names" not in campaign.stderr


def test_a_name_that_matches_no_point_draws_a_warning(inject):
    campaign = inject("use_null", "--faults", "aloc")
    assert campaign.status == 0
    assert 'no run reached LPC_FAULT("aloc")' in campaign.stderr


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ("", "must not be empty"),
        ("alloc,", "a fault's name is"),
        ("a b", "a fault's name is"),
        ("x" * 32, "a fault's name is"),
        ("alloc,-gc", "either the names to use"),
        ("alloc,off", "off must stand alone"),
        ("alloc:0", "counted from 1"),
        ("alloc:x", "counted from 1"),
        ("alloc:4294967296", "counted from 1"),
        ("-alloc:1", "only a whole name"),
        ("alloc:1,gc", "to every name, or to none"),
        ("a:1,a:2,a:3,a:4,a:5", "at most 4 faults"),
        (",".join(f"n{i}" for i in range(17)), "at most 16 names"),
    ],
)
def test_a_bad_list_is_refused(lpcfuzz, faults, cause):
    refused = lpcfuzz("replay", "target", "input", "--faults", faults)
    assert refused.returncode == 2
    assert cause in refused.stderr


@pytest.mark.parametrize("command", ["run", "check", "compare", "cluster"])
def test_only_a_replay_can_pin_a_fault(lpcfuzz, command):
    refused = lpcfuzz(command, "target", "--faults", "alloc:3")
    assert refused.returncode == 2
    assert "only replay and minimize" in refused.stderr


def test_a_pin_chooses_the_point(machine, seeds, lpcfuzz):
    def replay(pin):
        return lpcfuzz("replay", machine("use_null"), seeds(b"NNJ"), "--faults", pin)

    assert replay("alloc:2").returncode == 0
    assert "allocation 3 failed, during JOIN at line 3" in replay("alloc:3").stdout
    assert "reached only 0 of its faults" in replay("alloc:4").stderr


def test_a_damaged_list_beside_an_input_is_refused(machine, seeds, lpcfuzz):
    (seeds() / "seed.faults").write_text("alloc\n")
    refused = lpcfuzz("replay", machine("use_null"), "seeds/seed")
    assert refused.returncode == 2
    assert "seed.faults must list faults by number" in refused.stderr


def test_cluster_passes_the_list_on(machine, lpcfuzz):
    options = ["--nodes", 2, "--print-script", "--faults", "-alloc"]
    assert "--faults=-alloc" in lpcfuzz("cluster", machine("use_null"), *options).stdout


@pytest.fixture
def start(tmp_path):
    def start(*command):
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=False
        )

    return start


@pytest.mark.parametrize("bug", ["use_null", "fill_cache_first"])
def test_a_harness_injects_faults_only_when_asked(machine, seeds, start, bug):
    command = [machine(bug), "-seed=1", "-runs=3000", seeds(b"NN.NJ.NJ.NJ")]
    assert start(*command).returncode == 0
    fuzzed = start(*command, "-faults=auto")
    assert fuzzed.returncode == 77
    assert "INFO: injected: allocation" in fuzzed.stderr
    target, pin, artifact = shlex.split(re.search("with its faults: (.*)", fuzzed.stderr)[1])
    assert start(target, pin, artifact).returncode == 77
    assert start(target, artifact).returncode == 0

    minimized = start(target, pin, "-minimize_crash=1", artifact)
    command = shlex.split(re.search("with its faults: (.*)", minimized.stderr)[1])
    assert start(*command).returncode == 77


@pytest.mark.parametrize("flag", ["-faults=a b", "-faults=alloc:1"])
def test_a_harness_refuses_a_bad_list(machine, start, flag):
    refused = start(machine("use_null"), flag, "-runs=1")
    assert refused.returncode == 1
    assert "-faults can" in refused.stderr
