"""--help, --version and the man pages, for whatever commands the programs list."""

import os
import re
import shlex
import subprocess

import pytest

PROGRAMS = ["lpcfuzz", "lpcvm", "lpcfuzz-cc", "lpcfuzz-c++"]


@pytest.fixture
def ask(tools, tmp_path):
    def ask(program, *words, status=0, **options):
        command = [tools / program, *words]
        done = subprocess.run(
            command, capture_output=True, text=True, cwd=tmp_path, timeout=60, **options
        )
        assert done.returncode == status, done.stderr
        return done

    return ask


@pytest.fixture
def helps(ask):
    """The help of a program and of each of its commands, by the words that lead to it."""

    def helps(program):
        overview = ask(program, "--help").stdout
        commands = re.findall(r"^  (\S+)", section(overview, "Commands"), re.M)
        assert bool(commands) == (program in ("lpcfuzz", "lpcvm"))
        return {(): overview} | {(name,): ask(program, name, "--help").stdout for name in commands}

    return helps


@pytest.fixture(scope="module")
def version(pytestconfig):
    return re.search(r" version: '(.*)'", (pytestconfig.rootpath / "meson.build").read_text())[1]


@pytest.fixture
def man(tools):
    def man(name, columns=1000):
        settings = {"MANPATH": str(tools.parent / "share/man"), "MANWIDTH": str(columns)}
        environment = os.environ | settings | {"LC_ALL": "C.UTF-8"}
        command = ["man", "--warnings=all", name]
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
        assert done.stderr == ""
        return done.stdout

    return man


def section(text, heading):
    return text.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]


def options(text):
    return re.findall(r"^  (--\S+)", section(text, "Options"), re.M)


@pytest.mark.parametrize("program", PROGRAMS)
def test_each_help_fits_a_terminal_and_has_examples(helps, program):
    for words, text in helps(program).items():
        name = " ".join([program, *words])
        assert text.startswith(f"usage: {name} ")
        assert max(map(len, text.splitlines())) <= 80, name
        assert f"  $ {name}" in section(text, "Examples")


@pytest.mark.parametrize("program", ["lpcfuzz", "lpcvm"])
def test_each_command_gives_its_help_and_the_version(ask, helps, version, program):
    for words, text in helps(program).items():
        assert ask(program, "help", *words).stdout == ask(program, *words, "-h").stdout == text
        assert ask(program, *words, "--version").stdout == f"{program} {version}\n"
    assert "'frob'" in ask(program, "help", "frob", status=2).stderr


def test_the_examples_use_options_that_their_commands_take(ask, helps):
    for program in ("lpcfuzz", "lpcvm"):
        for text in helps(program).values():
            for line in section(text, "Examples").splitlines():
                _prompt, _program, command, *words = shlex.split(line.partition(" -- ")[0])
                known = options(ask(program, command, "--help").stdout)
                if (program, command) == ("lpcvm", "fuzz"):
                    known += options(ask("lpcfuzz", "run", "--help").stdout)
                used = {word.partition("=")[0] for word in words if word.startswith("--")}
                assert used <= set(known), line


@pytest.mark.parametrize("program", ["lpcfuzz-cc", "lpcfuzz-c++"])
def test_the_compiler_gives_its_version_after_that_of_clang(ask, version, program):
    done = ask(program, "--version")
    assert "clang version" in done.stdout.splitlines()[0]
    assert done.stderr == f"{program} {version}\n"

    absent = os.environ | {"LPCFUZZ_CC": "absent", "LPCFUZZ_CXX": "absent"}
    assert "cannot run absent" in ask(program, "--version", status=2, env=absent).stderr


@pytest.mark.parametrize("name", [*PROGRAMS, "lpcfuzz.h"])
def test_each_man_page_renders_cleanly(man, version, name):
    page = man(name, columns=80)
    assert f"lpcfuzz {version}" in page
    assert max(map(len, page.splitlines())) <= 80


@pytest.mark.parametrize("program", ["lpcfuzz", "lpcvm", "lpcfuzz-cc"])
def test_the_man_page_has_each_example_and_describes_each_option_once(man, helps, program):
    page = man(program)
    texts = helps(program).values()
    described = re.findall(
        r"^ {7}(--\S+)", re.search(r"^OPTIONS\n((?: .*\n|\n)*)", page, re.M)[1], re.M
    )
    assert sorted(described) == sorted({option for text in texts for option in options(text)})
    for text in texts:
        assert all(line.strip() in page for line in section(text, "Examples").splitlines())


def test_the_header_s_page_has_each_public_macro(man, tools):
    header = (tools.parent / "include/lpcfuzz.h").read_text()
    macros = re.findall(r"^#define (LPC_\w*[A-Z]\(.*?\))", header, re.M)
    page = man("lpcfuzz.h")
    assert "LPC_CMP(a, b)" in macros
    assert [
        name
        for name in [*macros, "LPC_UNTRACED\n", "lpc_unit_id(", "lpc_mute("]
        if name not in page
    ] == []
