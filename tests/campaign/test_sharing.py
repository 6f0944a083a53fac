"""Several writers on one folder, and the script that starts them under Slurm."""

import hashlib
import json
import os
import random
import re
import shlex
import subprocess
import time

import pytest
from waiting import eventually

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


def test_nothing_is_deleted_while_another_writer_runs(build, fuzz, folder_of, tmp_path):
    seeds = folder_of("seeds", *(b"a" * size for size in range(1, 13)))
    options = ["--seeds", seeds, "--runs", 0, "--jobs", 2, "--feedback", "progress"]

    def removals(out):
        run = fuzz(build("slow_records.c"), *options, out=out)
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
    for line in ["--array=0-2", "--cpus-per-task=2", "--requeue", r'--mem="1G\\x0arm x"']:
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


@pytest.mark.parametrize("damage", ["zeros", "many zeros", "begun anew"])
def test_a_damaged_journal_is_still_followed(build, start, tmp_path, damage):
    peer = Peer(tmp_path / "out")
    peer.append(b"format 1\n" + b"-gone\n" * 100)
    campaign = start(build("exact.c"), "--stop-on-finding", "--", SECRET)
    campaign.stderr.readline()
    if damage == "begun anew":
        (peer.folder / "journal").unlink()
    zeros = bytes({"zeros": 10, "many zeros": 100_000}.get(damage, 0))
    peer.append(zeros + peer.store(SECRET.encode()))
    assert campaign.wait(30) == 1


@pytest.mark.parametrize("lost", ["findings", "findings/*", "findings/*/finding.json"])
def test_a_deleted_finding_is_saved_again(build, start, tmp_path, lost):
    def is_checked():
        records = tmp_path.glob("out/findings/*/finding.json")
        return any(json.loads(path.read_text())["reproduces"] for path in records)

    campaign = start(build("two_bugs.c", "-DFIXED"), "--max-len", 1)
    eventually(is_checked)
    next((tmp_path / "out").glob(lost)).rename(tmp_path / "away")
    eventually(is_checked)
    assert campaign.poll() is None


def test_a_resumed_writer_tells_of_a_finding_that_it_had_not(build, fuzz):
    first = fuzz(build("two_bugs.c", "-DFIXED"), "--runs", 2000)
    (journal,) = first.folder.glob("writers/*/journal")
    journal.write_text("format 1\n")
    fuzz(build("two_bugs.c", "-DFIXED"), "--runs", 0)
    assert f"\n!{first.findings[0]['id']}\n" in journal.read_text()


def test_figures_that_a_power_cut_emptied_do_not_stop_a_writer(build, fuzz):
    folder = fuzz(build("exact.c"), "--runs", 100).folder
    for path in folder.rglob("*.json"):
        path.write_text("")
    assert fuzz(build("exact.c"), "--runs", 100).stats["executions"] == 100


def test_cluster_takes_a_python_file_if_it_is_there(lpcfuzz, tmp_path):
    command = ["cluster", "my shop.py:buy", "--nodes", 1, "--print-script"]
    assert "cannot use my shop.py: No such file" in lpcfuzz(*command).stderr
    (tmp_path / "my shop.py").touch()
    assert lpcfuzz(*command).stdout.endswith(" 'my shop.py:buy'\n")


def test_another_writers_past_is_not_shown_as_speed(build, start, tmp_path):
    campaign = start(build("exact.c"))
    campaign.stderr.readline()
    Peer(tmp_path / "out").save(executions=10**12, seconds=2e9)
    line = next(line for line in campaign.stderr if "T runs" in line)
    assert re.search(r"\([\d.]+k?/s\)", line)
