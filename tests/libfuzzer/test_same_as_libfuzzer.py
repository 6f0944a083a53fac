"""The same harnesses and command lines under libFuzzer and under lpcfuzz give the same results."""

import hashlib
import re
from dataclasses import dataclass, field

import pytest

# What scripts read. A group is compared; the rest of a match only has to be there.
LINES = [
    r"^Dictionary: (\d+) entries$",
    r"^INFO: Seed: (1)$",
    r"^INFO: Loaded (\d+) modules +\(\d+ inline 8-bit counters\): \d+ \[0x\w+, 0x\w+\), $",
    r"^INFO: -max_len is not provided; libFuzzer will not generate inputs larger than (\d+) bytes$",
    r"^INFO: seed corpus: (files: \d+ min: \d+b max: \d+b total: \d+b) rss: \d+Mb$",
    r"^INFO: +(\d+ files found in .*)$",
    r"^#\d+\t(INITED|DONE) +cov: \d+ ft: \d+ corp: \d+/\d+b (?:lim: \d+ )?exec/s: \d+ rss: \d+Mb$",
    r"^==\d+== ?ERROR: libFuzzer: (deadly signal|fuzz target .*|timeout after|out-of-memory \(\w+)",
    r"(malloc\(\d+\))",
    r"^==\d+==ERROR: (\w+Sanitizer: [\w-]+)",
    r"^SUMMARY: (libFuzzer: .*|\w+Sanitizer: \S+)",
    r"^ +#\d+ 0x[0-9a-f]+ in (act|hog) \S*moods\.c:\d+",
    r"^INFO: (-fork=\d+: fuzzing in separate process\(s\))$",
    r"^(artifact_prefix='.*'; Test unit written to .*)$",
    r"^(Base64: .*)$",
    r"^Done (\d+) runs in \d+ second\(s\)$",
    r"^MERGE-OUTER: (\d+) new files with \d+ new features added; \d+ new coverage edges$",
    r"^stat::(\w+): +\d+$",
    r"^stat::number_of_executed_units: (\d+)$",
    r"^(Running: .*|Executed \S+)",
    r"^WARNING: (unrecognized flag '.*');",
    r"^ERROR: (The required directory) ",
    r"^=+ (Job \d+) exited with exit code",
    r"^(Usage:|to stdout|to stderr)$",
]
ENDINGS = r"ERROR|SUMMARY"


@dataclass
class Row:
    line: str
    status: int = 0
    files: dict = field(default_factory=dict)
    made: tuple = ()  # patterns for the files that appear
    harness: str = "moods"
    variables: dict = field(default_factory=dict)
    only: str = ""  # where the rest varies from run to run: the patterns of LINES that have this
    says: str = ""


def sha1(content):
    return hashlib.sha1(content).hexdigest()


def seeded(word, status, kind, flags="", harness="moods", **more):
    """A corpus whose one seed misbehaves."""
    seed = b"=%=" + word.encode()
    made = (f"{kind}-{sha1(seed)}",) if kind else ()
    return Row(f"-runs=0 {flags} c", status, {"c/seed": seed}, made, harness, **more)


def replayed(word, status, flags="", harness="moods", **more):
    return Row(f"{flags} file", status, {"file": b"=%=" + word.encode()}, (), harness, **more)


def found(mood, status, kind, flags="", harness="moods", **more):
    """Fuzzing finds the one failing input."""
    line = f"-max_len=1 {flags}"
    made = (f"{kind}-{sha1(b'!')}",)
    return Row(line, status, {}, made, harness, {"MOOD": mood}, **more)


ASAN = "moods+address"
SEEDS = {"c/a": b"a", "c/deep/b": b"bb", "c/empty": b"", "c/.hidden/c": b"=%=abort"}
ABORT = {"c/seed": b"=%=abort"}
PARTS = {"out/first": b"a", "in/same": b"aa", "in/new": b"b", "more/new": b"c"}
EXITCODE = {"ASAN_OPTIONS": "exitcode=77"}

