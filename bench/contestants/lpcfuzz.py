import json
from pathlib import Path

from bench import process
from bench.contestants.contestant import GRACE_SECONDS, Contestant
from bench.target import Target
from bench.trial import Bug, Measurement


class Lpcfuzz(Contestant):
    name = "lpcfuzz"
    feedback = "all"
    jobs = 1

    def version(self) -> str:
        return process.run([self.tools / "lpcfuzz", "--version"]).output.strip()

    def compiler(self) -> list[str]:
        return [str(self.tools / "lpcfuzz-cc")]

    def fuzz(
        self, target: Target, binary: Path, folder: Path, seed: int, seconds: int
    ) -> Measurement:
        options = ["--out", str(folder), "--seed", str(seed), "--time", str(seconds)]
        options += ["--feedback", self.feedback, "--jobs", str(self.jobs)]
        options += [] if target.seeks_coverage else ["--stop-on-finding"]
        options += ["--seeds", target.seeds] if target.seeds else []
        options += ["--dict", target.dictionary] if target.dictionary else []
        options += ["--max-len", str(target.max_len)] if target.max_len else []
        options += ["--", target.guest] if target.guest else []
        finished = process.run(
            [self.tools / "lpcfuzz", "run", binary, *options],
            timeout=seconds + GRACE_SECONDS,
            statuses=(0, 1),
        )
        stats = json.loads((folder / "stats.json").read_text())
        findings = (json.loads(path.read_text()) for path in folder.glob("findings/*/finding.json"))
        bugs = [Bug(finding["seconds"], finding["executions"]) for finding in findings]
        return Measurement(
            seconds=stats["seconds"],
            executions=stats["executions"],
            corpus_size=stats["corpus_size"],
            bug=min(bugs, default=None),
            memory=finished.memory,
            rejected=stats["rejected"],
        )


class EdgesOnlyLpcfuzz(Lpcfuzz):
    name = "lpcfuzz-edges"
    feedback = "edges"


class TwoJobLpcfuzz(Lpcfuzz):
    name = "lpcfuzz-2-jobs"
    jobs = 2
