"""cargo lpcfuzz, the two crates and the example, with Debian's Rust and no network."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TARGETS = "tests/toolchains/targets/rust"
EXAMPLE = "instrument/rust/example"
OFFLINE = ("--vendor", "/usr/share/cargo/registry")
SAFE_RUNS = 30_000


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """A copy of the sources, since cargo writes beside them."""
    tree = tmp_path_factory.mktemp("rust") / "my tree"
    for folder in ("instrument/rust", TARGETS):
        shutil.copytree(
            ROOT / folder, tree / folder, ignore=shutil.ignore_patterns("target", "Cargo.lock")
        )
    return tree


@pytest.fixture(scope="module")
def shell(tools, tree):
    environment = {
        "PATH": f"{tools}:/usr/bin:/bin",
        "CARGO_HOME": str(tree / "home"),
        "CARGO_TARGET_DIR": str(tree / "built"),
    }

    def shell(*command, cwd=TARGETS, status=0):
        words = list(map(str, command))
        done = subprocess.run(
            words, cwd=tree / cwd, env=environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done

    return shell


@pytest.fixture(scope="module")
def build(shell):
    def build(name, cwd=TARGETS):
        return Path(shell("cargo", "lpcfuzz", "build", name, *OFFLINE, cwd=cwd).stdout.strip())

    return build


@pytest.fixture(autouse=True)
def no_backtraces(monkeypatch):
    """Printing one takes longer than all else in a failing run."""
    monkeypatch.delenv("RUST_BACKTRACE", raising=False)


def test_the_documented_command_finds_the_example_s_bug(shell):
    page = (ROOT / "docs/rust.md").read_text()
    script = re.search(r"```sh\n(.*?)```", page, re.S)[1].strip()
    done = shell("bash", "-ec", f"{script} --seed 1 --runs {SAFE_RUNS}", cwd=".", status=1)
    assert re.search(r"It ends with `(panic in .*)`", page)[1] in done.stdout


def test_edges_alone_miss_that_bug_with_ten_times_the_executions(build, fuzz, usually):
    safe = build("safe", EXAMPLE)

    def finds(feedback, runs, seed):
        options = ["--feedback", feedback, "--runs", runs, "--stop-on-finding"]
        return fuzz(safe, *options, out=f"{feedback}-{seed}", seed=seed).status

    assert usually(lambda seed: finds("all", SAFE_RUNS, seed) == 1)
    assert [finds("edges", 10 * SAFE_RUNS, seed) for seed in range(1, 6)] == [0] * 5


def test_each_line_that_panics_is_one_finding_with_its_message(build, fuzz, tmp_path):
    source = (ROOT / TARGETS / "src/bin/panics.rs").read_text().splitlines()
    cases = {
        number: match.groups()
        for number, line in enumerate(source, 1)
        if (match := re.search(r"b'(.)' => .* // (.*)", line))
    }
    (tmp_path / "seeds").mkdir()
    for choice, _ in cases.values():
        for index, tail in enumerate([b"\0", b"x", b"y", b"\xf0\xff\xff", b"\xf1\xfe\xfe\xfe"]):
            (tmp_path / f"seeds/{choice}{index}").write_bytes(choice.encode() + tail)

    findings = fuzz(build("panics"), "--seeds", "seeds", "--runs", 1).findings
    summaries = [finding["summary"] for finding in findings]
    lines = [int(re.search(r" at panics\.rs:(\d+)", summary)[1]) for summary in summaries]
    assert sorted(lines) == sorted(cases), summaries
    for line, summary in zip(lines, summaries, strict=True):
        assert cases[line][1] in summary
        assert not re.search(r"\n| in <?(std|core|alloc|libfuzzer_sys)::", summary)
    assert {(each["kind"], each["status"]) for each in findings} == {("crash", "reproduces")}


def test_a_panic_is_a_crash_under_libfuzzer_s_flags(build, shell, tmp_path):
    target = build("panics")
    done = shell(target, "-seed=1", "-runs=100000", cwd=tmp_path, status=77)
    assert "ERROR: libFuzzer: deadly signal" in done.stderr
    [artifact] = tmp_path.glob("crash-*")
    assert "panicked at" in shell(target, artifact, cwd=tmp_path, status=77).stderr


def test_an_arbitrary_input_with_init_and_a_verdict(build, fuzz):
    campaign = fuzz(build("typed"), "--runs", 100_000, "--stop-on-finding")
    [finding] = campaign.findings
    assert finding["summary"].endswith(": sold out")
    assert "count: 123456," in finding["report"]
    assert campaign.stats["features"]["values"] == 1, "a rejected input earns none"


def test_a_custom_mutator_and_crossover(build, fuzz):
    [finding] = fuzz(build("mutated"), "--runs", 5000, "--stop-on-finding").findings
    assert finding["summary"].endswith(": crossed")


def test_annotations_reach_the_engine(build, fuzz):
    campaign = fuzz(build("annotated"), "--runs", 5000)
    plain, faulted = sorted(campaign.findings, key=lambda finding: "disk" in finding["summary"])
    assert "state 2" in plain["summary"]
    assert 'after fault "disk"' in faulted["summary"]
    assert "guest.txt:2" in plain["report"] and "HALT" in plain["report"]
    features = campaign.stats["features"]
    assert all(features[domain] for domain in ("pc", "values", "progress", "ops", "height"))


def test_annotations_evaluate_nothing_in_another_build(shell, tree):
    rustc = ["rustc", "--edition=2021", "-Dwarnings", "--out-dir", tree, "-L", tree]
    crate = tree / "instrument/rust/lpcfuzz/src/lib.rs"
    shell(*rustc, "--crate-type=lib", "--crate-name=lpcfuzz", crate)
    shell(*rustc, "--extern=lpcfuzz", "src/bin/annotated.rs")
    assert shell(tree / "annotated").stdout == "0 evaluated\n"


def test_a_locked_libfuzzer_sys_is_replaced_and_a_pinned_one_is_refused(shell, tree):
    vendor = shutil.copytree(OFFLINE[1], tree / "vendor")
    (vendor / "other/src").mkdir(parents=True)
    (vendor / "other/src/lib.rs").touch()
    (vendor / "other/.cargo-checksum.json").write_text('{"files": {}}')
    (vendor / "other/Cargo.toml").write_text('package = {name="libfuzzer-sys", version="0.4.7"}')
    manifest = shutil.copytree(tree / EXAMPLE, tree / f"{EXAMPLE}-locked") / "fuzz/Cargo.toml"
    folders = ["--fuzz-dir", manifest.parent, "--vendor", vendor]
    command = ["cargo", "lpcfuzz", "build", "safe", *folders]
    original = manifest.read_text()

    manifest.write_text(original.replace('"0.4"', '"=0.4.7"'))
    assert "needs another libfuzzer-sys" in shell(*command, status=2).stderr
    assert 'version = "0.4.7"' in manifest.with_suffix(".lock").read_text()
    manifest.write_text(original)
    shell(*command)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "--time", "1"], "name a target first"),
        (["build", "absent", *OFFLINE], "cannot build absent"),
        (["build", "panics", "--time", "1"], "build does not take --time"),
        (["run", "panics", "--fuzz-dir=absent"], "there is no absent/Cargo.toml"),
        (["run", "panics", "--vendor", "absent"], "absent is not a folder"),
        (["run", "panics", "--features"], "--features needs a value"),
    ],
)
def test_a_wrong_command_is_explained(shell, words, message):
    assert message in shell("cargo", "lpcfuzz", *words, status=2).stderr
