"""What the page and the tracefile say, read as text. tests/browser/ looks at the page itself."""

import html
import json
import os
import re
import resource
import shutil
import subprocess

import pytest


def text_of(path):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", path.read_text())).split())


def lines_of(tracefile):
    """For each file, the count of each line."""
    return {
        re.search("SF:(.*)", record)[1]: {
            int(line): int(count) for line, count in re.findall(r"DA:(\d+),(\d+)", record)
        }
        for record in tracefile.read_text().split("end_of_record")[:-1]
    }


def test_the_page_has_heat_heights_the_nearest_miss_and_the_host(campaign, lpcfuzz):
    folder = campaign(b"a", b"xyz", b"open!", b"opal").folder
    assert lpcfuzz("report", folder, cwd="/").stdout == f"{folder}/report.html\n"
    page = text_of(folder / "report.html")
    assert "1 4 0 if short goto end 2 3 3\u20135 push size" in page
    assert "4 0 secret <b>" in page
    assert "5 of 6 lines reached" in page
    assert 'guest.txt:3 if word goto secret 3 "open!" against "open</td>" "open!"' in page
    assert "stuck at 1 place" in page
    assert re.search("entered: 1 .* LLVMFuzzerTestOneInput gate.c.* never entered: 1", page)


def test_lcov_has_guest_and_host_lines_and_genhtml_reads_it(campaign, lpcfuzz, tmp_path):
    lpcfuzz("report", campaign(b"a", b"xyz").folder, "--lcov", "-o", "lines.info")
    files = lines_of(tmp_path / "lines.info")
    assert files[str(tmp_path / "guest.txt")] == {1: 2, 2: 1, 3: 1, 4: 0, 5: 1, 6: 2}
    (host,) = (lines for name, lines in files.items() if name.endswith("gate.c"))
    assert {0, 2} <= set(host.values())
    subprocess.run(["genhtml", "--quiet", "lines.info", "-o", "html"], cwd=tmp_path, check=True)


def test_entries_that_now_crash_are_left_out(campaign, lpcfuzz):
    folder = campaign(b"a", b"!1", b"!2", b"xyz").folder
    lpcfuzz("report", folder, env=os.environ | {"GATE_IS_BROKEN": "1"})
    page = text_of(folder / "report.html")
    assert "left out: 2" in page
    assert "1 2 0 if short goto end" in page


def test_what_ran_at_start_is_not_shown_as_unreached(campaign, lpcfuzz):
    folder = campaign(b"xyz").folder
    lpcfuzz("report", folder, env=os.environ | {"GATE_STARTS_OPEN": "1"})
    assert re.search("6 of 6 lines reached .* 4 start secret", text_of(folder / "report.html"))


def test_without_descriptions_there_is_a_listing(campaign, lpcfuzz):
    folder = campaign(b"xyz", source=None).folder
    lpcfuzz("report", folder)
    assert "unit 0x7 0 1 0 opcode 1 1 1 3 opcode 2" in text_of(folder / "report.html")


@pytest.mark.parametrize("lost", ["command", "timeline.jsonl"])
def test_a_folder_that_lacks_a_file_still_gets_a_page(campaign, lpcfuzz, build, lost):
    folder = campaign(b"xyz").folder
    next(folder.glob(f"writers/*/{lost}")).unlink()
    assert lpcfuzz("report", folder).returncode == 0
    assert ("push size" in text_of(folder / "report.html")) == (lost != "command")
    lpcfuzz("report", folder, "--target", build("gate.c"), "--", "guest.txt")
    assert "push size" in text_of(folder / "report.html")


def test_a_target_that_is_gone_is_named(build, fuzz, lpcfuzz, tmp_path):
    folder = fuzz(shutil.copy(build("gate.c"), tmp_path / "gone"), "--runs", 100).folder
    (tmp_path / "gone").unlink()
    assert "cannot find the target" in lpcfuzz("report", folder).stderr
    assert "was not replayed" in text_of(folder / "report.html")
    assert lpcfuzz("report", folder, "--lcov").returncode == 2
    assert "not a campaign folder" in lpcfuzz("report", tmp_path).stderr


def record_kind_of_input(folder, kind):
    """With None, the folder looks like one of a release that had no such key."""
    for path in [folder / "stats.json", *folder.glob("writers/*/totals.json")]:
        figures = json.loads(path.read_text())
        figures.pop("input", None)
        path.write_text(json.dumps(figures | ({"input": kind} if kind else {})))


@pytest.mark.parametrize(
    ("kind", "advice"),
    [
        ("program", "The input is the program"),
        ("data", "For a fixed guest"),
        (None, "has not recorded its kind of input"),
    ],
)
def test_the_campaigns_kind_of_input_decides_on_the_guest(campaign, lpcfuzz, kind, advice):
    folder = campaign(b"xyz", source=None).folder
    record_kind_of_input(folder, kind)
    assert lpcfuzz("report", folder).returncode == 0
    page = text_of(folder / "report.html")
    assert advice in page
    assert ("unit 0x7" in page) == (kind != "program")


def test_described_source_is_shown_even_if_the_input_is_the_program(campaign, lpcfuzz):
    folder = campaign(b"xyz").folder
    record_kind_of_input(folder, "program")
    lpcfuzz("report", folder)
    assert "5 of 6 lines reached" in text_of(folder / "report.html")


def test_a_program_with_its_own_main_is_reported(build, fuzz, lpcfuzz):
    folder = fuzz(build("../../check/targets/program.c"), "--runs", 200, "--", "@@").folder
    lpcfuzz("report", folder)
    assert re.search("Functions entered: 1 .* main program.c", text_of(folder / "report.html"))


