import contextlib
import shlex


def fuzz(data: bytes) -> None:
    mode, text = data[0] if data else 0, data[1:].decode(errors="replace")
    with contextlib.suppress(Exception):
        lexer = shlex.shlex(text, posix=bool(mode & 1), punctuation_chars=bool(mode & 2))
        lexer.whitespace_split = bool(mode & 4)
        shlex.join(lexer)
