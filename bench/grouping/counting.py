"""Counts how well findings match bugs."""

from collections import Counter
from dataclasses import dataclass, field

Findings = dict[str, str]  # summaries by id


@dataclass
class Grouping:
    """Which findings each bug's inputs went to."""

    by_bug: dict[str, Findings] = field(default_factory=dict)

    @property
    def findings(self) -> int:
        return len(self._bugs_by_finding())

    def splits(self) -> dict[str, Findings]:
        return {bug: found for bug, found in self.by_bug.items() if len(found) > 1}

    def merges(self) -> dict[str, list[str]]:
        return {key: bugs for key, bugs in self._bugs_by_finding().items() if len(bugs) > 1}

    def sharing(self) -> set[str]:
        """The bugs that share a finding with another, or were left with none."""
        hidden = {bug for bug, found in self.by_bug.items() if not found}
        return hidden.union(*self.merges().values())

    def _bugs_by_finding(self) -> dict[str, list[str]]:
        bugs: dict[str, list[str]] = {}
        for bug, found in self.by_bug.items():
            for key in found:
                bugs.setdefault(key, []).append(bug)
        return bugs


def attribute(
    together: Findings, first_hit: dict[str, str], alone: dict[str, Findings]
) -> Grouping:
    """Shares out the findings of one campaign on all of a target's bugs.

    A finding belongs to the bug that hit it first. A campaign does not record later hits, so those
    are inferred: a bug that was first at fewer findings than it has in a campaign of its own has
    lost some to other bugs, and their ids tell which. Equal ids alone prove no merge, since a rule
    may tell two bugs apart only once it has seen both.
    """
    firsts = Counter(first_hit.values())
    grouping = Grouping()
    for bug, own in alone.items():
        joined = own if firsts[bug] < len(own) else {}
        grouping.by_bug[bug] = {
            key: text for key, text in together.items() if first_hit[key] == bug or key in joined
        }
    return grouping
