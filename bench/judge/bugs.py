"""Groups confirmed crashes into bugs. One bug often has several symptoms, so in doubt it merges."""

from collections import Counter
from dataclasses import dataclass
from math import inf

from bench.results import Results
from bench.trial import Crash, Symptom, Trial, Verdict

FREE_SITE_FRAMES = 3  # enough to see past an allocator's wrapper

Trait = tuple[str, ...]


@dataclass(frozen=True)
class Sighting:
    trial: Trial
    crash: Crash
    verdict: Verdict
    symptom: Symptom


@dataclass(frozen=True)
class RealBug:
    target: str
    traits: set[Trait]
    sightings: list[Sighting]

    @property
    def fixes(self) -> list[str]:
        return sorted(trait[1] for trait in self.traits if trait[0] == "fix")

    def seen_by(self, contestant: str) -> list[Sighting]:
        return [seen for seen in self.sightings if seen.trial.contestant == contestant]

    def seconds_in(self, trial: Trial) -> float:
        """Infinite for a miss."""
        return min((s.crash.seconds for s in self.sightings if s.trial is trial), default=inf)


def traits(symptom: Symptom) -> set[Trait]:
    """Two symptoms that share one of these are taken for the same bug."""
    if symptom.kind == "stack-overflow":
        return {("cycle", function) for function in symptom.functions}
    if symptom.assertion:
        return {("assertion", symptom.functions[0], symptom.assertion)}
    free_site = {("freed", *symptom.freed_in[:FREE_SITE_FRAMES])} if symptom.freed_in else set()
    return {("in", symptom.functions[0]), *free_site}


def real_bugs(results: Results, target: str) -> list[RealBug]:
    """Over all contestants' trials, so that a bug is the same for each. Earliest first."""
    verdicts = results.verdicts.get(target, {})
    alike: dict[frozenset[Trait], list[Sighting]] = {}
    for trial in (trial for trial in results.trials if trial.target == target):
        for crash in trial.measurement.crashes:
            if (verdict := verdicts.get(crash.key)) and (symptom := verdict.symptom):
                sighting = Sighting(trial, crash, verdict, symptom)
                alike.setdefault(frozenset(traits(symptom)), []).append(sighting)

    bugs: list[RealBug] = []
    for shared, sightings in alike.items():
        bug = RealBug(target, {*shared, *_fix(sightings)}, sightings)
        for other in [other for other in bugs if other.traits & bug.traits]:
            bugs.remove(other)
            bug = RealBug(target, bug.traits | other.traits, other.sightings + bug.sightings)
        bugs.append(bug)
    return sorted(bugs, key=lambda bug: min(seen.crash.seconds for seen in bug.sightings))


def _fix(sightings: list[Sighting]) -> set[Trait]:
    """By majority, since a patch can also hide a crash by moving the point of its fault."""
    [(patch, count)] = Counter(seen.verdict.fixed_by for seen in sightings).most_common(1)
    return {("fix", patch)} if patch and 2 * count > len(sightings) else set()
