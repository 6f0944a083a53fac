"""The edits that annotate an interpreter either apply or stop the build by name."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ADAPTERS = Path(__file__).parents[2] / "instrument/adapters"
EDITS = ADAPTERS / "common/edits.sh"
SOURCE = "a / b;\nbegin\nx;\nend\nx;\n"


@pytest.fixture
def edit(tmp_path):
    """Runs a line of shell on vm.c, without the `set -e` that would hide a failure to stop."""

    def edit(line, source=SOURCE):
        (tmp_path / "vm.c").write_text(source)
        script = f'source "$0"; begin_edits "$1" "Toy 1.0"; {line}; echo went on'
        command = ["bash", "-uc", script, EDITS, tmp_path]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return edit


APPLIED = {
    r"line_after n vm.c 'a / b' '&c\n'": "a / b;\n&c\\n\nbegin\nx;\nend\nx;\n",
    r"first_line n vm.c '&c\n'": "&c\\n\n" + SOURCE,
    r"last_line n vm.c '&c\n'": SOURCE + "&c\\n\n",
    r"start_of_line n vm.c 'x' '&c\n'": "a / b;\nbegin\n&c\\n x;\nend\n&c\\n x;\n",
    r"end_of_line n vm.c 'x' '&c\n'": "a / b;\nbegin\nx; &c\\n\nend\nx; &c\\n\n",
    "replace n vm.c 'a / b|x' '(&) / 2'": "(a / b) / 2;\nbegin\n(x) / 2;\nend\n(x) / 2;\n",
    "replace_between n vm.c begin end x y": "a / b;\nbegin\ny;\nend\nx;\n",
    "once replace n vm.c end stop; replace n vm.c x y": "a / b;\nbegin\ny;\nstop\ny;\n",
}


@pytest.mark.parametrize("line", APPLIED)
def test_an_edit_changes_just_its_lines(edit, tmp_path, line):
    result = edit(line)
    assert (result.stdout, result.stderr) == ("went on\n", "")
    assert (tmp_path / "vm.c").read_text() == APPLIED[line]


REFUSED = [
    ("line_after hook vm.c absent c", SOURCE, "vm.c has no line like 'absent'"),
    ("start_of_line hook vm.c absent c", SOURCE, "vm.c has no line like 'absent'"),
    ("end_of_line hook vm.c absent c", SOURCE, "vm.c has no line like 'absent'"),
    ("replace hook vm.c absent c", SOURCE, "vm.c has no line like 'absent'"),
    ("replace_between hook vm.c absent end x c", SOURCE, "vm.c has no line like 'absent'"),
    ("replace_between hook vm.c begin absent x c", SOURCE, "vm.c has no line like 'absent' in"),
    ("replace_between hook vm.c begin end 'a /' c", SOURCE, "vm.c has no line like 'a /' in"),
    ("once line_after hook vm.c x c", SOURCE, "vm.c has 2 lines like 'x'"),
    ("first_line hook vm.c c", "", "vm.c is empty"),
    ("last_line hook vm.c c", "", "vm.c is empty"),
    ("last_line hook gone.c c", SOURCE, "gone.c is missing"),
]


@pytest.mark.parametrize(("line", "source", "cause"), REFUSED, ids=[row[0] for row in REFUSED])
def test_an_edit_that_does_not_apply_is_named(edit, tmp_path, line, source, cause):
    result = edit(line, source)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"the edit 'hook' does not apply: {cause}" in result.stderr
    assert "Toy 1.0" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [source]


@pytest.mark.parametrize("arguments", ["'(' c", r"x '\1'"])
def test_an_edit_that_sed_refuses_is_named(edit, arguments):
    result = edit(f"replace hook vm.c {arguments}")
    assert (result.returncode, result.stdout) == (1, "")
    assert "the edit 'hook' of vm.c" in result.stderr


def test_make_annotates_again_when_the_edits_change_and_stops_if_one_fails(tmp_path):
    def make(*options):
        command = ["make", "--file=adapters/Makefile", "ADAPTER=adapters/toy", "TREE=tree"]
        return subprocess.run(
            [*command, *options, "annotated"], cwd=tmp_path, capture_output=True, text=True
        )

    toy = shutil.copytree(ADAPTERS, tmp_path / "adapters") / "toy"
    toy.mkdir()
    (toy / "adapter.mk").write_text("NAME := toy\n")
    (toy / "annotate.sh").write_text(
        "#!/usr/bin/env bash\nsource adapters/common/edits.sh\n"
        'cp "$1/vm.c" "$2"; begin_edits "$2" Toy; replace step vm.c begin start\n'
    )
    (toy / "annotate.sh").chmod(0o755)
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/vm.c").write_text(SOURCE)
    assert make().returncode == make("--question").returncode == 0

    later = (tmp_path / "annotated").stat().st_mtime + 1
    os.utime(tmp_path / "adapters/common/edits.sh", (later, later))
    assert make("--question").returncode == 1

    (tmp_path / "tree/vm.c").write_text("another version\n")
    refused = make()
    assert refused.returncode == 2
    assert "the edit 'step' does not apply: vm.c" in refused.stderr
    assert not (tmp_path / "annotated").exists()
