"""The Lua adapter: a user's script as the guest, and programs as the input."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SEEDS = ROOT / "seeds/lua"


@pytest.fixture(scope="module")
def lua(example, tools):
    """Of the harnesses in this suite, only lpcfuzz-lua-program pays for AddressSanitizer."""
    built = example("lua", "--build-only")
    assert built.returncode == 0, built.stderr
    return tools / "lpcfuzz-lua"


@pytest.fixture
def script(tmp_path):
    def script(text, name="guest.lua"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return name

    return script


@pytest.fixture
def run_on(lua, fuzz, script, tmp_path):
    """Runs a script on just these inputs."""

    def run_on(text, *inputs, name="guest.lua"):
        for number, data in enumerate(inputs):
            script(data, f"inputs/{number}")
        options = "--seeds", tmp_path / "inputs", "--runs", 1, "--timeout", 30
        return fuzz(lua, *options, "--", script(text, name))

    return run_on


def summaries(campaign):
    return sorted(finding["summary"] for finding in campaign.findings)


@pytest.mark.parametrize(
    "condition",
    [
        'data == "open sesame"',
        'data:sub(1, 9) == "BEGIN:VCS" and data:sub(10) == "card"',
        '#data > 3 and data >= "quartz" and data <= "quartz"',
        'data:find("needle(s)", 1, true)',
        'data:match("^Content%-Length: %d")',
        '#data >= 4 and string.unpack("<I4", data) / 2 * 2 == 305419896.0',
        "tonumber(data) == 8675309",
        "({alpha = 1, bravo = 2, charlie = 3, delta = 4, echo = 5, foxtrot = 6})[data] == 3",
        "({[data] = true}).passphrase",
        "setmetatable({}, {__index = {inherited = true}})[data]",
        '#data >= 4 and ({[0x7a3b91c4] = true})[string.unpack(">I4", data)]',
    ],
)
def test_comparisons_are_solved(lua, fuzz, script, condition):
    guest = script(f'function fuzz(data) if {condition} then error("met") end end')
    campaign = fuzz(lua, "--runs", 100_000, "--stop-on-finding", "--", guest)
    assert summaries(campaign) == ["guest.lua:1: met"]


ERRORS = """\
local function fail(message) error(message, 2) end
function fuzz(data)
  pcall(error, "caught")
  if data == "a" then fail("same") end
  if data == "b" then fail("same") end
  if data == "c" then string.rep() end
  if data == "d" then error({message = "boxed"}) end
  if data:find("^e") then error(data, 0) end
  coroutine.wrap(function()
    if data == "f" then error("inside") end
    if data == "g" then error("inside", 0) end
  end)()
  local ok, problem = pcall(function() if data == "h" then error("again") end end)
  if not ok then error(problem, 0) end
  if data == "i" then local _ = ("x"):rep(1 << 30) end
end
"""


def test_each_line_that_fails_is_one_finding(run_on):
    campaign = run_on(ERRORS, *"abcdfghi", "e1", "e2", "fine")
    found = summaries(campaign)
    assert len(found) == 9, found
    for line in (4, 5, 6, 7, 8, 10, 11, 13, 15):
        assert any(f"guest.lua:{line}: " in summary for summary in found), (line, found)
    assert "guest.lua:7: boxed" in found


def test_report_and_replay_show_the_traceback(run_on, lpcfuzz, lua):
    [finding] = run_on(ERRORS, "a").findings
    assert finding["summary"] == "guest.lua:4: same"
    replay = lpcfuzz("replay", lua, finding["folder"] / "input", "--", "guest.lua")
    assert replay.returncode == 1
    for text in (finding["report"], replay.stdout + replay.stderr):
        assert "\n    guest.lua:1: in function 'fail'\n    guest.lua:4: " in text


ENDLESS = [
    "while true do pcall(function() while true do end end) end",
    "xpcall(error, function() while true do end end)",
    "setmetatable({}, {__gc = function() while true do end end}) collectgarbage()",
    "local x <close> = setmetatable({}, {__close = function() while true do end end})",
    "coroutine.wrap(function() while true do end end)()",
    'local _ = ("a"):rep(99):find(("a*"):rep(30) .. "b")',
    'local _ = (""):rep(1 << 60)',
    "table.move({}, 1, 1 << 60, 2)",
    'local s = "x" while true do pcall(function() s = s .. s end) end',
    "os.exit(false)",
]


def test_a_spent_budget_is_no_finding(run_on):
    guest = 'function fuzz(data) if #data > 9 then assert(load(data))() error("ended") end end'
    assert summaries(run_on(guest, *ENDLESS)) == []


def test_programs_are_bounded(lua, lpcfuzz, script):
    bombs = ["local t = {} while true do t = {t, ('x'):rep(1e6)} end", "function f() f() end f()"]
    files = [script(text, f"{number}.lua") for number, text in enumerate(ENDLESS + bombs)]
    replay = lpcfuzz("replay", "--timeout", 30, f"{lua}-program", *files)
    assert replay.returncode == 0, replay.stdout + replay.stderr


EXPECT = "local function expect(met) if not met then while true do end end end "


@pytest.mark.parametrize(
    ("text", "is_cut_off"),
    [
        ("expect(false)", True),
        ("local function f() f() end expect(select(2, pcall(f)):find 'stack overflow')", False),
        ("local function f() ('x'):gsub('x', f) end expect(select(2, pcall(f)):find 'C s')", False),
        ("expect(not debug.getinfo(2))", False),
    ],
)
def test_what_a_program_can_reach(lua, fuzz, script, text, is_cut_off):
    """A program has no output, so it tells of a failure by not reaching its last instructions."""
    rest = "x = 1 " * 300
    seed = script(f"{EXPECT}{text} {rest}", "seed.lua")
    campaign = fuzz(f"{lua}-program", "--seeds", seed, "--runs", 0, "--timeout", 30)
    assert (campaign.stats["reached"]["guest_pcs"] < 300) == is_cut_off


def test_runs_start_alike_and_reach_no_file(run_on, script):
    script("return 1", "late.lua")
    guest = """\
