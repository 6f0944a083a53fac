import pytest

SOURCE = "if short goto end\npush size\nif word goto secret\nsecret <b>\npop\nend\n"


@pytest.fixture
def campaign(build, fuzz, tmp_path):
    """A campaign on gate.c whose corpus is exactly these inputs."""

    def campaign(*inputs, source="guest.txt"):
        (tmp_path / "out/corpus").mkdir(parents=True)
        for number, content in enumerate(inputs):
            (tmp_path / f"out/corpus/{number}").write_bytes(content)
        if source:
            (tmp_path / source).write_text(SOURCE)
        arguments = ["--", source] if source else []
        run = fuzz(build("gate.c"), "--runs", 0, "--feedback", "none", *arguments)
        for entry in run.corpus:
            if not entry.name.isdigit():
                entry.unlink()
        return run

    return campaign
