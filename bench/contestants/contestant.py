from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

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
    def build(self, target: Target, binary: Path) -> None:
        """Compiles the target into `binary`."""

    @abstractmethod
    def fuzz(self, binary: Path, folder: Path, seed: int, seconds: int) -> Measurement:
        """Runs on one core from no corpus to the first bug, writing only in the empty `folder`."""
