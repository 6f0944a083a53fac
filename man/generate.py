#!/usr/bin/env python3
"""Fills in a man page's template from a program's --help, or from a header's comments.

usage: generate.py TEMPLATE VERSION PROGRAM|HEADER

This file is not executable, so that Meson runs it with its own Python.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path


def escape(text: str) -> str:
    """Options and code must come out as they are typed, to be searched for and pasted."""
    names = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", '"': r"\(dq", "~": r"\(ti"}
    return r"\&" + "".join(names.get(character, character) for character in text)


def bold(text: str) -> str:
    return rf"\fB{escape(text)}\fR"


def one_line(text: str) -> str:
    return " ".join(text.split())


class Help:
    """A program's --help, as help.c lays it out."""

    def __init__(self, *command: str) -> None:
        usage, *blocks = subprocess.check_output([*command, "--help"], text=True).split("\n\n")
        self.usage = one_line(usage.partition(" ")[2])
        self.paragraphs: list[str] = []
        self.sections: dict[str, str] = {}
        for block in blocks:
            heading, _, body = block.partition("\n")
            if re.fullmatch(r"\w+:", heading):
                self.sections[heading[:-1]] = body
            else:
                self.paragraphs.append(one_line(block))

    def rows(self, heading: str) -> dict[str, str]:
        rows = re.findall(
            r"^  (\S+(?: \S+)?)(.*(?:\n   .*)*)", self.sections.get(heading, ""), re.M
        )
        return {term: one_line(text) for term, text in rows}

    def description(self) -> list[str]:
        return [f".PP\n{escape(paragraph)}" for paragraph in self.paragraphs]

    def examples(self) -> list[str]:
        lines = [escape(line.strip()) for line in self.sections["Examples"].splitlines()]
        return [".PP", ".EX", *lines, ".EE"]


def describe_command(name: str, page: Help) -> list[str]:
    options = ", ".join(bold(term.split()[0]) for term in page.rows("Options"))
    listed = [".PP", f"Options: {options}"] if options else []
    return [f".SS {name}", bold(page.usage), *page.description(), *listed, *page.examples()]


def program_parts(program: str) -> dict[str, list[str]]:
    overview = Help(program)
    commands = {name: Help(program, name) for name in overview.rows("Commands")}
    pages = [overview, *commands.values()]
    options = sorted({row for page in pages for row in page.rows("Options").items()})
    return {
        "SYNOPSIS": [bold(overview.usage)],
        "DESCRIPTION": overview.description(),
        "COMMANDS": [line for item in commands.items() for line in describe_command(*item)],
        "OPTIONS": [f".TP\n{bold(term)}\n{escape(text)}" for term, text in options],
        "EXAMPLES": overview.examples(),
    }


def public_names(code: str) -> list[str]:
    macros = re.findall(r"^#define (LPC_\w*[A-Z](?:\(.*?\))?) ", code, re.M)
    functions = re.findall(r"^LPC_API_ ([^;]*;)", code, re.M)
    return [one_line(name) for name in dict.fromkeys(macros + functions)]


def describe_names(names: list[str], comment: str) -> str:
    tags = "\n.TQ\n".join(map(bold, names))
    text = escape(one_line(comment.replace("\n *", " ")))
    return f".TP\n{tags}\n" + re.sub(r"\\\(ga(.*?)\\\(ga", r"\\fI\1\\fR", text)


def header_parts(header: Path) -> dict[str, list[str]]:
    public = header.read_text(encoding="utf-8").partition("/* What the macros call. */")[0]
    blocks = re.findall(r"^/\* ((?:.|\n \*)*?) \*/\n((?:.+\n)+)", public, re.M)
    entries = [(public_names(code), comment) for comment, code in blocks]
    return {"ANNOTATIONS": [describe_names(*entry) for entry in entries if entry[0]]}


def main() -> None:
    template, version, source = sys.argv[1:]
    path = Path(source).resolve()
    parts = header_parts(path) if path.suffix == ".h" else program_parts(str(path))
    parts["VERSION"] = [version]
    page = Path(template).read_text(encoding="utf-8")
    page = re.sub(r"@([A-Z]+)@", lambda name: "\n".join(parts[name[1]]), page)
    # A heading starts a paragraph by itself.
    sys.stdout.write(re.sub(r"^(\.SH .*\n)\.PP\n", r"\1", page, flags=re.M))


if __name__ == "__main__":
    main()
