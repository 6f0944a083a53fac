"""Stopping, resuming, several jobs, and a disk or a target that changes meanwhile."""

import hashlib
import json
import resource
import shutil
import signal

import pytest


def test_a_campaign_resumes(build, fuzz):
    first = fuzz(build("tally.c"), "--runs", 2000)
    stats, corpus, known = first.stats, first.corpus, [f["id"] for f in first.findings]
    second = fuzz(build("tally.c"), "--runs", 1000)
    assert second.stats["executions"] == 3000
    assert second.stats["seconds"] > stats["seconds"]
    assert second.stats["features"]["values"] >= stats["features"]["values"] > 5
    assert set(corpus) <= set(second.corpus)
    assert known == [finding["id"] for finding in second.findings][: len(known)] != []
    assert not any(name in second.stderr for name in known)


@pytest.mark.parametrize("file", ["stats.json", "writers/*/totals.json", "findings/*/finding.json"])
def test_a_later_format_is_refused(build, fuzz, file):
    path = next(fuzz(build("two_bugs.c"), "--runs", 2000).folder.glob(file))
    later = json.dumps(json.loads(path.read_text()) | {"format": 2})
    path.write_text(later)
    refused = fuzz(build("two_bugs.c"), "--runs", 10)
    assert (refused.status, path.read_text()) == (2, later)
    assert "newer lpcfuzz" in refused.stderr


def test_a_rebuilt_target_keeps_the_corpus_and_marks_what_is_fixed(build, fuzz, tmp_path):
    target = shutil.copy(build("two_bugs.c"), tmp_path / "target")
    corpus = fuzz(target, "--runs", 5000).corpus
    shutil.copy(build("two_bugs.c", "-DFIXED"), target)
    after = fuzz(target, "--runs", 0)
    assert {f["input"]: f["reproduces"] for f in after.findings} == {b"A": True, b"B": False}
    assert after.corpus == corpus
    assert after.stats["features"]["edges"] > 0


def test_jobs_share_their_finds(build, fuzz):
    options = [build("two_roles.c"), "--stop-on-finding", "--without", "strings"]
    assert fuzz(*options, "--jobs", 2).status == 1
    # No process is the first any more, so none has a way to the secret.
    assert fuzz(*options, "--jobs", 2, "--runs", 200_000, out="unaided").status == 0


def test_two_supervisors_share_a_folder(build, start, fuzz, tmp_path):
    other = start(build("exact.c"))
    other.stderr.readline()
    fuzz(build("exact.c"), "--runs", 1000)
    other.terminate()
    other.communicate()
    totals = [json.loads(path.read_text()) for path in tmp_path.glob("out/writers/*/totals.json")]
    stats = json.loads((tmp_path / "out/stats.json").read_text())
    assert stats["executions"] == sum(own["executions"] for own in totals)
    assert len(totals) == 2


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        (["--runs", 1000], "done with its runs"),
        (["--time", 0.2], "out of time"),
        (["--stop-on-plateau", 0.2], "stopped on a plateau"),
        (["--stop-on-finding"], "stopped at a finding"),
    ],
)
def test_each_way_to_stop(build, fuzz, option, reason):
    assert f"Campaign {reason}" in fuzz(build("two_bugs.c"), *option).stdout


def test_an_old_finding_does_not_stop_a_resumed_campaign(build, fuzz):
    target = build("two_bugs.c", "-DFIXED")
    assert fuzz(target, "--stop-on-finding").status == 1
    assert "done with its runs" in fuzz(target, "--stop-on-finding", "--runs", 3000).stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_ends_with_a_summary(build, start, tmp_path, number):
    supervisor = start(build("exact.c"))
    assert " runs " in supervisor.stderr.readline()
    supervisor.send_signal(number)
    summary, _ = supervisor.communicate()
    executions = json.loads((tmp_path / "out/stats.json").read_text())["executions"]
    assert supervisor.returncode == 0
    assert f"Campaign interrupted: {executions} executions" in summary
    assert not list(tmp_path.glob("out/writers/*/scratch"))


@pytest.mark.parametrize(
    ("source", "room"), [("by_name.c", 100), ("by_name.c", 1000), ("two_bugs.c", 1000)]
)
def test_a_full_disk(build, fuzz, folder_of, source, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    arguments = [build(source), "--seeds", folder_of("seeds", b"A" * 2000), "--runs", 0]
    full = fuzz(*arguments, preexec_fn=limit)
    assert full.status == 2
    assert "cannot write" in full.stderr
    assert "File too large" in full.stderr
    assert all(hashlib.sha1(f.read_bytes()).hexdigest() == f.name for f in full.corpus)
    assert not full.findings
    assert not list(full.folder.glob("writers/*/scratch"))
    assert fuzz(*arguments).status != 2