ROWS = {
    "runs": Row("-runs=4", says="Done 4 runs"),
    "many runs": Row("-runs=20000", harness="ladder", says="Done 20000 runs"),
    "last flag wins": Row("-runs=4 -runs=9", says="Done 9 runs"),
    "corpus only": Row("-runs=0 c", files=SEEDS, says="Done 3 runs"),
    "second folder": Row("-runs=0 new c", files=SEEDS | {"new/": b""}),
    "long seed": Row("-runs=0 c", files={"c/long": bytes(5000)}, says="than 5000 bytes"),
    "max_len": Row("-runs=9000 -max_len=5", harness="ladder", variables={"SHORT": "1"}),
    "only_ascii": Row("-runs=50000 -only_ascii=1", harness="ladder", variables={"ASCII": "1"}),
    "max_total_time": Row("-max_total_time=1", harness="ladder", only="INITED", says="DONE"),
    "dict": Row("-runs=4 -dict=d", files={"d": b'# two\n"a"\nname="\\x00b"\n'}, says="2 entries"),
    "bad dict": Row("-dict=d", 1, {"d": b"words\n"}, says="ParseDictionaryFile"),
    "missing dict": Row("-dict=d", 1),
    "missing folder": Row("nowhere", 1, only="required", says="does not exist"),
    "missing prefix": Row("-artifact_prefix=nowhere/", 1, only="required"),
    "help": Row("-help=1", says="ignore_remaining_args"),
    "unknown flag": Row("-runs=4 -colour=1 --anything", says="-colour=1"),
    "remaining args": Row("-runs=4 -ignore_remaining_args=1 -runs=9 nowhere", says="Done 4 runs"),
    "edited args": Row("--seven", says="Done 7 runs"),
    "verbosity": Row("-runs=4 -verbosity=0", only="INITED|Done"),
    "final stats": Row("-runs=50 -print_final_stats=1", says="executed_units: 50"),
    "output": seeded("speak", 0, None, says="to stdout"),
    "no stdout": seeded("speak", 0, None, "-close_fd_mask=1", says="to stderr"),
    "no stderr": seeded("speak", 0, None, "-close_fd_mask=2", says="Done 2 runs"),
    "muted report": seeded("overflow", 1, "crash", "-close_fd_mask=3", ASAN, says="moods.c"),
    "abort": seeded("abort", 77, "crash", "-print_final_stats=1", says="deadly signal"),
    "trap": seeded("trap", 77, "crash"),
    "exit": seeded("exit", 77, "crash", says="fuzz target exited"),
    "const input": seeded("scribble", 77, "crash", says="overwrites its const input"),
    "short const input": Row("file", 77, {"file": b"!ab"}, variables={"MOOD": "scribble"}),
    "error_exitcode": seeded("abort", 9, "crash", "-error_exitcode=9"),
    "asan": seeded("overflow", 1, "crash", "-error_exitcode=9", ASAN),
    "asan segv": seeded("segv", 77, "crash", "", ASAN, variables=EXITCODE),
    "asan abort": seeded("abort", 77, "crash", "", ASAN),
    "leak": found("leak", 77, "leak", "", ASAN),
    "leak at exit": Row(
        "-runs=0 -detect_leaks=0 c", 1, {"c/seed": b"=%=leak"}, (f"crash-{sha1(b'')}",), ASAN
    ),
    "malloc limit": seeded("huge", 71, "oom", "-malloc_limit_mb=100", ASAN),
    "rss limit": seeded("hog", 71, "oom", "-rss_limit_mb=200", only="ERROR|SUMMARY|written"),
    "timeout": seeded("hang", 70, "timeout", "-timeout=1"),
    "timeout_exitcode": seeded("hang", 8, "timeout", "-timeout=1 -timeout_exitcode=8"),
    "found crash": found("abort", 77, "crash"),
    "prefix": Row("-artifact_prefix=c/x- c", 77, ABORT, (f"c/x-crash-{sha1(b'=%=abort')}",)),
    "exact path": Row("-artifact_prefix=x -exact_artifact_path=bug c", 77, ABORT, ("bug",)),
    "replay": replayed("speak", 0, "-runs=3 -print_final_stats=1", says="executed_units: 3"),
    "replay cut short": replayed("abort", 0, "-max_len=4"),
    "replay abort": replayed("abort", 77, "-close_fd_mask=3", says="deadly signal"),
    "replay exit": replayed("exit", 77),
    "replay asan": replayed("overflow", 1, "", ASAN),
    "replay leak": replayed("leak", 77, "", ASAN, only=ENDINGS),
    "replay malloc": replayed("huge", 71, "-rss_limit_mb=200", ASAN),
    "replay rss": replayed("hog", 71, "-rss_limit_mb=200", only=ENDINGS),
    "replay timeout": replayed("hang", 70, "-timeout=1"),
    "merge": Row(
        "-merge=1 out in more",
        files=PARTS,
        made=(f"out/{sha1(b'b')}", f"out/{sha1(b'c')}"),
        harness="ladder",
        only="MERGE",
    ),
    "set cover merge": Row(
        "-set_cover_merge=1 out in more",
        files=PARTS,
        made=(f"out/{sha1(b'b')}", f"out/{sha1(b'c')}"),
        harness="ladder",
        only="MERGE",
    ),
    "merge past a crash": Row(
        "-merge=1 out c",
        files=ABORT | {"out/": b"", "c/longer": b"harmless"},
        made=(f"crash-{sha1(b'=%=abort')}", f"out/{sha1(b'harmless')}"),
        only="MERGE|written",
    ),
    "minimize": Row(
        "-minimize_crash=1 -runs=2000 -exact_artifact_path=small file",
        files={"file": b"!abc"},
        made=("small",),
        variables={"MOOD": "abort"},
        only="Dictionary",
        says="failed to minimize beyond small (1 bytes)",
    ),
    "minimize no crash": Row("-minimize_crash=1 file", 1, {"file": b"fine"}, only="Dictionary"),
    "cleanse": Row(
        "-cleanse_crash=1 -exact_artifact_path=clean file",
        files={"file": b"!pin"},
        made=("clean",),
        variables={"MOOD": "abort"},
        only="Dictionary",
    ),
    "cleanse to nowhere": Row("-cleanse_crash=1 file", 1, {"file": b"!"}, only="Dictionary"),
    "stop file": Row("-stop_file=stop", files={"stop": b"now"}, harness="ladder", only="INITED"),
    "jobs": Row("-jobs=2 -workers=2 -runs=4", made=("fuzz-0.log", "fuzz-1.log")),
    "failing jobs": Row(
        "-jobs=1 -workers=1 c", 1, ABORT, (f"crash-{sha1(b'=%=abort')}", "fuzz-0.log")
    ),
    "fork": found("abort", 77, "crash", "-fork=2", only="ERROR|written|separate"),
    "fork asan": found("overflow", 1, "crash", "-fork=1", ASAN, only="ERROR|written"),
    "fork timeout": found(
        "hang", 70, "timeout", "-fork=1 -timeout=1 -ignore_timeouts=0", only="written"
    ),
    "fork oom": found(
        "huge", 71, "oom", "-fork=1 -malloc_limit_mb=9 -ignore_ooms=0", ASAN, only="written"
    ),
    "own main": Row(". -runs=300", harness="reactor", says="Done 300 runs"),
    "own main, asan": Row(". -runs=300", harness="reactor+address"),
    "own main moves": Row(
        "c -max_len=1", 77, {"c/": b""}, (f"c/crash-{sha1(b'!')}",), "reactor", {"MOOD": "1"}
    ),
    "own main replays": Row(". file", 77, {"file": b"!"}, (), "reactor", {"MOOD": "1"}),
    "own main takes a file": Row("file", 0, {"file": b"!"}, (), "reactor", says="Done 9 runs"),
    "own main leaves": Row("abort", -6, harness="reactor"),
}


def parse(text, only):
    patterns = [pattern for pattern in LINES if re.search(only, pattern)]
    return {pattern: set(re.findall(pattern, text, re.MULTILINE)) for pattern in patterns}


def new_files(folder, given):
    names = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    assert {name for name in given if not name.endswith("/")} <= names.keys()
    return {
        name: None if name.endswith(".log") else path.read_bytes()
        for name, path in names.items()
        if name not in given
    }


@pytest.mark.parametrize("name", ROWS)
def test_row(name, harness, start, both, tmp_path):
    row = ROWS[name]

    def outcome(engine):
        folder = tmp_path / engine
        line = row.line if row.harness.startswith("reactor") else f"-seed=1 {row.line}"
        process = start(harness(row.harness, engine), line, folder, row.files, **row.variables)
        text = process.stdout + process.stderr
        assert row.says in text, engine
        assert process.returncode == row.status, f"{engine}: {text}"
        return parse(text, row.only), new_files(folder, row.files)

    (their_lines, their_files), (our_lines, our_files) = both(outcome)
    assert our_lines == their_lines
    assert our_files == their_files
    assert sorted(our_files) == sorted(row.made)
