"""Whatever a target does to its process, the input is saved and the campaign goes on."""

import subprocess

import psutil
import pytest
from waiting import eventually


@pytest.mark.parametrize(
    ("scene", "kind", "summary"),
    [
        ("exits", "crash", "exit with status 0 in exits at unruly.c:"),
        ("exits_at_once", "crash", "exit with status 0"),
        ("is_killed", "crash", "SIGKILL"),
        ("sleeps", "timeout", "no end after 0.2 s in sleeps"),
        ("spins_deaf", "timeout", "no end after 0.2 s"),
        ("handles_faults", "crash", "SIGSEGV"),
        ("overflows", "crash", "stack-overflow in recurse"),
        ("overflows_in_thread", "crash", "SIGSEGV"),
        ("asks_thread", "crash", "SIGSEGV in answer"),
        ("wanders", "crash", "SIGABRT in wanders"),
        ("babbles", "timeout", "no end after 0.2 s in babbles"),
    ],
)
def test_the_guilty_input_is_saved(play, replay_as_printed, scene, kind, summary):
    campaign = play("unruly.c", scene, timeout=0.2 if kind == "timeout" else 10, runs=15)
    (finding,) = campaign.findings
    assert (finding["kind"], finding["input"], finding["status"]) == (kind, b"!", "reproduces")
    assert finding["summary"].startswith(summary)
    assert (campaign.status, campaign.stats["executions"]) == (1, 15)
    assert len(campaign.stdout + campaign.stderr + finding["report"]) < 30_000
    if scene != "babbles":
        assert finding["id"] in replay_as_printed(finding).stdout


def processes_of(target):
    return [p for p in psutil.process_iter(["exe"]) if p.info["exe"] == str(target)]


def test_no_child_outlives_the_campaign_or_is_a_finding(build, play):
    (finding,) = play("unruly.c", "forks").findings
    assert finding["summary"].startswith("SIGABRT in forks")
    assert not processes_of(build("unruly.c"))


def test_nothing_outlives_a_killed_supervisor(build, tools, tmp_path):
    target = build("unruly.c")
    command = [tools / "lpcfuzz", "run", target, "--max-len", "1", "--", "forks"]
    with subprocess.Popen(command, cwd=tmp_path) as supervisor:
        try:
            eventually(lambda: len(processes_of(target)) >= 4)
        finally:
            supervisor.kill()
    eventually(lambda: not processes_of(target))


def test_a_library_that_comes_and_goes_is_covered(build, play):
    library = build("plugin.c", "-shared", "-fPIC")
    campaign = play("plugin_host.c", f"loads {library}", "--stop-on-finding", runs=100_000)
    (finding,) = campaign.findings
    assert finding["input"] == b"plug"
    assert finding["summary"].startswith("SIGABRT in plugin_parse at plugin.c:")
    assert any(entry.read_bytes().startswith(b"plu") for entry in campaign.corpus)


@pytest.mark.parametrize("reach", [64, 4096, 100_000, 4_000_000])
def test_a_wild_write_does_not_end_the_campaign_or_spoil_its_figures(play, reach):
    campaign = play("unruly.c", f"scribbles {reach}", runs=200)
    assert campaign.status == 1
    assert 200 <= campaign.stats["executions"] < 1000
    assert campaign.stats["rejected"] == 0
    assert 0 < campaign.stats["features"]["edges"] < 100
    assert "-fsanitize=address" in campaign.stderr
