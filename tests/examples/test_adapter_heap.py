"""Both heaps keep their contents, hold their cap, and are restored exactly."""

import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
COMMON = HERE.parents[1] / "instrument/adapters/common"


@pytest.mark.parametrize("flags", [[], ["-fsanitize=address"]], ids=["region", "blocks"])
def test_the_heap_follows_its_model(tmp_path, flags):
    model = tmp_path / "model"
    sources = [HERE / "targets/heap_model.c", *COMMON.glob("heap_*.c")]
    subprocess.run(["clang", "-O1", *flags, f"-I{COMMON}", *sources, "-o", model], check=True)
    for seed in range(1, 6):
        subprocess.run([model, str(seed)], check=True, timeout=60)
