import contextlib
import tomllib


def fuzz(data: bytes) -> None:
    with contextlib.suppress(Exception):
        tomllib.loads(data.decode(errors="replace"))
