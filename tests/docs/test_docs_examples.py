"""Runs each page's examples, in order, in a copy of project/."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from manual import MARKS, PAGES, ROOT, blocks, page_name

HERE = Path(__file__).parent
RUNS = 500
FAILED_EARLY = 99
FATAL_INPUT = "known to die, and longer than it need be"
INPUTS = {
    "corpus/short": "ab",
    "more/longer": "abcdef",
    "crash-1a2b": FATAL_INPUT,
    "afl-out/default/fuzzer_stats": "",
    "afl-out/default/queue/id:000000": "abc",
    "afl-out/default/crashes/id:000000": FATAL_INPUT,
}
BROKEN_HARNESSES = {
    "int LLVMFuzzerTestOneInput(char *data, size_t size) { if (size > 1) abort(); return 0; }": 1,
    "int LLVMFuzzerTestOneInput(char *data, size_t size) { return -1; }": 0,
}


def shorten_line(line):
    """Gives a campaign a seed and, unless it ends at its finding, few executions."""
    if re.search(r"lpcfuzz check .*--out", line):
        return line
    budget = "" if "--stop-on-finding" in line else f" --runs {RUNS}"
    line = re.sub(r"(--runs |-runs=)\d{4,}", rf"\g<1>{RUNS}", line)
    line = re.sub(r"-max_total_time=\d+", f"-seed=1 -runs={RUNS}", line)
    campaign = r"\b(lpcfuzz (run|compare|check|demo|python)|lpcvm fuzz)\b"
    if re.search(campaign, line):
        # The option is still parsed, but a slow machine cannot run out of time first.
        line = re.sub(r"--time \d+", "--time 600", line)
    return re.sub(campaign, rf"\1 --seed 1{budget}", line)


def shorten(text):
    return "".join(map(shorten_line, text.splitlines(keepends=True)))


class Reader:
    """Follows one page, as a user with the commands on the PATH would."""

    def __init__(self, folder, tools):
        self.folder = folder
        self.environment = os.environ | {
            "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}",
            "PREFIX": str(tools.parent),
        }

    def execute(self, *command):
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )

    def run(self, script, marks):
        lines = shorten(script).splitlines()
        if "status" in marks:
            lines.insert(-1, "trap - ERR")
        script = "\n".join([f"set -uo pipefail; trap 'exit {FAILED_EARLY}' ERR", *lines])
        # Unlike subprocess's timeout, this one also ends what the shell started.
        process = self.execute("timeout", "60", "bash", "-c", script)
        assert process.returncode == int(marks.get("status", 0)), f"{script}\n{process.stdout}"
        assert marks.get("prints", "") in process.stdout
        return process.stdout

    def run_transcript(self, block):
        lines = block.text.splitlines()
        script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
        expected = [line for line in lines if not line.startswith("$ ")]
        assert self.run(script, block.marks).splitlines() == expected

    def compile(self, block):
        context = (HERE / "contexts" / f"{block.marks['inside']}.in").read_text()
        code = re.sub(r"(?<=\s)\.\.\.(?=\s)", ";", block.text)
        source = self.folder / block.marks["inside"]
        source.write_text(context.replace("@EXAMPLE@", code))
        flags = ["-fsyntax-only", "-Werror", "-Wno-empty-body", "-D_GNU_SOURCE", f"-I{ROOT}"]
        process = self.execute("lpcfuzz-cc", *flags, source)
        assert process.returncode == 0, process.stdout

    def follow(self, markdown):
        remaining = blocks(markdown)
        while remaining:
            block = remaining.pop(0)
            try:
                self.follow_block(block, remaining)
            except AssertionError as error:
                raise AssertionError(f"the block at line {block.line}: {error}") from error

    def follow_block(self, block, later):
        assert set(block.marks) <= MARKS, "has an unknown comment"
        if "skip" in block.marks:
            return
        if name := block.marks.get("file"):
            used = any(name in other.text and "skip" not in other.marks for other in later)
            assert used, "is saved, but no later block uses it"
            (self.folder / name).write_text(shorten(block.text))
        elif "inside" in block.marks:
            self.compile(block)
        elif block.language == "console":
            self.run_transcript(block)
        else:
            assert block.language == "sh", "is neither run nor excused; see CONTRIBUTING.md"
            self.run(block.text, block.marks)


@pytest.fixture(scope="module")
def project(tools, tmp_path_factory):
    """What the examples take for granted: sources, two built targets and some inputs."""
    folder = shutil.copytree(HERE / "project", tmp_path_factory.mktemp("docs") / "project")
    for seeds in ("seeds/audited", "seeds/python"):
        shutil.copytree(ROOT / seeds, folder / seeds)
    for name, text in INPUTS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for target, sources in {
        "target": ["harness.c", "vm.c"],
        "interpreter": ["interpreter.c"],
    }.items():
        subprocess.run([tools / "lpcfuzz-cc", "-g", *sources, "-o", target], cwd=folder, check=True)
    return folder


@pytest.fixture
def reader(project, tools, tmp_path):
    return Reader(shutil.copytree(project, tmp_path / "project"), tools)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_examples_work(reader, page):
    reader.follow(page.read_text())


@pytest.mark.parametrize(
    "markdown",
    [
        "```\nunmarked\n```\n",
        "- In a list:\n  ~~~c\n  int unmarked;\n  ~~~\n",
        "```sh\nfalse\ntrue\n```\n",
        "<!-- status: 1 -->\n```sh\ntrue\n```\n",
        "<!-- status: 1 -->\n```sh\nfalse\nfalse\n```\n",
        "<!-- prints: yes -->\n```sh\necho no\n```\n",
        "<!-- print: yes -->\n```sh\ntrue\n```\n",
        "<!-- file: unused.c -->\n```c\nint x;\n```\n",
        "<!-- inside: dispatch.c -->\n```c\nLPC_STEP(pc);\n```\n",
        "```console\n$ echo no\nyes\n```\n",
    ],
)
def test_a_wrong_example_fails(reader, markdown):
    with pytest.raises(AssertionError, match="the block at line"):
        reader.follow(markdown)


def test_the_ci_script_keeps_its_corpus_and_reports_a_bug(reader, project):
    reader.follow((ROOT / "docs/ci.md").read_text())
    corpus = reader.folder / "corpus"
    kept = {path.read_bytes() for path in corpus.iterdir()}
    assert len(kept) > 1

    (corpus / "fatal").write_text(FATAL_INPUT)
    assert reader.execute("sh", "fuzz.sh").returncode == 1
    [finding] = (reader.folder / "campaign/findings").iterdir()
    (corpus / "fatal").unlink()
    assert reader.execute("sh", "fuzz.sh").returncode == 0

    for harness, status in BROKEN_HARNESSES.items():
        (reader.folder / "broken.c").write_text(f"#include <stdlib.h>\n{harness}")
        assert reader.execute("lpcfuzz-cc", "broken.c", "-o", "target").returncode == 0
        assert reader.execute("sh", "fuzz.sh").returncode == status
        assert kept <= {path.read_bytes() for path in corpus.iterdir()}

    shutil.copy(project / "target", reader.folder)
    shutil.rmtree(corpus)
    (reader.folder / "regressions" / finding.name).write_text(FATAL_INPUT)
    assert reader.execute("sh", "fuzz.sh").returncode == 1
