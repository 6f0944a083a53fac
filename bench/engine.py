"""Tells one installed lpcfuzz from another, which its version number does not."""

import hashlib
from pathlib import Path

# All that ends up in a target or runs a campaign. Examples install their harnesses beside these.
PARTS = (
    "bin/lpcfuzz",
    "bin/lpcfuzz-cc",
    "lib/*lpcfuzz*",
    "include/lpcfuzz.h",
    "include/lpcfuzz/**/*",
)


def engine_files(tools: Path) -> list[Path]:
    return sorted(file for part in PARTS for file in tools.parent.glob(part) if file.is_file())


def engine_digest(tools: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, engine_files(tools)))).hexdigest()[:12]
