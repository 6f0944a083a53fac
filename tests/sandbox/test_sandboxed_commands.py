"""Every command that runs the target takes --sandbox, or inherits it from a campaign folder."""

import json
import os
import subprocess

import pytest
from waiting import eventually

SUGGESTION = "so an input may run commands"


@pytest.fixture
def watched(outside):
    """An environment in which deeds.c makes outside/escaped if it ever starts unconfined."""
    return os.environ | {"DEED_AT_START": f"create {outside}/escaped"}


@pytest.mark.parametrize("sanitizer", ["address", "memory", "thread"])
def test_findings_are_confirmed_and_minimized(build, kind, fuzz, inputs, sanitizer):
    expected = {"abort": "SIGABRT in carry_out at deeds.c"}
    if sanitizer == "address":
        expected |= {"overflow 1": "heap-buffer-overflow", "leak": "leak"}
    seeds = inputs(*[f"{deed} and more" for deed in expected])
    target = build("deeds.c", *kind, f"-fsanitize={sanitizer}")
    campaign = fuzz(target, "--sandbox", "--seeds", seeds, "--runs", 0, "--timeout", 20)
    found = {finding["input"].decode(): finding for finding in campaign.findings}
    assert found.keys() == expected.keys()
    for deed, summary in expected.items():
        assert summary in found[deed]["summary"]
        assert found[deed]["reproduces"]
        assert " --sandbox" in found[deed]["report"]


def test_a_hang_is_a_finding(build, kind, lpcfuzz, inputs):
    options = ["--sandbox", "--timeout", 0.1]
    replay = lpcfuzz("replay", build("deeds.c", *kind), inputs("hang"), *options)
    assert "timeout: no end after 0.1 s in " in replay.stdout
    assert "deeds.c:" in replay.stdout


def test_commands_inherit_it_from_the_folder(build, fuzz, lpcfuzz, inputs, outside, watched):
    target = build("deeds.c")
    seeds = inputs("abort now", "stream-pair")
    campaign = fuzz(target, "--sandbox", "--seeds", seeds, "--runs", 0, out="all/out", env=watched)
    finding = campaign.findings[0]["folder"] / "input"
    links = inputs()
    (links / "link").symlink_to(finding)
    (links.parent / "other/writers").mkdir(parents=True)
    for command in [
        ["run", target, "--out", "all/out", "--runs", 0, "--jobs", 2],
        ["run", target, "--out", "seeded", "--seeds", "all/out", "--runs", 0],
        ["replay", target, finding],
        ["replay", target, "all"],
        ["replay", target, links],
        ["minimize", target, finding, "-o", "smaller"],
        ["merge", target, "other", "all/out/corpus"],
        ["replay", target, "other"],
        ["check", target, "--out", "all/out", "--max-len", 1],
        ["compare", target, "--seeds", "all/out", "--runs", 0],
    ]:
        result = lpcfuzz(*command, env=watched)
        assert result.returncode < 2, result.stderr
        assert "using --sandbox, because of" in result.stderr, command
    assert lpcfuzz("report", "all/out", "--lcov", env=watched).returncode == 0
    direct = subprocess.run([target, finding], capture_output=True, text=True, check=False)
    assert "needs --sandbox" in direct.stderr
    assert "abort" not in direct.stderr
    assert not (outside / "escaped").exists()

    (campaign.folder / "needs-sandbox").unlink()
    lpcfuzz("replay", target, finding, env=watched)
    assert (outside / "escaped").exists()


def test_a_run_without_it_leaves_a_folder_that_gets_it(build, fuzz, tools, tmp_path):
    target = build("harmless.c")
    command = [tools / "lpcfuzz", "run", target, "--out", tmp_path / "out", "--time", "60"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        eventually((tmp_path / "out/stats.json").exists)
        fuzz(target, "--sandbox", "--runs", 0)
        assert "another run now uses" in first.stderr.read()
    assert first.returncode == 2


def test_a_cluster_passes_it_on(build, lpcfuzz):
    options = ["--nodes", 2, "--sandbox", "--print-script"]
    assert "--sandbox" in lpcfuzz("cluster", build("harmless.c"), *options).stdout


def test_it_does_not_change_the_search(build, fuzz):
    plain = fuzz(build("harmless.c"), "--runs", 5000, out="plain")
    confined = fuzz(build("harmless.c"), "--runs", 5000, "--sandbox", out="confined")
    assert confined.stats["executions"] == 5000
    assert [path.name for path in confined.corpus] == [path.name for path in plain.corpus]


def test_run_suggests_it(build, kind, fuzz):
    target = build("deeds.c", *kind)
    assert f"imports system, {SUGGESTION}" in fuzz(target, "--runs", 0).stderr
    assert SUGGESTION not in fuzz(target, "--runs", 0, "--sandbox").stderr


def test_a_librarys_imports_count(build, fuzz):
    lua = build("stock_lua.c", "-I/usr/include/lua5.4", "-llua5.4")
    assert SUGGESTION in fuzz(lua, "--runs", 0).stderr


@pytest.mark.parametrize("flags", [[], ["-fsanitize=address"]], ids=["plain", "asan"])
def test_the_imports_of_the_engine_and_a_sanitizer_do_not(build, fuzz, flags):
    campaign = fuzz(build("harmless.c", *flags), "--runs", 0)
    assert campaign.status == 0
    assert SUGGESTION not in campaign.stderr


def test_check_suggests_it(build, lpcfuzz):
    def output(*options):
        # No deed has so short a name.
        options = ["--runs", 10, "--max-len", 1, "--json", *options]
        return json.dumps(json.loads(lpcfuzz("check", build("deeds.c"), *options).stdout))

    assert '"no-sandbox"' in output()
    assert '"no-sandbox"' not in output("--sandbox")
