"""The #SBATCH lines that `lpcfuzz cluster` writes."""

import pytest


@pytest.fixture
def directives(build, lpcfuzz):
    def directives(*options):
        result = lpcfuzz("cluster", build("exact.c"), "--nodes", 1, "--print-script", *options)
        assert result.returncode == 0, result.stderr
        lines = result.stdout.splitlines()
        return [line.removeprefix("#SBATCH ") for line in lines if line.startswith("#SBATCH ")]

    return directives


@pytest.mark.parametrize(
    ("options", "limits"),
    [
        ("", []),
        ("--time 1", ["6"]),
        ("--time 3600", ["66"]),
        ("--time 3600 --start-timeout 600", ["75"]),
        ("--time 100000000", ["UNLIMITED"]),
        ("--sbatch=--time=9 --time 60", ["7", "9"]),  # sbatch takes the last
    ],
)
def test_the_time_limit_leaves_room_to_start_and_save(directives, options, limits):
    lines = directives(*options.split())
    assert [line for line in lines if "--time" in line] == [f"--time={each}" for each in limits]


def test_a_value_stays_one_word_to_sbatch(directives):
    lines = {
        "--comment=two words": '--comment="two words"',
        "--comment=run#2": '--comment="run#2"',
        "--comment=it's": '--comment="it\'s"',
        r'--comment=a"b\c': r'--comment="a\"b\\c"',
        "--comment two words": '--comment "two words"',
        "-Jtwo words": '-J"two words"',
        '--comment="quoted already"': '--comment="quoted already"',
        "-p long": "-p long",
        "--exclusive": "--exclusive",
    }
    printed = directives(*(f"--sbatch={option}" for option in lines))
    assert printed[-len(lines) :] == list(lines.values())


def test_several_options_in_one_argument_stay_apart(directives):
    printed = directives("--sbatch=--mem=4G -p long --comment='a --b'")
    assert printed[-3:] == ["--mem=4G", "-p long", "--comment='a --b'"]
