"""Every command, flag and name of the release is still accepted."""

import pytest
from released_names import COMMAND_LINES, FEEDBACK, HELP_LINES, LIBFUZZER_FLAGS, RUN

FILES = {
    "seeds/seed": "n",
    "failing": "nnnnk and more",
    "tokens.dict": '"token"\n',
    "guest.asm": "DROP\n",
    "module.py": "def double(number: int) -> int:\n    return 2 * number\n",
    "examples.py": "from lpcfuzz import example, example_values\n",
}


@pytest.fixture
def project(tmp_path, target, campaign):
    """Puts the files that the released command lines name into the test's folder."""
    (tmp_path / "target").symlink_to(target)
    (tmp_path / "seeds").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize("line", COMMAND_LINES, ids=lambda line: "-".join(line.split()[:2]))
def test_a_command_takes_all_its_flags(run, project, line):
    run(*line.split())


@pytest.mark.parametrize("flag", ["--unknown", "--feedback=unknown", "--without=unknown"])
def test_an_unknown_flag_or_name_would_be_noticed(run, project, flag):
    assert "unknown" in run("lpcfuzz", "run", "./target", *RUN.split(), flag, status=2).stderr


@pytest.mark.parametrize("name", FEEDBACK)
def test_a_feedback_name_is_taken(run, target, name):
    run("lpcfuzz", "run", target, "--feedback", name, "--runs", 0, "--max-rss", 512)


@pytest.mark.parametrize("line", HELP_LINES)
def test_help_and_version_are_printed(run, line):
    assert run(*line.split()).stdout


def test_a_target_takes_libfuzzers_flags(run, target, project):
    # An unknown flag only draws a warning, so the one given here must be alone in that.
    log = run(target, *LIBFUZZER_FLAGS, "-unknown=1", "seeds").stderr
    warnings = [line for line in log.splitlines() if line.startswith("WARNING")]
    assert len(warnings) == 1
    assert "-unknown=1" in warnings[0]
    assert "stat::number_of_executed_units: 100\n" in log