local runs, dofile = {}, dofile
math.randomseed(5)
local first = math.random(1 << 40)
math.randomseed(5)
function fuzz(data)
  runs[#runs + 1] = data
  assert(#runs == 1 and not leaked and math.random(1 << 40) == first)
  leaked = true
  assert(not (pcall(require, "late") or pcall(dofile, "late.lua") or loadfile()))
  assert(not (io.open("late.lua") or io.popen or os.execute or os.remove or os.getenv("PATH")))
  assert(not load(string.dump(fuzz), "", "b"))
  if data == "end" then error("checked") end
end
"""
    assert summaries(run_on(guest, "a", "b", "end")) == ["guest.lua:12: checked"]


def test_time_chance_and_addresses_repeat(lua, lpcfuzz, script):
    guest = script(
        "function fuzz() print('noise') io.write('noise')\n"
        "error(table.concat({os.time(), os.clock(), math.random(1e9), tostring(print)}, ' ')) end"
    )
    first, second = (lpcfuzz("replay", lua, guest, "--", guest) for _ in range(2))
    assert "1700000000 0.0 " in first.stdout
    assert "noise" not in first.stdout + first.stderr
    assert first.stdout == second.stdout


def test_tables_keyed_by_objects_repeat_under_a_sanitizer(lua, fuzz, script):
    seed = script(
        "local t = {[print] = 1} for i = 2, 30 do t[{}], t[coroutine.create(print)] = i, i end\n"
        "for key, i in pairs(t) do string.format('%p', key):rep(i):find('1.2') end"
    )
    options = "--seeds", seed, "--runs", 500, "--faults", "off"
    first, second = (fuzz(f"{lua}-program", *options, out=out) for out in ("first", "second"))
    assert [path.name for path in first.corpus] == [path.name for path in second.corpus]


def test_a_script_as_saved_on_windows_requires_its_sibling(run_on, script):
    script('\ufeffreturn function(data)\r\nassert(data ~= "x", "no")\r\nend', "my lua/check.lua")
    guest = '\ufeff#!/usr/bin/lua\r\nlocal check = require "check"\r\nfunction fuzz(d) check(d) end'
    [finding] = run_on(guest, "x", name="my lua/main.lua").findings
    assert finding["summary"] == "my lua/check.lua:2: no"
    assert "my lua/main.lua:3:" in finding["report"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (None, "cannot read guest.lua"),
        ("x = = 1", "guest.lua:1: unexpected symbol"),
        ("local function fuzz() end", "must define a global"),
        ('require "absent"', "module 'absent' not found"),
        ("os.exit()", "exits or does not end"),
    ],
)
def test_a_bad_script_is_refused(lua, fuzz, script, text, complaint):
    campaign = fuzz(lua, "--runs", 10, "--", script(text) if text else "guest.lua")
    assert campaign.status == 2
    assert complaint in campaign.stderr


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("mail_server.lua", "(field 'sender')"),
        ("sensor_log.lua", "attempt to call a nil value"),
        ("deployment.lua", "attempt to index a nil value"),
    ],
)
def test_an_example_guests_bug_is_found_from_no_seed(lua, fuzz, name, error):
    options = "--runs", 200_000, "--stop-on-finding", "--", SEEDS / "guests" / name
    campaigns = (fuzz(lua, *options, out=f"out-{seed}", seed=seed) for seed in range(1, 6))
    found = list(islice(chain.from_iterable(map(summaries, campaigns)), 3))
    assert len(found) == 3
    assert all(error in summary for summary in found)


def test_a_second_build_changes_nothing(lua, example):
    harnesses = [lua, Path(f"{lua}-program")]
    before = [harness.stat().st_mtime_ns for harness in harnesses]
    again = example("lua", "--build-only", env={"MAKEFLAGS": "--trace"})
    assert again.returncode == 0, again.stderr
    assert "cmp --silent" in again.stdout
    assert "lpcfuzz-cc" not in again.stdout
    assert before == [harness.stat().st_mtime_ns for harness in harnesses]


def test_the_seeds_run_without_error(run_on):
    guest = "function fuzz(data) assert(load(data))() end"
    assert summaries(run_on(guest, *(seed.read_text() for seed in SEEDS.glob("inputs/*")))) == []


def test_programs_are_fuzzed(lua, fuzz):
    campaign = fuzz(
        f"{lua}-program",
        "--seeds",
        SEEDS / "inputs",
        "--dict",
        SEEDS / "tokens.dict",
        "--runs",
        5000,
        "--timeout",
        30,
    )
    assert campaign.stats["reached"]["guest_pcs"] > 30
    assert 0 < campaign.stats["rejected"] < 5000


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--time", 1, "guest.lua"], "put it last, after --"),
        (["--", "absent.lua"], "cannot find the guest absent.lua"),
        (["--sanitizer", "adress"], "--sanitizer takes"),
    ],
)
def test_a_slip_is_explained_before_the_build(example, script, tmp_path, arguments, complaint):
    script("function fuzz() end")
    result = example("lua", *arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert complaint in result.stderr
    assert "building" not in result.stderr


@pytest.fixture
def own_tree(tmp_path):
    tree = tmp_path / "my lua"
    subprocess.run([ROOT / "scripts/debian-source.sh", "lua5.4", tree], check=True)
    return tree


@pytest.fixture
def own_install(tools, tmp_path):
    """The environment of a build that leaves the other tests' harnesses alone."""
    shutil.copytree(tools.parent, tmp_path / "install", ignore=shutil.ignore_patterns("*-program"))
    return {"LPCFUZZ_BIN": str(tmp_path / "install/bin"), "LPCFUZZ_EXAMPLES": str(tmp_path)}


def test_of_two_builds_at_once_only_one_compiles(example, own_install):
    def build(_):
        env = own_install | {"MAKEFLAGS": "--trace"}
        return example("lua", "--build-only", "--sanitizer=none", env=env)

    with ThreadPoolExecutor() as pool:
        builds = list(pool.map(build, range(2)))
    assert [built.returncode for built in builds] == [0, 0], builds
    assert sorted("lpcfuzz-cc" in built.stdout for built in builds) == [False, True]


def test_a_users_tree_is_built_and_left_alone(own_tree, example, own_install, tmp_path):
    header = own_tree / "src/lua.h"
    header.write_text(header.read_text().replace('"Lua " LUA_VERSION_MAJOR', '"Mine "', 1))
    before = {path: path.read_bytes() for path in own_tree.glob("src/*")}
    (tmp_path / "guest.lua").write_text("function fuzz() error(_VERSION) end")
    options = ["--source", own_tree, "--sanitizer", "none", "--runs", 10, "--", "guest.lua"]
    result = example("lua", *options, env=own_install, cwd=tmp_path)
    assert "guest.lua:1: Mine" in result.stdout + result.stderr
    assert before == {path: path.read_bytes() for path in own_tree.glob("src/*")}


def test_a_missing_anchor_is_named(own_tree, example, tmp_path):
    source = own_tree / "src/lvm.c"
    source.write_text(source.read_text().replace("*(pc++)", "*pc++"))
    result = example("lua", "--source", own_tree, env={"LPCFUZZ_EXAMPLES": str(tmp_path)})
    assert result.returncode == 2
    assert "the edit 'step' does not apply: lvm.c has no line like" in result.stderr
