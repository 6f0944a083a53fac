"""Turns rows of cells into aligned text."""

from collections.abc import Iterable
from statistics import median

Row = dict[str, str]  # cells by heading; an empty column is left out
NAME_COLUMNS = ("target", "contestant", "bug")


def align(rows: list[Row]) -> str:
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    lines = [{heading: heading for heading in headings}, *rows]
    widths = {heading: max(len(line[heading]) for line in lines) for heading in headings}
    return "\n".join(
        "  ".join(
            (str.ljust if heading in NAME_COLUMNS else str.rjust)(line[heading] or "-", width)
            for heading, width in widths.items()
        )
        for line in lines
    )


def markdown(rows: list[Row]) -> str:
    """Empty columns and cells stay."""
    headings = {heading: heading for heading in rows[0]}
    widths = {heading: max(len(row[heading]) for row in [headings, *rows]) for heading in headings}
    rule = {heading: "-" * width for heading, width in widths.items()}
    return "\n".join(
        f"| {' | '.join(line[heading].ljust(width) for heading, width in widths.items())} |"
        for line in [headings, rule, *rows]
    )


def p_value(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "<0.001"


def mebibytes(sizes: Iterable[float | None]) -> str:
    known = [size for size in sizes if size is not None]
    return f"{median(known) / 2**20:.1f}" if known else ""


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
