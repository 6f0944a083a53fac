"""Seed folders as users have them, `merge`, `replay`, and the limits on all three."""

import itertools
import os

MEBIBYTE = 1 << 20


def contents(folder):
    return {file.read_bytes() for file in folder.iterdir()}


def sparse(path, size):
    with path.open("wb") as file:
        file.write(path.name.encode())
        file.truncate(size)


def test_odd_seeds_are_loaded_or_skipped_by_name(build, fuzz, folder_of):
    seeds = folder_of("seeds", b"flat", b"")
    folder_of("seeds" + "/d" * 200, b"deep")
    (seeds / "linked").symlink_to(folder_of("elsewhere", b"link"))
    (seeds / "loop").symlink_to(seeds)
    (seeds / "itself").symlink_to("itself")
    (seeds / "dangling").symlink_to("nothing")
    os.mkfifo(seeds / "fifo")
    sparse(seeds / "huge", 65 * MEBIBYTE)
    campaign = fuzz(build("by_name.c"), "--seeds", seeds, "--runs", 0)
    assert (campaign.status, contents(campaign.folder / "corpus")) == (
        0,
        {b"flat", b"deep", b"link"},
    )
    for name in ["loop", "itself", "dangling", "fifo", "huge"]:
        assert f"skipping {seeds / name}: " in campaign.stderr


def test_folders_that_all_link_to_each_other_are_read_once(build, lpcfuzz, folder_of):
    folders = [folder_of(f"seeds/{number}", b"seed") for number in range(14)]
    for here, there in itertools.permutations(folders, 2):
        (here / f"to-{there.name}").symlink_to(there)
    assert "0 of 14 inputs" in lpcfuzz("replay", build("by_name.c"), "seeds").stdout


def test_an_afl_output_folder_gives_its_queues(build, fuzz, folder_of):
    for name in [b"main", b"next"]:
        instance = folder_of(f"afl/{name.decode()}", b"bitmap")
        (instance / "fuzzer_stats").write_text("start_time : 1\n")
        folder_of(instance / "queue", name)
        folder_of(instance / "queue/.state/auto_extras", b"state")
        folder_of(instance / "crashes", b"crash")
    campaign = fuzz(build("by_name.c"), "--seeds", "afl", "--runs", 0)
    assert contents(campaign.folder / "corpus") == {b"main", b"next"}


def test_the_corpus_is_not_charged_to_the_target(build, fuzz, folder_of):
    seeds = folder_of("seeds")
    for number in range(192):
        sparse(seeds / f"{number:04}", MEBIBYTE // 4)
    campaign = fuzz(build("by_name.c"), "--seeds", seeds, "--max-rss", 16, "--runs", 300)
    assert (campaign.status, campaign.findings) == (0, [])
    assert campaign.stats["features"]["values"] >= 192


def test_inputs_past_the_limits_are_refused(build, fuzz, folder_of):
    seeds = folder_of("seeds")
    for number in range(129):
        sparse(seeds / str(number), 64 * MEBIBYTE)
    too_many = fuzz(build("by_name.c"), "--seeds", seeds)
    sparse(seeds / "huge", 64 * MEBIBYTE + 1)
    too_long = fuzz(build("by_name.c"), "--seeds", seeds / "huge")
    assert (too_many.status, too_long.status, too_long.folder.exists()) == (2, 2, False)
    assert "8192 MiB" in too_many.stderr
    assert "over 64 MiB" in too_long.stderr


def test_merge_keeps_what_differs_only_in_logical_coverage(build, lpcfuzz, folder_of, tmp_path):
    folder_of("in", b"aa1.", b"aa1,", b"ba1.", b"ab1.", b"aa9.", b"aa5.", b"bb1.")
    merge = ["merge", build("tally.c"), "all", "in", "--feedback", "edges,pc,values,progress"]
    assert lpcfuzz(*merge).returncode == 0
    assert contents(tmp_path / "all") == {b"aa1.", b"ba1.", b"ab1.", b"aa9."}
    assert "Added 0 of 7" in lpcfuzz(*merge).stdout
    lpcfuzz("merge", build("tally.c"), "edges", "in", "--feedback", "edges")
    assert all(kept.startswith(b"aa1") for kept in contents(tmp_path / "edges"))


def test_a_failing_input_does_not_displace_a_good_one(build, lpcfuzz, fuzz, folder_of, tmp_path):
    folder_of("in", b"aa1.", b"zz9!", b"zz9.")
    merge = lpcfuzz("merge", build("tally.c"), "merged", "in")
    assert "leaving out in/0001: bang" in merge.stderr
    assert contents(tmp_path / "merged") == {b"aa1.", b"zz9."}
    campaign = fuzz(build("tally.c"), "--seeds", "in", "--runs", 0)
    assert contents(campaign.folder / "corpus") == {b"aa1.", b"zz9."}


def test_merge_keeps_the_features_of_every_domain(tools, lpcfuzz, fuzz):
    target = tools.parent / "libexec/lpcfuzz/lpcvm-bytecode"
    for seed in [1, 2]:
        fuzz(target, "--runs", 20_000, out=f"in/{seed}", seed=seed)
    # A guess at the kind of target would be made at another input in each folder.
    kind = ("--input", "program")
    assert lpcfuzz("merge", target, "merged", "in", *kind).returncode == 0
    whole = fuzz(target, "--seeds", "in", "--runs", 0, *kind, out="whole").stats
    merged = fuzz(target, "--seeds", "merged", "--runs", 0, *kind, out="again").stats
    assert merged["features"] == whole["features"]
    assert merged["executions"] < whole["executions"]


def test_replay_runs_folders_and_goes_on_after_a_failure(build, lpcfuzz, fuzz, folder_of):
    target = build("two_bugs.c")
    folder_of("tests", b"A", b"fine")
    folder_of("tests/more", b"B", b"")
    replay = lpcfuzz("replay", target, "tests", "--quiet")
    failed = [line.split()[1] for line in replay.stdout.splitlines() if line.startswith("FAIL")]
    assert (replay.returncode, failed) == (1, ["tests/0000:", "tests/more/0000:"])
    assert "2 of 4 inputs failed" in replay.stdout

    fuzz(target, "--seeds", "tests", "--runs", 0)
    assert "2 of 2 inputs failed" in lpcfuzz("replay", target, "out/findings").stdout


def test_merging_into_a_campaign_adds_to_its_corpus(build, lpcfuzz, fuzz, folder_of):
    campaign = fuzz(build("tally.c"), "--runs", 0)
    folder_of("in", b"aa1.")
    assert lpcfuzz("merge", build("tally.c"), campaign.folder, "in").returncode == 0
    assert contents(campaign.folder / "corpus") == {b"aa1."}
