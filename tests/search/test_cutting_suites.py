"""Long test files among the seeds are cut into small programs that run. The language is Tally."""

import os
import random
import subprocess

import pytest

HEADER = "# It's a test file :-( and its helper isn't here.\n" * 25 + "load helper\n\n"
FILLER = "".join(
    f"let f{i} {i}\ntimes 2\n  add f{i} 1\nend\ndef g{i}\n  seen f{i}\nend\ncall g{i}\n\n"
    for i in range(12)
)

# Each shape's text, and the value that it shows only if it is cut well.
SHAPES = {
    "after a missing helper": ("let a 501\nseen a\n", 501),
    "a distant definition": (f"let b 500\nadd b 2\n{FILLER}seen b\n", 502),
    "a keyword closes it": ("let c 3\ntimes 5\n  add c 100 # it's (odd\nend\nseen c\n", 503),
    "a function's own needs": ("let d 504\ndef show\n  seen d\nend\nload more\ncall show\n", 504),
    "a name that is defined again": ("let e 1\nadd e 7\nlet e 500\nadd e 5\nseen e\n", 505),
    "braces": ("test 1.1 {it's fine} {\n  let h 506\n} {}\ntest 1.2 {} {seen h} {506}\n", 506),
    "do and end": ("check('x') do\n  let i 507\n  seen i\nend\n", 507),
    "quotes": ('eval "let j 508; seen j"\n', 508),
    "a function that is never called": ("def unused\n  let k 509\n  seen k\nend\n", 509),
    "a block with a failing line": ("times 1\n  load it\n  let l 510\n  seen l\nend\n", 510),
}
EXPECTED = {value for _, value in SHAPES.values()}


def write(tmp_path, **files):
    (tmp_path / "suite").mkdir(exist_ok=True)
    for name, content in files.items():
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "suite" / name).write_bytes(data)


@pytest.fixture
def suite(tmp_path):
    write(tmp_path, all=HEADER + FILLER + "\n".join(text for text, _ in SHAPES.values()))


@pytest.fixture
def shown(build):
    """The values that a campaign's entries show, counting only entries that run to their end."""

    def shown(campaign):
        values = set()
        for entry in campaign.corpus:
            output = subprocess.run(
                [build("tally.c"), entry],
                capture_output=True,
                text=True,
                check=False,
                env=os.environ | {"TALLY_PRINTS": "1"},
            ).stdout.split()
            if "finished" in output:
                values |= {int(word) for word in output if word.isdigit()}
        return values

    return shown


def names(campaign):
    return [entry.name for entry in campaign.corpus]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_file_is_cut_into_programs_that_finish(build, fuzz, shown, tmp_path, shape):
    text, value = SHAPES[shape]
    write(tmp_path, one=HEADER + text)
    options = (build("tally.c"), "--seeds", "suite", "--runs", 0, "--input", "program")
    assert value in shown(fuzz(*options))
    assert value not in shown(fuzz(*options, "--without", "cut", out="uncut"))


@pytest.mark.usefixtures("suite")
@pytest.mark.parametrize("options", [(), ("--max-len", 100), ("--jobs", 2), ("--feedback", "none")])
def test_a_suite_is_recognized_and_its_pieces_are_small(build, fuzz, shown, options):
    campaign = fuzz(build("tally.c"), "--seeds", "suite", "--runs", 0, *options)
    assert shown(campaign) >= EXPECTED
    sizes = sorted(entry.stat().st_size for entry in campaign.corpus)
    assert sizes[-2] < 200  # the last may be the whole file


def test_a_suite_whose_tests_are_all_alike_is_recognized(build, fuzz, tmp_path):
    write(tmp_path, one=FILLER * 3)
    campaign = fuzz(build("tally.c"), "--seeds", "suite", "--runs", 0)
    assert campaign.stats["executions"] > 50


@pytest.mark.usefixtures("suite")
def test_a_harness_that_gives_no_verdicts_gets_pieces_too(build, fuzz, shown):
    campaign = fuzz(build("tally.c", "-DMUTE"), "--seeds", "suite", "--runs", 0)
    # Such a harness hides that a block failed, and has the statements of each block tried again.
    assert shown(campaign) >= EXPECTED - {503, 510}


@pytest.mark.usefixtures("suite")
def test_cutting_repeats_and_keeps_to_the_runs(build, fuzz, tmp_path):
    write(tmp_path, more=HEADER + FILLER * 40)

    def corpus(out, seed, runs):
        options = ("--seeds", "suite", "--runs", runs, "--ignore", "*")
        campaign = fuzz(build("tally.c"), *options, out=out, seed=seed)
        # Like any seed, each file is run whole even past the limit.
        assert 0 <= campaign.stats["executions"] - runs <= len(list((tmp_path / "suite").iterdir()))
        return names(campaign)

    assert corpus("first", 7, 9000) == corpus("again", 7, 9000) != corpus("other", 8, 9000)
    assert corpus("brief", 7, 50)


def test_cutting_goes_on_after_a_crash_and_a_hang(build, fuzz, shown, tmp_path):
    write(tmp_path, one=f"{HEADER}let a 500\ncrash\nadd a 1\nhang\nseen a\n")
    options = ("--seeds", "suite", "--runs", 0, "--input", "program", "--timeout", 0.2)
    campaign = fuzz(build("tally.c"), *options)
    assert 501 in shown(campaign)
    assert len(campaign.findings) == 2


def test_deadly_files_do_not_hold_up_the_search(build, fuzz, tmp_path):
    write(tmp_path, **{f"short{i}": f"let a {i}\ncrash\n" for i in range(300)})
    write(tmp_path, **{f"long{i}": f"{FILLER * 2}crash\n" for i in range(300)})
    options = ("--seeds", "suite", "--runs", 200, "--input", "program")
    for seed in range(1, 3):
        campaign = fuzz(build("tally.c"), *options, out=f"out{seed}", seed=seed)
        # These are mutants, since every file compiles. They ran before most of the 600 files.
        assert campaign.stats["rejected"] > 100


def test_lines_of_another_language_cost_few_runs(build, fuzz, shown, tmp_path):
    write(tmp_path, one="".join(f"expect {i}\n" for i in range(20_000)) + "let a 501\nseen a\n")
    campaign = fuzz(build("tally.c"), "--seeds", "suite", "--runs", 0, "--input", "program")
    assert 501 in shown(campaign)
    assert campaign.stats["executions"] < 8000


LONG = HEADER + FILLER
UNCUT = {
    "binary seeds": (random.Random(1).randbytes(3000), (), ("--input", "program")),
    "small seeds": ("load it\n" + FILLER[:900], (), ("--input", "program")),
    "data, by the option": (LONG, (), ("--input", "data")),
    "data, by the guess": (LONG, ("-DFIXED",), ()),
}


@pytest.mark.parametrize("case", UNCUT)
def test_other_seeds_are_left_as_they_are(build, fuzz, tmp_path, case):
    content, flags, options = UNCUT[case]
    write(tmp_path, one=content)
    options = (build("tally.c", *flags), "--seeds", "suite", "--runs", 0, *options)
    campaign, uncut = fuzz(*options), fuzz(*options, "--without", "cut", out="uncut")
    assert names(campaign) == names(uncut) != []
    assert campaign.stats["executions"] == uncut.stats["executions"] == 2


def test_a_stored_corpus_is_not_cut(build, fuzz, tmp_path):
    write(tmp_path, one=LONG)
    options = (build("tally.c"), "--runs", 0, "--input", "program")
    stored = names(fuzz(*options, "--seeds", "suite", "--without", "cut"))
    assert names(fuzz(*options)) == stored != []
