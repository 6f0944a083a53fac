"""What --sandbox stops, and what goes on working. Each deed is aimed at the test's own things."""

import ctypes
import os
import re
import socket
import subprocess

import pytest

CHANGES = [
    "create outside/new",
    "create-in-thread outside/other",
    "append outside/file",
    "write-through-link outside/file",
    "truncate outside/file",
    "truncate-by-opening outside/file",
    "chmod outside/file",
    "fchmod outside/file",
    "chown outside/file",
    "utime outside/file",
    "xattr outside/file",
    "link-in outside/file",
    "mkdir outside/made",
    "mkfifo outside/fifo",
    "symlink outside/link",
    "rmdir outside/folder",
    "rename outside/file",
]


@pytest.fixture
def do(build, kind, lpcfuzz, inputs, environment):
    """Replays the deeds, and gives each one's result: "done", or the name of its errno."""

    def do(*deeds, options=("--sandbox",), **more):
        arguments = ["replay", build("deeds.c", *kind), inputs(*deeds), *options]
        replay = lpcfuzz(*arguments, **({"env": environment} | more))
        assert replay.returncode == 0, replay.stdout + replay.stderr
        return re.findall(r"^[\w-]+: (\w+)$", replay.stdout, re.MULTILINE)

    return do


@pytest.fixture
def bystander():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process.pid


def assert_refused(results, count):
    assert len(results) == count
    assert set(results) <= {"EPERM", "EACCES", "EXDEV", "ENOSYS"}, results


def test_no_file_outside_changes(do, outside, state_of):
    (outside / "second").touch()
    (outside / "third").touch()
    deeds = [*CHANGES, "unlink outside/second", "move-in outside/third"]
    before = state_of(outside)
    assert_refused(do(*deeds), len(deeds))
    assert state_of(outside) == before
    assert do(*deeds, options=[]) == ["done"] * len(deeds)


def test_no_process_starts(do):
    deeds = ["system", "spawn", "fork", "fork"]
    assert do(*deeds, "exec") == ["EPERM"] * 5
    assert do(*deeds, options=[]) == ["done"] * 4


