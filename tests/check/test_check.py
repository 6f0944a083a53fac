"""lpcfuzz check: a target for each diagnosis, and healthy ones that must get none."""

import json
import os
import subprocess
from pathlib import Path

import pytest

TARGETS = Path(__file__).parent / "targets"
SHORT = ("--runs", 2000, "--max-len", 16)


@pytest.fixture
def check(lpcfuzz):
    def check(target, *arguments):
        process = lpcfuzz("check", target, "--json", "--seed", 1, *arguments)
        assert process.stderr == ""
        report = json.loads(process.stdout)
        assert process.returncode == (1 if report["problems"] else 0)
        assert report["healthy"] == (not report["problems"])
        if "--out" not in arguments:  # the speed of a short campaign is the machine's
            report["problems"] = [each for each in report["problems"] if each["kind"] != "slow"]
        return report

    return check


def kinds(diagnoses):
    return {diagnosis["kind"] for diagnosis in diagnoses}


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("name", ["fixed_guest", "lazy"])
def test_healthy_targets_raise_no_alarm(build, check, name):
    assert check(build(f"{name}.c"), *SHORT)["problems"] == []


def test_sites_are_listed_whether_they_fire_or_not(build, check):
    report = check(build("healthy.c"), *SHORT)
    assert report["problems"] == []
    assert report["replay"]["same"] == report["replay"]["entries"] > 20
    fired = {site["macro"]: site["entries"] > 0 for site in report["sites"]}
    assert fired == {"LPC_STEP": True, "LPC_SET(data[0])": True, "LPC_MAX(size)": False}
    for site in report["sites"]:
        assert site["macro"] in Path(site["file"]).read_text().splitlines()[site["line"] - 1]


@pytest.mark.parametrize(
    ("name", "kind", "macro"),
    [
        ("address_unit", "unstable-unit", "LPC_STEP"),
        ("address_pc", "unstable-pc", "LPC_STEP"),
        ("hashed_unit", "unit-follows-input", "LPC_STEP"),
        ("noisy", "noisy", "LPC_SET"),
        ("noisy_height", "noisy", "LPC_STEP"),
        ("random_site", "varies-by-run", "LPC_SET"),
        ("history", "varies-by-history", "LPC_SET"),
    ],
)
def test_the_faulty_site_is_blamed_and_no_other(build, check, name, kind, macro):
    report = check(build(f"{name}.c"), *SHORT)
    [problem] = [problem for problem in report["problems"] if problem["site"]]
    assert problem["kind"] == kind
    assert macro in problem["site"]
    assert ("-flpc-heap" in problem["advice"]) == (kind == "varies-by-history")


@pytest.mark.parametrize(
    ("name", "kind", "options"),
    [
        ("plain", "no-annotations", SHORT),
        ("rejecting", "low-acceptance", SHORT),
        ("endless", "step-budget", (*SHORT, "--max-steps", 100)),
    ],
)
def test_faults_of_the_whole_target(build, check, name, kind, options):
    assert kinds(check(build(f"{name}.c"), *options)["problems"]) == {kind}


@pytest.mark.parametrize(
    ("kind", "advice"), [("data", "never data"), ("program", "--max-len"), (None, "never data")]
)
def test_the_campaigns_kind_of_input_decides_the_advice(build, check, fuzz, kind, advice):
    target = build("noisy_height.c")
    campaign = fuzz(target, *SHORT)
    stats = {key: value for key, value in campaign.stats.items() if key != "input"}
    stats |= {"seconds": 0.1} | ({"input": kind} if kind else {})
    (campaign.folder / "stats.json").write_text(json.dumps(stats))
    report = check(target, "--out", campaign.folder, "--max-len", 16)
    assert report["input"] == kind
    assert [advice in problem["advice"] for problem in report["problems"]] == [True]


def test_the_bundled_bytecode_harness_is_stable(check, tools):
    report = check(tools / "../libexec/lpcfuzz/lpcvm-bytecode", "--runs", 20_000)
    assert report["replay"]["same"] == report["replay"]["entries"] > 100
    assert report["input"] == "program"


def test_an_unstable_host_function_is_named(build, check):
    report = check(build("random_host.c"), *SHORT)
    assert kinds(report["problems"]) == {"unstable-entries"}
    assert [function["name"] for function in report["unstable_functions"]] == ["collect_garbage"]
    assert report["replay"]["share"] < 0.5


def test_a_target_that_was_only_linked_has_no_edges(check, tools, tmp_path):
    subprocess.run(["clang", "-c", TARGETS / "plain.c"], cwd=tmp_path, check=True)
    subprocess.run([tools / "lpcfuzz-cc", "plain.o", "-o", "plain"], cwd=tmp_path, check=True)
    assert kinds(check("./plain", *SHORT)["problems"]) == {"no-edges"}


def test_a_program_with_its_own_main(build, check):
    report = check(build("program.c"), "--runs", 100, "--", "@@")
    assert report["problems"] == []
    assert report["sites"][0]["entries"] > 1


