"""A dictionary is read as meant, or its line is skipped with the number and the cause."""

import pytest


@pytest.fixture
def with_dictionary(build, fuzz, tmp_path):
    def with_dictionary(content, token="unused"):
        if content is not None:
            (tmp_path / "words").write_bytes(content)
        options = ["--dict", "words", "--runs", 50_000, "--stop-on-finding"]
        return fuzz(build("exact.c"), *options, "--", token)

    return with_dictionary


@pytest.mark.parametrize(
    ("content", "token"),
    [
        (b'# words\r\n\r\nkw="carriage"\r\n', "carriage"),
        (b'# words\r"old mac"\r', "old mac"),
        (b'\xef\xbb\xbf"marked up"', "marked up"),
        (rb'"two\nlines\t\\\""', 'two\nlines\t\\"'),
        (rb'"\101\x42\7octal"', "AB\aoctal"),
        ('"größer→"'.encode(), "größer→"),
        (b'  a-name@1 = "levelled"', "levelled"),
        (b'kw_loop\t"no sign"', "no sign"),
        (b'"comment" # as in "this"', "comment"),
        (b'"say "so"#"', 'say "so"#'),
    ],
)
def test_a_token_is_read_as_meant(with_dictionary, content, token):
    campaign = with_dictionary(content, token)
    assert [finding["input"] for finding in campaign.findings] == [token.encode()]
    assert "skipping" not in campaign.stderr


def test_bad_lines_are_skipped_and_named(with_dictionary):
    causes = {
        b"bare": "double quotes",
        b'"open': "closing quote",
        b'""': "empty",
        rb'"\q"': "escape",
        rb'"\777"': "escape",
        b'the keyword "x"': "followed by =",
        b'// "x"': "followed by =",
        b'"' + b"x" * 1025 + b'"': "1,024 bytes",
    }
    campaign = with_dictionary(b"\r\n".join([*causes, b'"survivor"']), "survivor")
    assert campaign.status == 1
    for number, (line, cause) in enumerate(
        zip(campaign.stderr.splitlines(), causes.values(), strict=False), 1
    ):
        assert f"words:{number}: skipping" in line
        assert cause in line


def test_a_folder_of_tokens(with_dictionary, folder_of):
    folder_of("words", b'raw "\\n token\n', b"", b"x" * 1025)
    campaign = with_dictionary(None, 'raw "\\n token\n')
    assert campaign.status == 1
    assert "skipping words/0002" in campaign.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'"a"\n' * 100_001, "100000 tokens"),
        (b"#" * (16 << 20) + b"\n", "16 MiB"),
        ('"wide"'.encode("utf-16"), "UTF-16"),
    ],
    ids=["tokens", "bytes", "encoding"],
)
def test_a_dictionary_that_is_refused(with_dictionary, content, cause):
    campaign = with_dictionary(content)
    assert (campaign.status, cause in campaign.stderr) == (2, True)
