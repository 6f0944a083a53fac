"""What a harness that is started directly does, where a table cannot compare it with libFuzzer."""

import hashlib
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from waiting import eventually


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def processes_in(folder):
    def is_there(process):
        try:
            return (process / "cwd").readlink() == folder
        except OSError:
            return False

    return [process for process in Path("/proc").glob("[0-9]*") if is_there(process)]


def heed_interrupts():
    """A shell starts its background jobs with SIGINT ignored, and their children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def running(command, folder, until="INITED", **variables):
    log = folder / "log"
    with log.open("w") as out:
        process = subprocess.Popen(
            command, cwd=folder, stderr=out, env=os.environ | variables, preexec_fn=heed_interrupts
        )
    try:
        eventually(lambda: any(until in each.read_text() for each in folder.glob("*log")))
        yield process
    finally:
        process.kill()
        process.wait()


def test_finds_go_to_the_first_folder_and_a_seed_repeats(harness, start, tmp_path):
    given = {"first/mine": b"a long way to say a", "second/theirs": b"b"}
    for run in "12":
        process = start(
            harness("ladder"), "-seed=5 -runs=30000 first second", tmp_path / run, given
        )
        assert re.search(r"^#\d+\t(NEW|REDUCE) +cov: \d+ ft: \d+ corp: ", process.stderr, re.M)
    found = contents(tmp_path / "1/first")
    assert found == contents(tmp_path / "2/first")
    assert found.pop("mine") == given["first/mine"]
    assert all(name == hashlib.sha1(content).hexdigest() for name, content in found.items())
    assert any(content.startswith(b"\xfe\xed\xfa\xce") for content in found.values())
    assert not set(found.values()) & set(given.values())
    assert contents(tmp_path / "1/second") == {"theirs": b"b"}
    assert sorted(path.name for path in (tmp_path / "1").iterdir()) == ["first", "second"]


@pytest.mark.parametrize("line", ["-seed=1 -runs=30000 c", "-merge=1 c in"])
def test_a_rejected_input_is_never_kept(line, harness, start, tmp_path):
    start(harness("ladder"), line, tmp_path, {"c/": b"", "in/r": b"r", "in/a": b"a"}, REJECT="1")
    firsts = {content[:1] for content in contents(tmp_path / "c").values()}
    assert b"a" in firsts
    assert b"r" not in firsts


def test_every_count_of_runs_is_exact(harness, start, tmp_path):
    for runs in [*range(1, 40), *range(40, 4000, 397)]:
        assert f"Done {runs} runs" in start(harness("ladder"), f"-runs={runs}", tmp_path).stderr


def test_annotations_guide_and_a_finding_is_a_crash(harness, start, tmp_path):
    process = start(harness("annotated"), "-seed=1 -runs=3000000", tmp_path)
    (artifact,) = tmp_path.glob("crash-*")
    replay = start(harness("annotated"), artifact.name, tmp_path)
    for each in process, replay:
        assert each.returncode == 77
        assert "the lock is open" in each.stderr


def test_the_target_starts_once(harness, start, tmp_path):
    assert start(harness("moods"), "-runs=99", tmp_path).stderr.count("initialized") == 1
    assert start(harness("reactor"), ". -runs=99", tmp_path).stdout == "reactor started\n"
    assert start(harness("reactor"), "", tmp_path).returncode == 5


def test_files_run_in_the_started_process(harness, tmp_path):
    (tmp_path / "file").write_text("=%=pid")
    command = [harness("moods"), "-runs=1", tmp_path / "file"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.read() == f"pid {process.pid}\n"


@pytest.mark.parametrize("flags", [[], ["-fork=2"], ["-jobs=3", "-workers=2"]], ids=str)
@pytest.mark.parametrize(("name", "status"), [("INT", 72), ("TERM", 72), ("USR1", 0), ("KILL", -9)])
def test_a_signal_ends_everything(flags, name, status, harness, tmp_path):
    (tmp_path / "c").mkdir()
    with running([harness("ladder"), *flags, "c"], tmp_path, until="cov: ") as process:
        process.send_signal(signal.Signals[f"SIG{name}"])
        assert process.wait(60) == status
    eventually(lambda: not processes_in(tmp_path))


@pytest.mark.parametrize(("reload", "status"), [(1, 77), (0, 0)])
def test_reload(reload, status, harness, tmp_path):
    (tmp_path / "c").mkdir()
    command = [harness("ladder"), f"-reload={reload}", "-only_ascii=1", "c"]
    with running(command, tmp_path, ASCII="1") as process:
        (tmp_path / "arrival").write_bytes(b"\xff")
        (tmp_path / "arrival").rename(tmp_path / "c/arrival")
        if not reload:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)  # twice the default time between reloads
            process.send_signal(signal.SIGUSR1)
        assert process.wait(60) == status


@pytest.mark.parametrize(
    ("mood", "flags", "kind", "counts"),
    [
        ("overflow", "-ignore_crashes=1", "crash", r"0/0/([2-9]|\d\d)"),
        ("huge", "-malloc_limit_mb=9", "oom", r"([2-9]|\d\d+)/0/0"),
        ("hang", "-timeout=1", "timeout", r"0/([2-9]|\d\d+)/0"),
    ],
)
def test_fork_goes_on_and_keeps_one_artifact(mood, flags, kind, counts, harness, start, tmp_path):
    line = f"-fork=1 -runs=0 {flags} c"
    seeds = {"c/1": b"!1", "c/2": b"!2"}
    process = start(harness("moods+address"), line, tmp_path, seeds, MOOD=mood)
    assert process.returncode == 0
    assert re.search(f"oom/timeout/crash: {counts}", process.stderr)
    assert len(list(tmp_path.glob(f"{kind}-*"))) == 1


def test_fork_tells_bugs_apart(harness, start, tmp_path):
    seeds = {"c/1": b"=%=overflow", "c/2": b"=%=segv", "c/3": b"=%=abort"}
    start(harness("moods+address"), "-fork=1 -runs=0 -ignore_crashes=1 c", tmp_path, seeds)
    assert {path.read_bytes() for path in tmp_path.glob("crash-*")} == set(seeds.values())


def test_a_crash_without_a_sanitizer_has_a_stack(harness, start, tmp_path):
    process = start(harness("moods"), "c", tmp_path, {"c/seed": b"=%=segv"})
    assert process.returncode == 77
    assert re.search(r"deadly signal\n +#0 0x\w+ in act .*moods\.c:\d+", process.stderr)


@pytest.mark.parametrize("seed", [b"=%=vanish", b"=%=breakpoint"])
def test_deaths_that_libfuzzer_misses_are_crashes(seed, harness, start, tmp_path):
    assert start(harness("moods"), "c", tmp_path, {"c/seed": seed}).returncode == 77
    assert [path.read_bytes() for path in tmp_path.glob("crash-*")] == [seed]


def test_a_late_leak_check_blames_the_input_that_leaked(harness, start, tmp_path):
    seeds = {f"c/{number}": b"%04d" % number for number in range(900)}
    # One pause is usually enough, and the leak ends the run. A slow check takes several to earn.
    seeds |= {"c/700": b"leak"} | {f"c/pause{number}": b"pause%d" % number for number in range(20)}
    process = start(harness("hoarder+address"), "-runs=0 c", tmp_path, seeds)
    assert process.returncode == 77
    assert [path.read_bytes() for path in tmp_path.glob("leak-*")] == [b"leak"]


def test_a_minimized_input_is_named_after_the_first(harness, start, tmp_path):
    start(harness("moods"), "-minimize_crash=1 file", tmp_path, {"file": b"!abc"}, MOOD="abort")
    assert (tmp_path / f"minimized-from-{hashlib.sha1(b'!abc').hexdigest()}").read_bytes() == b"!"


@pytest.mark.parametrize("sanitizer", ["address", "leak"])
@pytest.mark.parametrize(("seed", "leaks"), [(b"fine", False), (b"leak", True)])
def test_start_up_keeps_its_threads_and_may_leak(
    sanitizer, seed, leaks, harness, start, fuzz, lpcfuzz, tmp_path
):
    target = harness(f"early_bird+{sanitizer}")
    for line in "-timeout=20 -runs=0 c", "c/seed":
        assert start(target, line, tmp_path, {"c/seed": seed}).returncode == 77 * leaks
    replay = lpcfuzz("replay", target, "c/seed", "--timeout", 20)
    assert ("1 of 1 inputs failed" in replay.stdout) == leaks
    # If the first leak check is slow, the seed gets none, and the next comes with its first mutant.
    # The search is blind, so that it cannot find the word by itself.
    campaign = fuzz(target, "--seeds", "c", "--runs", 50, "--timeout", 20, "--feedback", "none")
    assert [finding["input"] for finding in campaign.findings] == [b"leak"] * leaks


@pytest.mark.parametrize(("name", "status"), [("INT", 72), ("TERM", 72), ("USR1", 0)])
def test_a_signal_to_the_worker_is_no_crash(name, status, harness, tmp_path):
    (tmp_path / "c").mkdir()
    (tmp_path / "c/seed").write_text("=%=linger")
    with running([harness("moods"), "c"], tmp_path, until="lingering") as process:
        (worker,) = {int(each.name) for each in processes_in(tmp_path)} - {process.pid}
        os.kill(worker, signal.Signals[f"SIG{name}"])
        assert process.wait(60) == status
    assert not list(tmp_path.glob("crash-*"))


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_reader_that_leaves_ends_the_fuzzing(stream, harness, tmp_path):
    """The harness meets the closed stdout, and the supervisor the closed stderr."""
    command = [
        harness("moods" if stream == "stdout" else "ladder"),
        "-seed=1",
        "-max_total_time=60",
    ]
    reading, writing = os.pipe()
    os.close(reading)
    process = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"MOOD": "pid"}, check=False, **{stream: writing}
    )
    os.close(writing)
    assert process.returncode == -signal.SIGPIPE
    assert not list(tmp_path.iterdir())


def test_the_log_does_not_go_to_what_takes_a_closed_streams_number(harness, tmp_path):
    (tmp_path / "c").mkdir()
    command = ["sh", "-c", 'echo INITED >&2; exec "$0" c <&- >&- 2>&-', harness("ladder")]
    with running(command, tmp_path) as process:
        eventually(lambda: process.poll() is not None or any((tmp_path / "c").iterdir()))
        streams = [Path(f"/proc/{process.pid}/fd/{number}") for number in range(3)]
        assert {stream.readlink() for stream in streams} == {Path(os.devnull)}


def test_a_corpus_may_be_read_only(harness, tmp_path):
    (tmp_path / "c").mkdir(0o555)
    humbled = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*humbled, harness("ladder"), "-seed=1", "-runs=5000", "c"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "new inputs will not be saved" in process.stderr
    assert "Done 5000 runs" in process.stderr


def test_a_build_without_counters_runs_a_corpus_but_is_not_fuzzed(tools, start, tmp_path):
    source, target = Path(__file__).parent / "targets/moods.c", tmp_path / "moods"
    subprocess.run(["clang", "-c", source, "-o", tmp_path / "moods.o"], check=True)
    subprocess.run([tools / "lpcfuzz-cc", tmp_path / "moods.o", "-o", target], check=True)
    files = {"c/seed": b"=%=abort", "out/": b""}
    assert start(target, "-runs=0 c", tmp_path, files).returncode == 77
    assert "'c/seed' caused a failure" in start(target, "-merge=1 out c", tmp_path).stderr
    assert "Done 1 runs" in start(target, "-runs=0 out", tmp_path).stderr
    assert "none of its code is instrumented" in start(target, "out", tmp_path).stderr


def test_two_step_merges_are_not_advertised(harness):
    assert b"fuzz target overwrites its const input" not in harness("moods").read_bytes()
