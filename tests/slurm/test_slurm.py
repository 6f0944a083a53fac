"""`lpcfuzz cluster` under a real Slurm."""

import json
import re


def test_two_tasks_share_finds_and_one_is_killed_and_requeued(slurm, build, lpcfuzz, tmp_path):
    out = tmp_path / "the campaign"

    def status():
        return json.loads(lpcfuzz("status", out, "--json").stdout or "{}")

    def totals(task):
        return json.loads((out / f"writers/slurm-{job}-{task}-1/totals.json").read_text())

    options = ["--nodes", 2, "--out", out, "--seed", 5, "--sbatch=--comment=hello"]
    submitted = lpcfuzz("cluster", build("relay.c"), *options, env=slurm.environment)
    assert submitted.returncode == 0, submitted.stderr
    job = re.search(r"batch job (\d+)", submitted.stdout)[1]
    assert "hello" in slurm("squeue", "--format=%k")

    slurm.eventually(lambda: status().get("findings") == 2 and status()["running"] == 2)
    slurm.eventually(lambda: len(list(tmp_path.glob("trapped-[01]"))) == 2)
    for task in (0, 1):
        command = (out / f"writers/slurm-{job}-{task}-1/command").read_bytes()
        assert f"option=seed={5 + task}\0".encode() in command

    # First as a pre-emption does it, with SIGTERM to every process; then with SIGKILL.
    for is_gentle in (True, False):
        before, corpus = totals(1), set((out / "corpus").iterdir())
        if not is_gentle:
            slurm("scancel", "--signal=KILL", "--full", f"{job}_1")
            slurm.eventually(lambda: not slurm("squeue", "-h", "-j", f"{job}_1"))
        slurm("scontrol", "requeue", f"{job}_1")
        slurm.eventually(lambda: status()["running"] == 1)
        slurm.eventually(lambda: slurm("squeue", "-h", "-j", f"{job}_1", "-o", "%T") == "PENDING")
        assert totals(1)["executions"] >= before["executions"]
        stopped = totals(1)
        slurm.eventually(lambda: status()["running"] == 2)
        slurm.eventually(lambda stopped=stopped: totals(1)["executions"] > stopped["executions"])
        assert totals(1)["features"]["edges"] >= before["features"]["edges"]
        assert corpus <= set((out / "corpus").iterdir())

    slurm("scancel", job)
    slurm.eventually(lambda: not slurm("squeue", "--noheader"))
    final = status()
    assert (final["writers"], final["running"], final["findings"]) == (2, 0, 2)
    assert final["executions"] == totals(0)["executions"] + totals(1)["executions"]
    findings = [json.loads(path.read_text()) for path in out.glob("findings/*/finding.json")]
    assert sorted(each["summary"] for each in findings) == ["the relay", "the trap"]


def test_a_refusal_of_sbatch_is_passed_on(slurm, build, lpcfuzz):
    options = ["--nodes", 1, "--sbatch=--partition=absent"]
    refused = lpcfuzz("cluster", build("relay.c"), *options, env=slurm.environment)
    assert refused.returncode == 2
    assert "invalid partition" in refused.stderr.lower()
