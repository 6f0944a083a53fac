"""Each sanitizer's reports, and the memory limit."""

import re

import pytest


def sanitized(names):
    return (f"-fsanitize={names}",) if names else ()


@pytest.mark.parametrize(
    ("sanitizer", "scene", "kind", "cause"),
    [
        ("address", "reads_past", "crash", "heap-buffer-overflow"),
        ("undefined", "overflows_int", "crash", "signed integer overflow"),
        ("memory", "reads_unset", "crash", "use-of-uninitialized-value"),
        ("address", "leaks", "leak", "memory leak"),
        ("address", "leaks_at_start_too", "leak", "memory leak"),
        ("leak", "leaks", "leak", "memory leak"),
        ("", "hoards", "oom", "more than 100 MB"),
        ("address", "hoards", "oom", "more than 100 MB"),
        ("address", "asks_too_much", "oom", "out-of-memory"),
    ],
)
def test_the_guilty_input_is_blamed(play, replay_as_printed, sanitizer, scene, kind, cause):
    options = ("--max-rss", 100)
    campaign = play("memory_bugs.c", scene, *options, flags=sanitized(sanitizer), runs=8)
    (finding,) = campaign.findings
    assert (finding["kind"], finding["input"], finding["status"]) == (kind, b"!", "reproduces")
    assert finding["summary"].startswith(cause)
    assert "memory_bugs.c:" in finding["summary"]
    assert finding["id"] in replay_as_printed(finding).stdout


def test_an_empty_input_has_no_byte_to_read(play):
    (finding,) = play("memory_bugs.c", "reads_past_nothing", flags=sanitized("address")).findings
    assert finding["input"] == b""
    assert finding["summary"].startswith("heap-buffer-overflow in reads_past_nothing")


def test_a_leak_found_by_mutation_is_traced_to_its_input(play):
    options = {"flags": sanitized("address"), "seeds": [b"calm"], "runs": 3000}
    (finding,) = play("memory_bugs.c", "leaks", **options).findings
    assert (finding["input"], finding["status"]) == (b"!", "reproduces")


def test_a_sanitizers_report_shows_only_the_targets_code(play):
    (finding,) = play("memory_bugs.c", "reads_past", flags=sanitized("address")).findings
    report = finding["report"]
    assert re.search(r"SUMMARY: \w+: heap-buffer-overflow in reads_past \S+bugs.c:\d+\n", report)
    assert "executor.c" not in report
    assert "__libc_start" not in report


@pytest.mark.parametrize("sanitizer", ["", "address", "undefined", "memory"])
def test_library_comparisons_are_solved(play, sanitizer):
    options = {"flags": sanitized(sanitizer), "seeds": [], "runs": 100_000}
    (finding,) = play("memory_bugs.c", "compares_text", "--stop-on-finding", **options).findings
    assert finding["summary"].startswith("SIGABRT in compares_text")
