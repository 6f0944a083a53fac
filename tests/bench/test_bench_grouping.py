"""How bench-grouping counts findings, and that each planted bug has programs of its own."""

import re
import subprocess
from pathlib import Path

import pytest

from bench.grouping import planted, table
from bench.grouping.campaigns import Campaigns
from bench.grouping.counting import Grouping, attribute
from bench.grouping.part import Measured

HARNESS = """
#include <stdlib.h>
static volatile int *volatile nowhere;
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    if (size == 0) return 0;
    if (*data == 'a') nowhere[0] = 1;
    if (*data == 'b') abort();
    if (*data == 'c') __builtin_trap();
    return 0;
}
"""


def findings(ids):
    return {key: f"summary of {key}" for key in ids}


def test_a_campaign_shows_which_bugs_are_split_and_merged(tools, tmp_path):
    (tmp_path / "harness.c").write_text(HARNESS)
    binary = tmp_path / "target"
    subprocess.run([tools / "lpcfuzz-cc", "-g", tmp_path / "harness.c", "-o", binary], check=True)
    texts = {"split": ["a", "b"], "one": ["c1", "c2"], "other": ["c11", "c22"]}
    inputs = {bug: [tmp_path / text for text in some] for bug, some in texts.items()}
    for file in (file for files in inputs.values() for file in files):
        file.write_text(file.name)

    grouping = Campaigns(tools, waits_for_triage=False).together(binary, inputs)
    assert grouping.findings == 3
    assert list(grouping.splits()) == ["split"]
    assert list(grouping.merges().values()) == [["one", "other"]]


def test_equal_ids_alone_are_no_merge_if_a_campaign_tells_the_bugs_apart():
    alone = {"one": findings("x"), "other": findings("x")}
    assert not attribute(findings("xy"), {"x": "one", "y": "other"}, alone).sharing()


def test_a_bug_that_loses_one_of_its_findings_shares_it():
    alone = {"one": findings("x"), "other": findings("xy")}
    grouping = attribute(findings("xy"), {"x": "one", "y": "other"}, alone)
    assert grouping.merges() == {"x": ["one", "other"]}


def test_a_bug_that_is_left_with_no_finding_counts_as_sharing():
    alone = {"one": findings("x"), "other": findings("y")}
    assert attribute(findings("x"), {"x": "one"}, alone).sharing() == {"other"}


def test_merges_do_not_make_up_for_splits_in_the_table():
    exact = Grouping({"a": findings("x"), "b": findings("y"), "c": findings("z")})
    mixed = Grouping({"a": findings("x"), "b": findings("x"), "c": findings("yz")})
    parts = {"first": Measured(30, exact, mixed), "second": Measured(12, exact, exact)}
    *_, ours, frames = (re.split(r"  +", line) for line in table.counts(parts).splitlines())
    assert ours == ["total", "lpcfuzz", "6", "42", "6", "1.00", "0", "0"]
    assert frames == ["total", "top 3 frames", "6", "42", "6", "1.17", "1", "2"]
    assert {"split: c", "merge: a, b", "    x  summary of x"} <= set(table.listing(parts))


@pytest.mark.parametrize("path", sorted(planted.FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_every_planted_bug_has_its_own_programs_and_sizes(path, tmp_path):
    interpreter = planted.load(path, "address")
    source = Path(interpreter.target.sources[0]).read_text()
    inputs = planted.write_inputs(interpreter, 20, tmp_path / "inputs")
    assert set(inputs) == set(re.findall(r'BUG\("(.*?)"\)', source))
    assert all(len({file.read_text().strip() for file in files}) == 20 for files in inputs.values())
    sizes = [{file.stat().st_size for file in files} for files in inputs.values()]
    assert sum(map(len, sizes)) == len(set().union(*sizes))
