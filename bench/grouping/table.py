"""Shows each part's counts, and lists its splits and merges."""

from collections.abc import Iterator, Sequence

from bench.grouping.counting import Grouping
from bench.grouping.part import Measured
from bench.tables.layout import Row, align


def _methods(part: Measured) -> dict[str, Grouping]:
    return {"lpcfuzz": part.lpcfuzz, "top 3 frames": part.top_frames}


def counts(parts: dict[str, Measured]) -> str:
    """A total adds up the parts: findings of different parts are never the same."""
    rows = [row for name, part in parts.items() for row in _rows(name, [part])]
    return align([*rows, *_rows("total", list(parts.values()))])


def _rows(name: str, parts: Sequence[Measured]) -> Iterator[Row]:
    for method in _methods(parts[0]):
        groupings = [_methods(part)[method] for part in parts]
        bugs = sum(len(grouping.by_bug) for grouping in groupings)
        # A shared finding counts for each of its bugs, so that merges cannot make up for splits.
        each = sum(len(found) or 1 for grouping in groupings for found in grouping.by_bug.values())
        yield {
            "target": name,
            "contestant": method,
            "bugs": str(bugs),
            "inputs": str(sum(part.inputs for part in parts)),
            "findings": str(sum(grouping.findings for grouping in groupings)),
            "findings a bug": f"{each / bugs:.2f}",
            "bugs split": str(sum(len(grouping.splits()) for grouping in groupings)),
            "bugs that share": str(sum(len(grouping.sharing()) for grouping in groupings)),
        }


def listing(parts: dict[str, Measured]) -> Iterator[str]:
    for name, part in parts.items():
        for method, grouping in _methods(part).items():
            yield f"== {name}, {method}"
            for bug, found in grouping.splits().items():
                yield f"split: {bug}"
                yield from (f"    {key}  {summary}".rstrip() for key, summary in found.items())
            for key, bugs in grouping.merges().items():
                yield f"merge: {', '.join(bugs)}"
                yield f"    {key}  {grouping.by_bug[bugs[0]][key]}".rstrip()
            hidden = (bug for bug, found in grouping.by_bug.items() if not found)
            yield from (f"merge: {bug}, into a finding that its ids do not show" for bug in hidden)
            yield ""