def test_crashes_and_hangs_are_survived(build, check, tmp_path):
    (tmp_path / "crash").write_text("C!")
    (tmp_path / "hang").write_text("H!")
    seeds = ("--seeds", "crash", "--seeds", "hang")
    report = check(build("failing.c"), "--runs", 200, "--timeout", 1, *seeds)
    assert report["failures"]["crash"] > 0
    assert report["failures"]["timeout"] > 0
    assert "failures" in kinds(report["notes"])
    assert report["problems"] == []


def test_a_campaign_is_checked_whole_and_left_alone(build, check, fuzz):
    target = build("failing.c")
    campaign = fuzz(build("healthy.c"), *SHORT)
    for number in range(1100):
        (campaign.folder / "corpus" / str(number)).write_text(f"{number:04}")
    (campaign.folder / "corpus" / "crash").write_text("C!")
    stats = campaign.stats | {"seconds": 100, "executions": 200}
    (campaign.folder / "stats.json").write_text(json.dumps(stats))
    before = contents(campaign.folder)
    report = check(target, "--out", campaign.folder)
    assert contents(campaign.folder) == before
    assert report["replay"]["entries"] == len(campaign.corpus)
    assert report["replay"]["same"] == len(campaign.corpus) - 1
    assert report["replay"]["failed"] == 1
    assert kinds(report["problems"]) == {"slow"}
    assert "so they are not the cause" in report["problems"][0]["text"]


def test_the_text_says_what_to_do_and_nothing_is_left(build, lpcfuzz, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    process = lpcfuzz("check", build("address_unit.c"), *SHORT, env=environment)
    assert process.returncode == 1
    assert "LPC_STEP: its unit ids differ in another process" in process.stdout
    assert "Input        data," in process.stdout
    assert "Use the function's index" in process.stdout
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--out", "nowhere"), "not a campaign folder"),
        (("--out", ".", "--runs", 1), "does not fuzz"),
        (("--out", ".", "--input", "data"), "does not fuzz"),
        (("--seeds", "nowhere"), "nowhere"),
        (("--jobs", 2), "no option --jobs"),
    ],
)
def test_wrong_use(build, lpcfuzz, tmp_path, options, message):
    process = lpcfuzz("check", build("healthy.c"), *options)
    assert process.returncode == 2
    assert message in process.stderr
    assert contents(tmp_path) == {}


ADVICE = {"no-assertions", "no-fault-points", "unreported-comparisons"}


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (("-DWITH_FAULTS", "-DWITH_COMPARISONS"), set()),
        (("-DWITH_FAULTS", "-DWITH_COMPARISONS", "-DNDEBUG"), {"no-assertions"}),
        (("-DWITH_COMPARISONS",), {"no-fault-points"}),
        (("-DWITH_FAULTS",), {"unreported-comparisons"}),
        (("-DNDEBUG", "-fsanitize=address"), ADVICE),
        (("-DNDEBUG", "-no-pie", "-fno-plt"), ADVICE),
    ],
)
def test_an_interpreter_is_told_what_it_could_report(build, check, flags, advice):
    report = check(build("interpreter.c", *flags), *SHORT)
    assert report["problems"] == []
    assert kinds(report["notes"]) & ADVICE == advice
    assert ("-flpc-heap" in str(report["notes"])) == ("no-fault-points" in advice)
    facts = report["interpreter"]
    assert facts["assertions"] == ("-DNDEBUG" not in flags)
    assert facts["allocations"] == 2 * report["replay"]["entries"]
    assert bool(facts["guest_comparisons"]) == ("-DWITH_COMPARISONS" in flags)


def test_a_guest_without_branches_or_allocations_needs_no_more_annotations(build, check):
    assert kinds(check(build("fixed_guest.c"), *SHORT)["notes"]) & ADVICE == {"no-assertions"}


def test_fault_points_are_listed_by_name_and_are_no_sites(build, check):
    report = check(build("interpreter.c", "-DWITH_FAULTS"), *SHORT)
    points = 2 * report["replay"]["entries"]
    assert [(each["name"], each["points"]) for each in report["faults"]] == [
        ("alloc", points),
        ("gc", points),
    ]
    assert all(1 <= each["contexts"] <= 2 for each in report["faults"])
    assert [site["macro"] for site in report["sites"]] == ["LPC_STEP"]


def test_a_stalled_campaign_is_not_called_free_of_problems(build, fuzz, lpcfuzz):
    target = build("interpreter.c", "-DWITH_FAULTS")
    checked = lpcfuzz("check", target, "--out", fuzz(target, "--runs", 20000).folder)
    assert checked.returncode == 0
    assert "alloc: " in checked.stdout
    assert "comparisons go unreported" in checked.stdout
    assert "No problem found" not in checked.stdout


def test_a_program_that_never_reports_an_error_gets_advice(build, check, tools):
    def advised(target, kind):
        report = check(target, *SHORT, "--input", kind)
        return "unreported-errors" in kinds(report["notes"]), report["finishing"] is not None

    assert advised(build("healthy.c"), "program") == (True, False)
    assert advised(build("healthy.c"), "data") == (False, False)
    assert advised(tools / "../libexec/lpcfuzz/lpcvm-bytecode", "program") == (False, True)
