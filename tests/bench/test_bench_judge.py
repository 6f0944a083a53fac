"""The judge of the suite real-bugs, and its table, on a made-up interpreter."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bench.judge.bugs import real_bugs
from bench.judge.verdicts import MOST_CRASHES, Judge, input_path, sample
from bench.results import Results
from bench.tables import bugs
from bench.target import Target
from bench.trial import Crash, Measurement, Symptom, Trial, Verdict

TARGETS = Path(__file__).parent / "targets"
BRITTLE = Target(
    "brittle",
    "real-bugs",
    sources=[str(TARGETS / "brittle_harness.c")],
    library=["brittle.c"],
    tree=str(TARGETS),
    sanitizer="address",
)


def crash(words, seconds=1.0):
    name, *faults = words.split()
    return Crash(seconds, name, faults)


def results(verdicts, *trials):
    """Each trial is a contestant and its crashes."""
    runs = [
        Trial("brittle", name, seed, Measurement(100, 1000, 1, None, [], crashes=crashes))
        for seed, (name, *crashes) in enumerate(trials)
    ]
    return Results("real-bugs", 100, [], {}, {}, trials=runs, verdicts={"brittle": verdicts})


def judged(judge, *keys):
    """An input is its own name."""
    verdicts, crashes = {}, [crash(key) for key in keys]
    for each in crashes:
        input_path(judge.home, each).parent.mkdir(exist_ok=True)
        input_path(judge.home, each).write_text(each.input)
    judge.judge(crashes, verdicts)
    return verdicts


def groups(verdicts):
    found = real_bugs(results(verdicts, ["ours", *map(crash, verdicts)]), "brittle")
    return sorted(sorted(seen.crash.key for seen in bug.sightings) for bug in found)


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    home = tmp_path_factory.mktemp("judge")
    return Judge(BRITTLE, home, home / "cache")


def test_an_assertion_is_known_by_its_text_and_place(judge):
    symptom = judged(judge, "a")["a"].symptom
    assert (symptom.kind, symptom.assertion) == ("assertion", "height < 3")
    assert symptom.functions == ["check", "brittle_run"]
    assert symptom.place.startswith("brittle.c:")


def test_symptoms_with_one_free_site_or_one_cycle_are_one_bug(judge):
    verdicts = judged(judge, "a", "c", "e", "r", "w")
    assert verdicts["r"].symptom.functions != verdicts["w"].symptom.functions
    assert groups(verdicts) == [["a"], ["c", "e"], ["r", "w"]]


def test_the_harness_leaks_and_lack_of_memory_do_not_count(judge):
    assert judged(judge, "h", "l", "m", "x") == dict.fromkeys("hlmx", Verdict(None))


def test_a_fault_happens_at_the_nth_point_of_its_name(judge):
    verdicts = judged(judge, "f", "f grow:1", "f grow:2", "f other:2", "a grow:2")
    confirmed = {key: verdict.needs_fault for key, verdict in verdicts.items() if verdict.symptom}
    assert confirmed == {"f grow:2": True, "a grow:2": False}


def package_with_patches(folder, fixes):
    """Puts a source package where debian-source.sh keeps its downloads."""
    tree = folder / "lpcfuzz/debian/packages/brittle/brittle-1"
    (tree / "debian/patches").mkdir(parents=True)
    (tree / "debian/source").mkdir()
    shutil.copy(TARGETS / "brittle.c", tree)
    subprocess.run(["tar", "czf", "../brittle_1.orig.tar.gz", "brittle.c"], cwd=tree, check=True)
    files = {
        "source/format": "3.0 (quilt)",
        "control": "Source: brittle\n\nPackage: brittle\nArchitecture: any",
        "changelog": "brittle (1-1) unstable; urgency=low\n\n  * Made up.\n\n"
        " -- Nobody <nobody@example.org>  Mon, 01 Jan 2024 00:00:00 +0000",
        "patches/series": "\n".join(fixes),
    }
    source = (tree / "brittle.c").read_text()
    for name, line in fixes.items():
        command = ["diff", "-u", "--label=a/brittle.c", "--label=b/brittle.c", "brittle.c", "-"]
        fixed = source.replace(line, "")
        diff = subprocess.run(command, cwd=tree, input=fixed, text=True, capture_output=True)
        files[f"patches/{name}"] = diff.stdout.removesuffix("\n")
    for name, text in files.items():
        (tree / "debian" / name).write_text(f"{text}\n")
    subprocess.run(["dpkg-source", "--build", tree.name], cwd=tree.parent, check=True)


@pytest.mark.skipif(not shutil.which("dpkg-source"), reason="needs dpkg-dev")
def test_a_patch_that_was_left_out_names_its_bug(tmp_path, monkeypatch):
    fixes = {"fix-height": "    assert(height < 3);\n", "fix-cycle": "    evaluate(depth + 1);\n"}
    package_with_patches(tmp_path, fixes)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    target = replace(BRITTLE, debian="brittle", without_patches=["fix-*"])
    verdicts = judged(Judge(target, tmp_path, tmp_path / "cache"), "a", "c", "r")
    assert all(verdict.symptom for verdict in verdicts.values())
    assert [verdict.fixed_by for verdict in verdicts.values()] == [*fixes, None]


def failure(function, needs_fault=False, fixed_by=None):
    return Verdict(Symptom("SEGV", [function], "vm.c:1"), needs_fault, fixed_by)


def test_a_patch_merges_the_symptoms_that_it_mostly_fixes():
    verdicts = {"a": failure("f", fixed_by="p"), "b": failure("g", fixed_by="p")}
    verdicts |= {"c": failure("h", fixed_by="p"), "d": failure("h"), "e": failure("h")}
    assert groups(verdicts) == [["a", "b"], ["c", "d", "e"]]


def test_too_many_crashes_are_sampled_to_the_end_of_the_trial():
    crashes = [crash("a", seconds) for seconds in range(5 * MOST_CRASHES)]
    kept = sample(crashes[::-1])
    assert len({each.seconds for each in kept}) == MOST_CRASHES
    assert (kept[:10], kept[-1]) == (crashes[:10], crashes[-1])


def parse(text):
    headings, *lines = (re.split(r" {2,}", line) for line in text.splitlines())
    return [dict(zip(headings, line, strict=True)) for line in lines]


def test_the_table_counts_distinct_bugs_and_compares_the_times_of_shared_ones():
    verdicts = {"a": failure("f"), "b": failure("f"), "c gc:1": failure("g", needs_fault=True)}
    raced = results(
        verdicts | {"x": Verdict(None)},
        ["ours", crash("a", 2), crash("b", 50), crash("c gc:1", 9)],
        ["ours", crash("b", 8)],
        ["theirs", crash("x", 1), crash("a", 4)],
        ["theirs"],
    )
    table, _, totals, _, times, _ = bugs.render(raced).split("\n\n")
    columns = "bugs a trial", "union", "need a fault", "crashes confirmed"
    assert [[row[column] for column in columns] for row in parse(table)] == [
        ["1.5", "2", "1", "4/4"],
        ["0.5", "1", "0", "1/2"],
    ]
    columns = "lead", "lead in union", "shared bugs", "sooner"
    assert [parse(totals)[1][column] for column in columns] == ["3.00x", "2.00x", "1", "5.00x"]
    assert [parse(totals)[1][column] for column in ("A12", "A12 by time")] == ["0.88", "0.75"]
    assert [list(row.values()) for row in parse(times)] == [
        ["brittle", "SEGV in f", "-", "2, 8", "4, -"],
        ["brittle", "SEGV in g", "yes", "9, -", "-, -"],
    ]
    listing = bugs.listing(raced, Path("out"))
    assert "ours: 9 s, missed (needs a fault)" in listing
    assert "out/brittle/plain out/brittle/crashes/c gc:1" in listing


def test_each_fuzzer_goes_on_after_a_crash_and_is_judged(pytestconfig, tools, tmp_path):
    """The seeds are the crashes, so that no search has to succeed in time."""
    (tmp_path / "seeds").mkdir()
    for seed in "a", "rr", "xxx":
        (tmp_path / "seeds" / seed).write_text(seed)
    keys = {key: vars(BRITTLE)[key] for key in ("suite", "sources", "library", "tree", "sanitizer")}
    lines = [f"{key} = {json.dumps(value)}" for key, value in (keys | {"seeds": "seeds"}).items()]
    (tmp_path / "targets.toml").write_text("\n".join(["[brittle]", *lines]))

    def bench(*arguments):
        command = [sys.executable, "-m", "bench", "--bin", tools, "--out", tmp_path, *arguments]
        return subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)

    race = "--targets", tmp_path / "targets.toml", "--contestants=lpcfuzz,libFuzzer,AFL++"
    result = bench("real-bugs", *race, "--trials=1", "--seconds=4", "--parallel=2")
    assert result.returncode == 0, result.stderr
    found = real_bugs(Results.load(tmp_path / "real-bugs.json"), "brittle")
    for name in "lpcfuzz", "libFuzzer":
        kinds = {seen.symptom.kind for bug in found for seen in bug.seen_by(name)}
        assert kinds >= {"assertion", "heap-use-after-free"}, name
    assert "height < 3" in (tmp_path / "real-bugs-listing.txt").read_text()
    assert any(bug.seen_by("AFL++") for bug in found)  # it skips such seeds, but one byte is enough
    assert "Host edges: lpcfuzz against each" in result.stdout

    # A plan has a folder for its results, but shares the builds that its listing names.
    (tmp_path / "full").mkdir()
    shutil.copy(tmp_path / "real-bugs.json", tmp_path / "full")
    assert bench("full", "--report").returncode == 0
    listing = (tmp_path / "full/real-bugs-listing.txt").read_text()
    command = next(line.split() for line in listing.splitlines() if "/plain " in line)
    assert subprocess.run(command, capture_output=True).returncode != 0
