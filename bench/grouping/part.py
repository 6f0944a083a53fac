"""What measuring a part of the set needs, and what it gives."""

from dataclasses import dataclass

from bench.grouping.builds import Builder
from bench.grouping.campaigns import Campaigns
from bench.grouping.counting import Grouping


@dataclass(frozen=True)
class Setup:
    builder: Builder
    campaigns: Campaigns
    inputs_a_bug: int


@dataclass(frozen=True)
class Measured:
    inputs: int
    lpcfuzz: Grouping
    top_frames: Grouping
