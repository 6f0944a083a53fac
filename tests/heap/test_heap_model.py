"""The heap keeps its contents, holds its cap, and is restored exactly, under each sanitizer."""

import subprocess
from pathlib import Path

MODEL = Path(__file__).parent / "targets/model.c"
SMALL, LARGE = 1, 1 << 19


def test_the_heap_follows_its_model_and_has_the_same_cap_everywhere(tools, tmp_path):
    refusals = set()
    for flags in [], ["-fsanitize=address"], ["-fsanitize=memory"]:
        model = tmp_path / "model"
        include = f"-I{tools.parent / 'include'}"
        subprocess.run(["clang", include, *flags, MODEL, "-o", model], check=True)
        runs = [[model, "1", str(SMALL)], [model, "2", str(LARGE)]]
        refusals.add(tuple(int(subprocess.check_output(run, timeout=60)) for run in runs))
    (counts,) = refusals
    assert all(counts)
