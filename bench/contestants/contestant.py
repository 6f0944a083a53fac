from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from bench import process
from bench.target import Target
from bench.trial import Measurement

# How far past its time limit a fuzzer may run before it is taken for hung.
GRACE_SECONDS = 30


class Contestant(ABC):
    """One fuzzer in one configuration. Each method raises BenchError when it fails."""

    name: ClassVar[str]

    def __init__(self, tools: Path) -> None:
        self.tools = tools  # the folder of lpcfuzz's installed commands

    @abstractmethod
    def version(self) -> str:
        """Also the check that the fuzzer is installed: if this fails, it is skipped."""

    @abstractmethod
    def compiler(self) -> list[str]:
        """The command that instruments and links for this fuzzer."""

    def build(self, target: Target, binary: Path) -> None:
        process.run([*self.compiler(), *target.compiler_arguments(), "-o", binary])

    def corpus(self, folder: Path) -> Path:
        """Where `fuzz` leaves the inputs that it kept."""
        return folder / "corpus"

    @abstractmethod
    def fuzz(
        self, target: Target, binary: Path, folder: Path, seed: int, seconds: int
    ) -> Measurement:
        """Runs on one core from the seeds to the first bug, writing only in the empty `folder`."""
