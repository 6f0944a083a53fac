"""What each adapter's program harness has, and its guest harness lacks."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FAULTS = {
    "lua": ["alloc", "gc", "stack"],
    "duktape": ["alloc", "gc", "stack"],
    "pcre2": ["alloc"],
    "sqlite": ["alloc", "interrupt"],
}
GUESTS = {
    "lua": "mail_server.lua",
    "duktape": "calendar.js",
    "pcre2": "request.re",
    "sqlite": "tickets.sql",
}

# Programs that finish, fail, are cut off, and do not compile.
ENDINGS = {
    "lua": ["x = 1", "missing()", "while true do end", "x ="],
    "duktape": ["x = 1", "missing()", "for (;;);", "x ="],
    "pcre2": ["a\nb", "(*LIMIT_MATCH=1)(a|b)+c\nababc", "(a+)+$\n" + "a" * 40 + "b", "(\na"],
    "sqlite": [
        "SELECT 1",
        "SELECT missing",
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
        "SELECT FROM",
    ],
}

# Debian's PCRE2 is older than its first assertion.
ASSERTIONS = {
    "lua": [b"!g->gcemergency", b"not enough elements in the stack"],
    "duktape": [b"heap->ms_running == 0"],
    "sqlite": [b"pOp>=aOp && pOp<&aOp[p->nOp]"],
}


@pytest.fixture
def harnesses(example, tools, name):
    """Built as the adapter's own tests build them, so that the objects are shared."""
    built = example(name, "--build-only", *([] if name == "lua" else ["--sanitizer=none"]))
    assert built.returncode == 0, built.stderr
    guest = tools / f"lpcfuzz-{'js' if name == 'duktape' else name}"
    return guest, Path(f"{guest}-program")


def programs(name):
    seeds = ROOT / "seeds" / name
    return "--seeds", seeds / "inputs", "--dict", seeds / "tokens.dict", "--timeout", 30


def unreached(campaign, names):
    warnings = [line for line in campaign.stderr.splitlines() if "--faults" in line]
    return [name for name in names if any(re.search(rf"\b{name}\b", line) for line in warnings)]


@pytest.mark.parametrize("name", ASSERTIONS)
def test_only_programs_run_with_assertions(harnesses, name):
    guest, program = (harness.read_bytes() for harness in harnesses)
    for condition in ASSERTIONS[name]:
        assert condition in program
        assert condition not in guest


@pytest.mark.parametrize("name", FAULTS)
def test_only_programs_reach_fault_points(harnesses, fuzz, name):
    guest, program = harnesses
    names = [*FAULTS[name], "absent"]
    options = "--runs", 200, "--faults", ",".join(names)
    assert unreached(fuzz(program, *options, *programs(name)), names) == ["absent"]
    script = ROOT / "seeds" / name / "guests" / GUESTS[name]
    assert unreached(fuzz(guest, *options, "--", script, out="guest"), names) == names


@pytest.mark.parametrize("name", FAULTS)
def test_no_finding_is_the_harnesss_fault(harnesses, fuzz, name):
    """The interpreter may have real bugs, so a finding in its own code is no failure."""
    campaign = fuzz(harnesses[1], "--runs", 5000, *programs(name))
    assert campaign.stats["executions"] >= 5000, campaign.stderr
    ours = [path.name for path in (ROOT / "instrument/adapters").glob("*/*.[ch]")]
    for finding in campaign.findings:
        place = re.search(r" at (\w+\.[ch]):\d+", finding["summary"])
        assert finding["kind"] in ("crash", "assert"), finding["report"]
        assert place and place[1] not in ours, finding["report"]
        assert "does not reproduce" not in finding["report"]


@pytest.fixture(scope="module")
def trapped_lua(example, tools, tmp_path_factory):
    """Lua, with assertions that an emergency collection and a closing state will fail."""
    folder = tmp_path_factory.mktemp("trapped")
    subprocess.run([ROOT / "scripts/debian-source.sh", "lua5.4", folder / "tree"], check=True)
    source = folder / "tree/src/lgc.c"
    text = source.read_text()
    for line, trap in {
        "g->gcemergency = isemergency;": "!isemergency || !isLua(L->ci)",
        "g->gcstp = GCSTPCLS;": '!"closing"',
    }.items():
        assert line in text
        text = text.replace(line, f"lua_assert({trap}); {line}")
    source.write_text(text)
    shutil.copytree(tools.parent, folder / "install", ignore=shutil.ignore_patterns("*-program"))
    env = {"LPCFUZZ_BIN": str(folder / "install/bin"), "LPCFUZZ_EXAMPLES": str(folder)}
    built = example("lua", "--source", folder / "tree", "--sanitizer=none", "--build-only", env=env)
    assert built.returncode == 0, built.stderr
    return folder / "install/bin/lpcfuzz-lua-program"


def test_a_finding_tells_the_assertion_the_opcode_and_the_line(trapped_lua, lpcfuzz, tmp_path):
    (tmp_path / "input").write_text("local a = 'x'\n\nlocal b = a .. 'y'\n")
    replays = (lpcfuzz("replay", trapped_lua, "input", f"--faults=alloc:{n}") for n in range(1, 60))
    failed = next(replay for replay in replays if replay.returncode)
    assert "!isemergency || !isLua(L->ci)" in failed.stdout
    assert "during CONCAT at line 3" in failed.stdout


def test_the_state_is_closed_if_a_finalizer_is_left(trapped_lua, lpcfuzz, tmp_path):
    (tmp_path / "plain").write_text("x = setmetatable({}, {})")
    (tmp_path / "finalized").write_text("x = setmetatable({}, {__gc = print})")
    assert lpcfuzz("replay", trapped_lua, "plain").returncode == 0
    closed = lpcfuzz("replay", trapped_lua, "finalized")
    assert '!"closing"' in closed.stdout + closed.stderr


@pytest.mark.parametrize("name", ENDINGS)
def test_programs_report_their_errors(harnesses, fuzz, name, tmp_path):
    def ending(number, program):
        (tmp_path / str(number)).write_text(program)
        stats = fuzz(harnesses[1], "--runs", 0, "--seeds", number, out=f"out{number}").stats
        return "error" if stats["errors"] else "finished" if stats["finished"] > empty else None

    empty = fuzz(harnesses[1], "--runs", 0).stats["finished"]
    endings = [ending(number, program) for number, program in enumerate(ENDINGS[name])]
    assert endings == ["finished", "error", "error", None]
