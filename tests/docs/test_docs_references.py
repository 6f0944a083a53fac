"""What the manual names exists, and what the commands offer is in the manual."""

import os
import re
import subprocess
import sys

import pytest
from manual import PAGES, ROOT, page_name, prose

OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
OTHER_PROGRAMS_OPTIONS = {"--cflags", "--libs", "--no-undefined", "--strict", "--wrap"}
OTHER_PROGRAMS_OPTIONS |= {"--array", "--partition", "--folder"}
OTHER_PROGRAMS_OPTIONS |= {"--disable-shared", "--disable-threads", "--enable-symbols"}
DOCS = "".join(page.read_text() for page in PAGES if page.parent.name == "docs")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def help_of(*command, **options):
    return subprocess.check_output([*command, "--help"], cwd=ROOT, text=True, **options)


@pytest.fixture(scope="module")
def commands(tools):
    """Each command of lpcfuzz, with its options."""
    names = re.findall(r"^  ([a-z]+) ", help_of(tools / "lpcfuzz"), re.MULTILINE)
    assert "run" in names
    return {name: set(OPTION.findall(help_of(tools / "lpcfuzz", name))) for name in names}


@pytest.fixture(scope="module")
def known_options(commands, tools):
    folders = os.environ | {"LPCFUZZ_BIN": str(tools), "LPCFUZZ_EXAMPLES": "unused"}
    helps = [
        help_of(tools / "lpcvm"),
        help_of(tools / "cargo-lpcfuzz"),
        help_of(sys.executable, "-m", "bench"),
        help_of(sys.executable, "-m", "bench.grouping"),
        help_of("scripts/example.sh", env=folders),
    ]
    return {"--help", "--version"}.union(*commands.values(), *map(OPTION.findall, helps))


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_resolve(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page.read_text()))
    assert [link for link in links if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    table = readme.read_text().partition("## Manual")[2]
    assert [page for page in others if f"({page_name(page)})" not in table] == []


def test_the_files_that_contributors_are_sent_to_exist():
    paths = re.findall(r"`(\w+/[\w./]*)`", (ROOT / "CONTRIBUTING.md").read_text())
    assert paths
    assert [path for path in paths if "NAME" not in path and not (ROOT / path).exists()] == []


def test_the_table_of_commands_is_complete(commands):
    page = (ROOT / "docs/commands.md").read_text()
    assert set(re.findall(r"^\| `lpcfuzz ([a-z]+)", page, re.MULTILINE)) == set(commands)


def test_every_option_is_documented(commands):
    assert set().union(*commands.values()) - set(OPTION.findall(DOCS)) == set()


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_documented_options_exist(page, known_options):
    assert set(OPTION.findall(page.read_text())) - known_options - OTHER_PROGRAMS_OPTIONS == set()


def test_documented_run_targets_exist():
    named = {
        name for page in PAGES for name in re.findall(r"\./run ([a-z][\w-]*)", page.read_text())
    }
    assert named <= set(re.findall(r"^  ([a-z-]+)", help_of("./run"), re.MULTILINE))
