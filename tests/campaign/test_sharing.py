"""Several writers on one folder, and the script that starts them under Slurm."""

import hashlib
import json
import os
import random
import shlex
import subprocess
import time

import pytest

SECRET = "only another writer has this"


class Peer:
    """A writer on another host, as its files show it."""

    def __init__(self, out):
        self.out, self.folder = out, out / "writers/far-1"
        self.folder.mkdir(parents=True)

    def save(self, **figures):
        totals = {"format": 1, "host": "far", "running": 1, "time": time.time()} | figures
        (self.folder / "totals.json").write_text(json.dumps(totals))

    def store(self, content):
        name = hashlib.sha1(content).hexdigest()
        (self.out / "corpus" / name).write_bytes(content)
        return f"+{name}\n".encode()

    def append(self, data):
        with (self.folder / "journal").open("ab") as journal:
            journal.write(data)


def status(lpcfuzz):
    return json.loads(lpcfuzz("status", "out", "--json").stdout or "{}")


def test_a_find_is_taken_up_from_a_journal_and_not_from_a_listing(build, start, tmp_path):
    campaign = start(build("exact.c"), "--stop-on-finding", "--", SECRET)
    campaign.stderr.readline()
    peer = Peer(tmp_path / "out")
    line = peer.store(SECRET.encode())
    junk = random.Random(1).randbytes(100_000).replace(b"\0", b"\n")
    peer.append(b"format 1\n+../../etc/passwd\n!../x\n" + junk + b"\n" + line[:20])
    with pytest.raises(subprocess.TimeoutExpired):
        campaign.wait(1.5)
    peer.append(line[20:])
    assert campaign.wait(30) == 1


def test_a_bug_that_all_hit_at_once_is_one_whole_finding(build, start, lpcfuzz, tmp_path):
    target = build("two_bugs.c", "-DFIXED")
    campaigns = [start(target, "--runs", 50_000, "--seed", seed) for seed in range(4)]
    for campaign in campaigns:
        campaign.communicate(timeout=60)
    (finding,) = (tmp_path / "out/findings").iterdir()
    record = json.loads((finding / "finding.json").read_text())
    assert (record["status"], (finding / "input").read_bytes()) == ("reproduces", b"A")
    assert status(lpcfuzz)["findings"] == 1


def test_one_writers_finding_stops_the_others(build, start, fuzz, folder_of):
    other = start(build("exact.c"), "--stop-on-finding", "--", SECRET)
    other.stderr.readline()
    fuzz(
        build("exact.c"), "--seeds", folder_of("seeds", SECRET.encode()), "--runs", 0, "--", SECRET
    )
    assert "the token (from another writer)" in other.communicate(timeout=30)[1]
    assert other.returncode == 1


def test_nothing_is_deleted_while_another_writer_runs(build, fuzz, tmp_path):
    def removals(out):
        run = fuzz(build("../../check/targets/noisy.c"), "--runs", 20_000, "--jobs", 2, out=out)
        return sum(path.read_text().count("\n-") for path in run.folder.glob("writers/*/journal"))

    Peer(tmp_path / "shared").save()
    assert removals("shared") == 0 < removals("alone")


def test_status_and_report_add_the_writers_up(build, fuzz, lpcfuzz, tmp_path):
    target = build("../../check/targets/fixed_guest.c")
    fuzz(target, "--runs", 1000, "--writer", "one")
    corpus = fuzz(target, "--runs", 2000, "--writer", "other").corpus
    peer = Peer(tmp_path / "out")
    peer.save(executions=4000, warnings=["far away"])
    expected = {"executions": 7000, "writers": 3, "running": 1, "corpus_size": len(corpus)}
    assert status(lpcfuzz).items() >= (expected | {"warnings": ["far away"]}).items()
    lpcfuzz("report", "out")
    assert "executions<dd>7.0k" in (tmp_path / "out/report.html").read_text()

    peer.save(time=time.time() - 600)
    assert status(lpcfuzz)["running"] == 0
    assert "must not hold a slash" in fuzz(target, "--writer", "../x").stderr


def test_without_slurm_the_script_is_printed_and_works(build, lpcfuzz, tmp_path):
    word = "it's $(touch pwned)\n`x` \"\\"
    options = ["--nodes", 3, "--jobs", 2, "--out", "a b", "--stop-on-finding", "--runs", 0]
    options += ["--seed", 7, "--seeds", "seed", "--sbatch=--mem=1G\nrm x", "--", word]
    (tmp_path / "seed").write_text(word)
    result = lpcfuzz("cluster", build("exact.c"), *options, env={"PATH": str(tmp_path)})
    assert result.returncode == 2
    assert "no sbatch on the PATH" in result.stderr
    for line in ["--array=0-2", "--cpus-per-task=2", "--requeue", "--mem=1G\\x0arm x"]:
        assert f"\n#SBATCH {line}\n" in result.stdout
    printed = lpcfuzz("cluster", build("exact.c"), "--print-script", *options)
    assert (printed.returncode, printed.stdout) == (0, result.stdout)

    task = os.environ | {"SLURM_ARRAY_JOB_ID": "9", "SLURM_ARRAY_TASK_ID": "2"}
    ran = subprocess.run(["bash", "-c", result.stdout], cwd="/", env=task, capture_output=True)
    assert ran.returncode == 1
    assert b"option=seed=9\0" in (tmp_path / "a b/writers/slurm-9-2-1/command").read_bytes()
    assert not (tmp_path / "pwned").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "needs --nodes"),
        ("--nodes 1 --seeds absent", "absent"),
        ("--nodes 1 --sbatch x", "'x'"),
    ],
)
def test_cluster_refuses_what_would_fail_every_task(build, lpcfuzz, options, cause):
    result = lpcfuzz("cluster", build("exact.c"), "--print-script", *shlex.split(options))
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
