"""Measures what a shared folder costs one real writer, among many that are only simulated."""

import argparse
import hashlib
import itertools
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

AWAITED = "the awaited input"
QUIET_SECONDS = 40


class Crowd:
    """Writers on other hosts, as their files show them."""

    def __init__(self, out: Path, count: int) -> None:
        self.corpus = out / "corpus"
        self.folders = [out / f"writers/far{number}-1" for number in range(count)]
        self.numbers = itertools.count()
        for folder in (self.corpus, *self.folders):
            folder.mkdir(parents=True)
        self.save()

    def save(self) -> None:
        totals = {"format": 1, "host": "far", "running": 1, "time": time.time() + 3600}
        for folder in self.folders:
            (folder / "totals.json").write_text(json.dumps(totals))

    def publish(self, folder: Path, contents: list[bytes]) -> None:
        names = [hashlib.sha1(content).hexdigest() for content in contents]
        for name, content in zip(names, contents, strict=True):
            (self.corpus / name).write_bytes(content)
        with (folder / "journal").open("a") as journal:
            journal.writelines(f"+{name}\n" for name in names)

    def find(self, entries: int) -> None:
        for folder in self.folders:
            numbers = itertools.islice(self.numbers, entries // len(self.folders))
            self.publish(folder, [b"%100d" % number for number in numbers])


def wait_for(condition: Callable[[], object]) -> float:
    start = time.monotonic()
    while not condition():
        time.sleep(0.02)
    return time.monotonic() - start


def measure(tools: Path, folder: Path, writers: int, entries: int) -> str:
    out, target = folder / "out", folder / "idle"
    source = Path(__file__).parent / "targets/idle.c"
    subprocess.run([tools / "lpcfuzz-cc", "-O2", source, "-o", target], check=True)
    crowd = Crowd(out, writers)
    command = [str(tools / "lpcfuzz"), "run", str(target), f"--out={out}", "--writer=real"]
    own_totals = out / "writers/real-1/totals.json"

    with psutil.Popen([*command, "--quiet", "--", AWAITED], stderr=subprocess.DEVNULL) as real:
        try:

            def spent() -> float:
                return sum(real.cpu_times()[:2])

            wait_for(own_totals.exists)
            crowd.find(entries)
            wait_for(lambda: json.loads(own_totals.read_text())["corpus_size"] >= entries)
            time.sleep(2)
            taking = spent()
            time.sleep(QUIET_SECONDS)
            quiet, memory = spent() - taking, real.memory_info().rss
            crowd.publish(crowd.folders[0], [AWAITED.encode()])
            delay = wait_for(lambda: any((out / "findings").iterdir()))
        finally:
            real.terminate()

    def seconds_of(*words: str) -> float:
        start = time.monotonic()
        subprocess.run(words, capture_output=True, check=False)
        return time.monotonic() - start

    joining = seconds_of(*command, "--runs=0")
    status = seconds_of(command[0], "status", str(out))
    cells = [f"{writers:,}", f"{entries:,}", f"{taking:.1f} s", f"{quiet / QUIET_SECONDS:.1%}"]
    cells += [f"{memory / 1e6:.0f} MB", f"{delay:.1f} s", f"{joining:.1f} s", f"{status:.2f} s"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench-sync", description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the folder of lpcfuzz")
    parser.add_argument("--writers", type=int, nargs="+", default=[1, 100, 1000])
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="on the file system to measure")
    options = parser.parse_args()
    print(
        "| Writers | Entries | Taking all up | At rest | Memory | One find | Joining | `status` |"
    )
    print("|---" * 8 + "|")
    for writers in options.writers:
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            print(measure(options.bin, Path(folder), writers, options.entries), flush=True)


if __name__ == "__main__":
    main()
