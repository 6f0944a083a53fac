"""A network file system's passing errors do not end a campaign, and lasting ones do."""

import errno
import hashlib
import json
import os
import subprocess
from pathlib import Path

import pytest

FOREVER = 10**9


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "failing_files.so"
    source = Path(__file__).parent / "targets/failing_files.c"
    subprocess.run(
        ["clang", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True
    )
    return library


@pytest.fixture
def fuzz_failing(build, fuzz, shim, tmp_path):
    def fuzz_failing(call, cause, times):
        environment = os.environ | {
            "LD_PRELOAD": str(shim),
            "FAILING_FOLDER": str(tmp_path / "out"),
            "FAILING_CALL": call,
            "FAILING_ERRNO": str(cause),
            "FAILING_TIMES": str(times),
        }
        campaign = fuzz(build("exact.c"), "--runs", 100, "--writer", "w", env=environment)
        assert f"injected into {call}" in campaign.stderr
        return campaign

    return fuzz_failing


@pytest.mark.parametrize(
    "call", ["open64", "fopen64", "mkdir", "access", "rename", "write", "lockf64"]
)
def test_a_passing_error_loses_nothing(fuzz_failing, call):
    for executions in (100, 200):
        campaign = fuzz_failing(call, errno.ENOLCK if call == "lockf64" else errno.ESTALE, 2)
        assert campaign.status == 0, campaign.stderr
        assert campaign.stats["executions"] == executions
    [writer] = campaign.folder.glob("writers/*")
    names = {hashlib.sha1(path.read_bytes()).hexdigest() for path in campaign.corpus}
    assert names == {path.name for path in campaign.corpus} != set()
    heading, *news = (writer / "journal").read_text().splitlines()
    assert heading == "format 1"
    assert names <= {line[1:] for line in news}
    assert all(map(json.loads, (writer / "timeline.jsonl").read_text().splitlines()))


def test_without_locks_each_run_is_a_writer_of_its_own(fuzz_failing):
    for writers in (1, 2):
        campaign = fuzz_failing("lockf64", errno.ENOLCK, FOREVER)
        assert campaign.status == 0, campaign.stderr
        assert "gives no locks" in campaign.stderr
        assert (campaign.stats["writers"], campaign.stats["executions"]) == (writers, 100 * writers)


@pytest.mark.parametrize(("cause", "times"), [(errno.ENOSPC, 1), (errno.ESTALE, FOREVER)])
def test_a_full_disk_or_a_lasting_error_ends_the_campaign(fuzz_failing, cause, times):
    campaign = fuzz_failing("write", cause, times)
    assert campaign.status == 2
    assert os.strerror(cause) in campaign.stderr