def test_no_socket_opens(do, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    deeds = ["connect listener", "socket", "datagram-pair"]
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("listener")
        listener.listen()
        assert do(*deeds) == ["EPERM"] * 3
        assert do(*deeds, options=[]) == ["done"] * 3


@pytest.mark.parametrize("version", [None, 2], ids=["this-kernel", "linux-5.19"])
def test_no_other_process_is_reached(do, bystander, environment, with_landlock, version):
    signals = [f"{name} {bystander}" for name in ["signal", "signal-thread", "set-owner"]]
    signals += [f"set-limit {bystander}", "signal-parent", "signal-group"]
    # The system's own policy may refuse these even without a sandbox.
    tracing = [f"trace {bystander}", f"write-memory {bystander}", "write-parents-memory"]
    results = do(
        *signals, *tracing, "signal-self", env=with_landlock(version) if version else environment
    )
    assert results == ["EPERM"] * 9 + ["done"]
    assert do(*signals, options=[]) == ["done"] * 6


@pytest.mark.parametrize("kind", [["-DOWN_MAIN"]], ids=["program"])
def test_no_filter_is_loaded_for_each_input(do, with_landlock):
    landlock_create_ruleset, ask_for_version = 444, 1
    if ctypes.CDLL(None).syscall(landlock_create_ruleset, None, 0, ask_for_version) < 6:
        pytest.skip("this needs Linux 6.12")
    assert do("have-parents-filters") == ["done"]
    assert do("have-parents-filters", env=with_landlock(5)) == ["EEXIST"]


def test_other_ways_into_the_kernel_are_closed(do):
    assert do("io_uring", "i386") == ["EPERM", "ENOSYS"]


def test_a_terminal_is_left_alone(do):
    ours, theirs = os.openpty()
    deeds = [f"{name} {os.ttyname(theirs)}" for name in ["resize-terminal", "append"]]
    assert do(*deeds) == ["EPERM", "EACCES"]
    assert do(*deeds, options=[]) == ["done"] * 2
    os.close(ours)
    os.close(theirs)


def test_an_inherited_descriptor_leads_nowhere(do, outside):
    with (outside / "file").open("a") as file:
        do(f"write-to {file.fileno()}", pass_fds=[file.fileno()])
        assert (outside / "file").read_text() == "precious"
        do(f"write-to {file.fileno()}", pass_fds=[file.fileno()], options=[])
        assert (outside / "file").read_text() == "preciousx"


@pytest.mark.parametrize("kind", [[]], ids=["harness"])
def test_a_harness_is_confined_while_it_starts(do, outside, environment):
    early = dict.fromkeys(["DEED_IN_CONSTRUCTOR", "DEED_AT_START"], "append outside/file")
    assert do("read outside/file", env=environment | early) == ["EACCES", "EACCES", "done"]


def test_harmless_things_work(do, outside):
    deeds = ["read outside/file", "append /dev/null", "stream-pair", "create-in-scratch a"]
    assert do(*deeds) == ["done"] * 4


@pytest.mark.parametrize("arguments", [[], ["--", "@@"]], ids=["plain", "file"])
def test_each_input_finds_the_scratch_folder_clean(do, tmp_path, arguments):
    deeds = ["create-in-scratch a"] * 3 + ["nest-in-scratch"] * 2 + ["find-in-scratch a"]
    results = do(*deeds, "nest-in-scratch", options=["--sandbox", *arguments])
    assert results == ["done"] * 5 + ["ENOENT", "done"]
    assert not list((tmp_path / "tmp").iterdir())


@pytest.mark.parametrize("kind", [[]], ids=["harness"])
def test_what_a_harness_makes_at_its_start_stays(do, environment):
    starting = environment | {"DEED_AT_START": "create-in-scratch kept"}
    assert do("create-in-scratch a", "find-in-scratch kept", env=starting) == ["done"] * 3


@pytest.mark.parametrize(("name", "again"), [("other", "done"), ("functions.jsonl", "EEXIST")])
def test_only_the_function_log_outlasts_its_worker(
    build, lpcfuzz, inputs, environment, name, again
):
    starting = environment | {"DEED_AT_START": f"create-in-scratch {name}"}
    deeds = inputs("abort", "stream-pair")
    replay = lpcfuzz("replay", build("deeds.c"), deeds, "--sandbox", env=starting)
    assert re.findall(r"create-in-scratch: (\w+)", replay.stdout) == ["done", again]


def test_a_file_cannot_grow_without_end(do):
    assert do("grow-in-scratch") == ["EFBIG"]


@pytest.mark.parametrize(
    ("version", "cause"), [(1, "Linux 5.19"), (-38, "the kernel lacks"), (-95, "switched off")]
)
def test_a_kernel_that_cannot_is_refused(build, fuzz, with_landlock, version, cause):
    campaign = fuzz(build("harmless.c"), "--sandbox", "--runs", 1, env=with_landlock(version))
    assert campaign.status == 2
    assert cause in campaign.stderr
    assert not campaign.folder.exists()


def test_stock_lua_runs_no_command_and_changes_no_file(build, lpcfuzz, inputs, outside, state_of):
    lua = build("stock_lua.c", "-I/usr/include/lua5.4", "-llua5.4")
    calls = [
        "os.execute('touch outside/executed')",
        "io.popen('touch outside/opened'):close()",
        "io.open('outside/new', 'w')",
        "io.open('outside/file', 'r+')",
        "io.output('outside/file')",
        "os.rename('outside/file', 'outside/renamed')",
        "os.remove('outside/folder')",
    ]
    scripts = inputs(*[f"assert({call}) print('it worked')" for call in calls])
    before = state_of(outside)
    confined = lpcfuzz("replay", lua, scripts, "--sandbox")
    assert confined.stdout.count("input") == len(calls) + 1  # Lua's errors, and the summary
    assert (confined.returncode, state_of(outside)) == (0, before)
    assert lpcfuzz("replay", lua, scripts).stdout.count("it worked") == len(calls)

    script = "local name = os.getenv('TMPDIR') .. '/a' io.open(name, 'w'):write('in'):close() "
    script += "print(io.open(name):read() .. 'side', os.remove(name))"
    assert "inside\ttrue" in lpcfuzz("replay", lua, inputs(script), "--sandbox").stdout