def test_bytecode_is_shown_disassembled(tools, lpcfuzz, tmp_path):
    (tmp_path / "guest.asm").write_text("PUSH 1\nJZ end\nPUSH 2\nDROP\nend:\n")
    for command in ["asm guest.asm -o guest.bin", "fuzz guest.bin --runs 100 --out out"]:
        subprocess.run([tools / "lpcvm", *command.split()], cwd=tmp_path, check=True)
    lpcfuzz("report", "out")
    assert re.search(r"guest.bin:2 JZ L4 .* 3 \d+ 0 PUSH 2", text_of(tmp_path / "out/report.html"))


def test_standard_output_gets_the_report_alone(campaign, lpcfuzz):
    printed = lpcfuzz("report", campaign(b"xyz").folder, "--lcov", "-o", "/dev/stdout").stdout
    assert printed.startswith("TN:\n")
    assert printed.endswith("end_of_record\n")


def test_a_full_disk_leaves_the_earlier_page(campaign, lpcfuzz):
    folder = campaign(b"xyz").folder
    lpcfuzz("report", folder)
    before = (folder / "report.html").read_text()
    limit = (resource.RLIMIT_FSIZE, (1000, 1000))
    assert lpcfuzz("report", folder, preexec_fn=lambda: resource.setrlimit(*limit)).returncode == 2
    assert [path.read_text() for path in folder.glob("report*")] == [before]


def test_a_moved_folder_without_its_empty_parts_and_a_relative_tmpdir(campaign, lpcfuzz, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    (elsewhere / "tmp").mkdir(parents=True)
    folder = campaign(b"xyz").folder.rename(elsewhere / "moved")
    (folder / "findings").rmdir()
    lpcfuzz("report", "moved", cwd=elsewhere, env=os.environ | {"TMPDIR": "tmp"})
    assert "push size" in text_of(folder / "report.html")


def test_the_target_may_be_a_python_file(fuzz, lpcfuzz, tmp_path):
    (tmp_path / "old.py").write_text("def double(x: int):\n    return x * 2\n")
    fuzz("old.py", "--runs", 100)
    (tmp_path / "old.py").rename(tmp_path / "new.py")
    result = lpcfuzz("report", "out", "--target", "new.py", "--lcov", "-o", "/dev/stdout")
    assert "new.py" in result.stdout


def test_the_hosts_source_is_shown_as_text_with_its_coverage(campaign, lpcfuzz):
    folder = campaign(b"a", b"xyz").folder
    lpcfuzz("report", folder)
    page = (folder / "report.html").read_text()
    assert "<img" not in page
    assert "#include &#60;lpcfuzz.h&#62;" in page
    assert re.search(r"<tr class=heat2 id=\w+><td>\d+<td>2<td>int LLVMFuzzerTestOneInput", page)
    assert re.search(r"<tr class=heat0 id=\w+><td>\d+<td>0<td>int LLVMFuzzerInitialize", page)
    assert all(f" id={anchor}>" in page for anchor in re.findall(r"href=#(\w+)", page))


def test_of_a_huge_host_the_functions_that_were_entered_come_first(build, fuzz, lpcfuzz, tmp_path):
    source = tmp_path / "huge.c"
    source.write_text(
        "int unused(void) {\n"
        + "    /* padding */\n" * 100_000
        + "return 1; }\nint last(void) {\nreturn 0; /* last */ }"
        + " int LLVMFuzzerTestOneInput(char *data, long size) { return last(); }\n"
    )
    folder = fuzz(build(source, "-O0"), "--runs", 0).folder
    lpcfuzz("report", folder)
    assert (folder / "report.html").stat().st_size < 2_000_000
    page = text_of(folder / "report.html")
    assert re.search(r"80004 of its 100004 lines are left out.* return 0; /\* last", page)


@pytest.mark.parametrize(("trap", "source"), [("abort", "guest.txt"), ("sprung", None)])
def test_a_branch_that_a_finding_takes_is_not_on_the_frontier(
    campaign, lpcfuzz, monkeypatch, trap, source
):
    monkeypatch.setenv("GATE_HAS_TRAP", trap)
    folder = campaign(b"a", b"xyz", b"open</td>", source=source).folder
    (folder / "corpus/2").unlink()
    lpcfuzz("report", folder)
    page = text_of(folder / "report.html")
    assert "stuck at" not in page
    assert "Frontier Wherever the corpus goes only one way, a finding goes the other" in page


def test_direction_controls_are_escaped_everywhere(campaign, lpcfuzz, monkeypatch):
    monkeypatch.setenv("GATE_HAS_TRAP", "gr\u00fcn\u202e\u2066\u200f\u061c")
    run = campaign(b"open</td>")
    lpcfuzz("report", run.folder)
    for text in run.stdout, run.findings[0]["report"], text_of(run.folder / "report.html"):
        assert "gr\u00fcn" + r"\xe2\x80\xae\xe2\x81\xa6\xe2\x80\x8f\xd8\x9c" in text
        assert "\u202e" not in text


def test_a_section_that_is_empty_says_why(campaign, lpcfuzz):
    folder = campaign(b"xyz", source=None).folder
    record_kind_of_input(folder, "program")
    next(folder.glob("writers/*/timeline.jsonl")).unlink()
    lpcfuzz("report", folder)
    page = text_of(folder / "report.html")
    assert "Coverage over time The campaign has recorded no coverage" in page
    assert "Findings The campaign has stored none" in page
    assert "Frontier Each input is a program" in page
    assert "Guest Each input is a program" in page
    lpcfuzz("report", folder, "--target", "missing")
    assert "Host The corpus was not replayed" in text_of(folder / "report.html")
