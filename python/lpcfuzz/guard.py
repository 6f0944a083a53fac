"""Refuses writes outside a scratch folder, subprocesses and sockets, through an audit hook.

It guards against accidents. It is no sandbox: C code, for one, is not seen.
"""

import errno
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

# For each event, its paths that get changed: an index in its arguments, and that of its dir_fd.
WRITES: dict[str, list[tuple[int, int | None]]] = {
    "open": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.link": [(0, 2), (1, 3)],
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.removexattr": [(0, None)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.setxattr": [(0, None)],
    "os.symlink": [(1, 2)],
    "os.truncate": [(0, None)],
    "os.utime": [(0, 3)],
    "shutil.rmtree": [(0, 1)],
    "sqlite3.connect": [(0, None)],
}
# These change a link itself, wherever it leads.
ON_LINKS = {"os.remove", "os.rename", "os.rmdir", "os.symlink"}
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

PROCESSES = "subprocess.Popen os.system os.exec os.spawn os.posix_spawn os.fork os.forkpty os.kill"
SOCKETS = "connect bind sendto sendmsg getaddrinfo gethostbyname gethostbyaddr getnameinfo __new__"
FORBIDDEN = {
    **dict.fromkeys([*PROCESSES.split(), "os.killpg"], "start or signal a process"),
    **{f"socket.{name}": "use a socket" for name in SOCKETS.split()},
}


class RefusedError(PermissionError):
    """Not a finding, nor is an exception that follows from it."""


def _resolve(path: Any, folder: int | None, *, follows_links: bool) -> Path:
    if isinstance(path, int):
        return Path(f"/proc/self/fd/{path}").resolve()
    start = Path.cwd() if folder is None or folder < 0 else Path(f"/proc/self/fd/{folder}")
    whole = start / os.fsdecode(path)
    if follows_links or whole.name in ("", ".."):
        return Path(os.path.realpath(whole))
    return Path(os.path.realpath(whole.parent)) / whole.name


class Guard:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="python-", dir=folder)).resolve()
        self.is_dirty, self.is_on = False, True  # a hook cannot be removed
        self._warn = warn
        self._warned: set[str] = set()

    def install(self) -> None:
        sys.dont_write_bytecode = True
        tempfile.tempdir = os.environ["TMPDIR"] = str(self.folder)
        sys.addaudithook(self._audit)

    def enter(self) -> None:
        """Moves into the scratch folder, emptied, so that no call sees what an earlier one left."""
        for path in list(self.folder.iterdir()):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()
        os.chdir(self.folder)
        self.is_dirty = False

    def _refuse(self, deed: str) -> None:
        if deed not in self._warned:
            self._warned.add(deed)
            self._warn(f"the code tried to {deed}, which was refused; --unguarded allows it")
        raise RefusedError(errno.EPERM, f"lpcfuzz does not let it {deed}; see --unguarded")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_on:
            return
        if event in WRITES:
            self._check_write(event, arguments)
        elif event == "os.chdir":
            self.is_dirty = True
        # asyncio talks to itself through a socket pair.
        elif event in FORBIDDEN and (event != "socket.__new__" or arguments[1] > socket.AF_UNIX):
            self._refuse(FORBIDDEN[event])

    def _check_write(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (isinstance(arguments[0], int) or not arguments[2] & WRITING_FLAGS):
            return
        if event == "sqlite3.connect" and arguments[0] in (":memory:", ""):
            return
        self.is_dirty = True
        for at, folder_at in WRITES[event]:
            folder = None if folder_at is None else arguments[folder_at]
            path = _resolve(arguments[at], folder, follows_links=event not in ON_LINKS)
            is_harmless = event == "open" and path in (self.folder, Path(os.devnull))
            is_uri = event == "sqlite3.connect" and os.fsdecode(arguments[0]).startswith("file:")
            if is_uri or not (is_harmless or self.folder in path.parents):
                self._refuse("write outside its scratch folder")
