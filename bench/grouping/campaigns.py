"""Gives failing inputs to `lpcfuzz run` as seeds, and reads the findings that it stores."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import process
from bench.contestants.lpcfuzz import is_only_triage_left
from bench.errors import BenchError
from bench.grouping.counting import Findings, Grouping, attribute


@dataclass(frozen=True)
class Stored:
    id: str
    summary: str
    first_size: int  # of the input that hit it first


@dataclass(frozen=True)
class Campaigns:
    tools: Path
    waits_for_triage: bool

    def alone(self, binary: Path, bug: str, inputs: Sequence[Path]) -> Findings:
        found = {finding.id: finding.summary for finding in self._run(binary, inputs)}
        if not found:
            raise BenchError(f"lpcfuzz stored no finding for {bug}'s {len(inputs)} failing inputs")
        return found

    def together(self, binary: Path, inputs: dict[str, list[Path]]) -> Grouping:
        """Inputs of different bugs must differ in size, which tells whose a finding is."""
        bug_of_size = {file.stat().st_size: bug for bug, files in inputs.items() for file in files}
        in_turns = [file for turn in zip(*inputs.values(), strict=True) for file in turn]
        stored = self._run(binary, in_turns)
        for finding in stored:
            if finding.first_size not in bug_of_size:
                raise BenchError(f"no seed has the first size of {finding.id}, {finding.summary}")
        return attribute(
            {finding.id: finding.summary for finding in stored},
            {finding.id: bug_of_size[finding.first_size] for finding in stored},
            {bug: self.alone(binary, bug, files) for bug, files in inputs.items()},
        )

    def _run(self, binary: Path, inputs: Sequence[Path]) -> list[Stored]:
        with TemporaryDirectory() as scratch:
            seeds, out = Path(scratch, "seeds"), Path(scratch, "out")
            seeds.mkdir()
            for number, file in enumerate(inputs):
                (seeds / f"{number:05}").write_bytes(file.read_bytes())
            command: list[str | Path] = [self.tools / "lpcfuzz", "run", binary, "--out", out]
            # Every seed is run whatever --runs says. A busy machine must not cause a timeout.
            command += ["--seeds", seeds, "--runs", "1", "--seed", "1", "--timeout", "20"]
            process.run(
                [*command, "--max-rss", "2048"],
                statuses=(0, 1),
                until=None if self.waits_for_triage else lambda: is_only_triage_left(out),
            )
            paths = sorted(out.glob("findings/*/finding.json"))
            found = [json.loads(path.read_bytes()) for path in paths]
        return [Stored(each["id"], each["summary"], each["first_size"]) for each in found]
