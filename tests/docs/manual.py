"""Reads the manual's pages. CONTRIBUTING.md explains the comments above their blocks."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]

MARKS = {"status", "prints", "file", "inside", "skip"}
MARK = re.compile(r"<!-- (\w+): (.+) -->")
BLOCK = re.compile(
    r"^(?P<marks>(?: *<!-- .* -->\n)*) *(?P<fence>```+|~~~+)(?P<language>.*)\n"
    r"(?P<text>(?:.*\n)*?)(?: *(?P=fence) *$|\Z)",
    re.MULTILINE,
)


@dataclass
class Block:
    line: int
    language: str
    text: str
    marks: dict[str, str]


def blocks(markdown):
    return [
        Block(
            markdown.count("\n", 0, match.start("fence")) + 1,
            match["language"],
            textwrap.dedent(match["text"]),
            dict(MARK.findall(match["marks"])),
        )
        for match in BLOCK.finditer(markdown)
    ]


def prose(markdown):
    return BLOCK.sub("", markdown)


def page_name(page):
    return str(page.relative_to(ROOT))
