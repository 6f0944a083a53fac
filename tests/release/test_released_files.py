"""What the release stored opens whole, and the JSON that it wrote is still written."""

import json
from pathlib import Path

import pytest

LIMITS = ["--max-len", 8, "--max-rss", 512]
GUEST = ["--", "--guest"]
ASSEMBLY = Path(__file__).parent / "targets/every_opcode.asm"


def read_json(path):
    return json.loads(path.read_text())


def read_timeline(writer):
    return [json.loads(line) for line in (writer / "timeline.jsonl").read_text().splitlines()]


def read_findings(campaign):
    return {path.name: read_json(path / "finding.json") for path in campaign.glob("findings/*")}


def contents(folder, pattern="**/*"):
    files = [path for path in folder.glob(pattern) if path.is_file()]
    assert files
    return {path.relative_to(folder): path.read_bytes() for path in files}


def leaves(value, path=()):
    """Each scalar of a JSON value, under the keys and indexes that lead to it."""
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def changed(old, new, but=()):
    """The values of `old` that `new` lacks or has otherwise, but for those under the given keys."""
    # The format's version may rise, as long as the old one is still read.
    ignored = {"format", *but}
    kept = [(path, value) for path, value in leaves(old) if ignored.isdisjoint(path)]
    now = list(leaves(new))
    return [leaf for leaf in kept if leaf not in now]


def lost_keys(old, new):
    """The keys of `old`, at any depth, that `new` lacks or gives another type."""

    def keys(value):
        return {
            (".".join(key for key in path if isinstance(key, str)), type(leaf).__name__)
            for path, leaf in leaves(value)
        }

    return keys(old) - keys(new)


@pytest.fixture
def stored(released):
    return released / "campaign"


@pytest.fixture
def start(run, target):
    """Runs the stored campaign's target, in a folder that will hold findings."""

    def start(folder, writer, runs, *options):
        options = ["--out", folder, "--writer", writer, "--runs", runs, "--seed", 3, *options]
        return run("lpcfuzz", "run", target, *options, *LIMITS, *GUEST, status=1)

    return start


def test_status_gives_the_stored_figures_and_findings(run, campaign, released):
    status = json.loads(run("lpcfuzz", "status", campaign, "--json").stdout)
    assert changed(read_json(released / "status.json"), status) == []
    text = run("lpcfuzz", "status", campaign).stdout
    findings = read_findings(campaign)
    assert {finding["kind"] for finding in findings.values()} == {"crash", "guest"}
    assert [name for name in findings if name not in text] == []


def test_a_new_writer_runs_the_whole_corpus(start, campaign, stored):
    start(campaign, "third", 0)
    old, own = read_json(stored / "stats.json"), read_json(campaign / "writers/third-1/totals.json")
    assert own["executions"] >= old["corpus_size"]
    assert own["reached"]["guest_pcs"] == old["reached"]["guest_pcs"]
    assert own["features"]["values"] == old["features"]["values"]

    new = read_json(campaign / "stats.json")
    assert new["executions"] == old["executions"] + own["executions"]
    assert new["writers"] == old["writers"] + 1
    assert contents(campaign / "corpus") == contents(stored / "corpus")


def test_a_stored_writer_carries_on(start, campaign, stored):
    # With the findings as seeds, each of their bugs is certain to be hit again.
    process = start(campaign, "first", 3000, "--seeds", campaign / "findings")
    assert "new finding" not in process.stderr

    for pattern in ["corpus/*", "findings/*/input", "findings/*/test_*", "writers/second-1/*"]:
        assert contents(stored, pattern).items() <= contents(campaign, pattern).items()
    assert read_findings(campaign).keys() == read_findings(stored).keys()
    assert changed(read_findings(stored), read_findings(campaign)) == []

    old, new = read_json(stored / "stats.json"), read_json(campaign / "stats.json")
    assert new["executions"] == old["executions"] + 3000
    assert new["seconds"] > old["seconds"]
    assert new["rejected"] > old["rejected"]
    assert new["errors"] == 0 < new["finished"] <= 3000  # the release counted neither
    assert (new["findings"], new["writers"]) == (old["findings"], old["writers"])

    before, after = (read_timeline(folder / "writers/first-1") for folder in (stored, campaign))
    assert [changed(*points) for points in zip(before, after, strict=False)] == [[]] * len(before)
    assert after[-1]["executions"] == before[-1]["executions"] + 3000


def test_a_new_campaign_gives_the_same_ids_and_keys(start, stored, tmp_path):
    fresh = tmp_path / "fresh"
    start(fresh, "first", 100, "--seeds", stored / "findings")
    old, new = read_findings(stored), read_findings(fresh)
    assert new.keys() == old.keys()
    assert lost_keys(old, new) == set()
    for name in old:
        assert changed(old[name], new[name], but=["seconds", "executions", "first_size"]) == []

    for name in ["stats.json", "writers/first-1/totals.json"]:
        assert lost_keys(read_json(stored / name), read_json(fresh / name)) == set()
    before, after = (read_timeline(folder / "writers/first-1") for folder in (stored, fresh))
    assert lost_keys(before[-1], after[-1]) == set()


def test_replay_fails_on_the_findings_and_not_on_the_corpus(run, target, campaign):
    run("lpcfuzz", "replay", target, campaign, *LIMITS, *GUEST)
    process = run("lpcfuzz", "replay", target, campaign / "findings", *LIMITS, *GUEST, status=1)
    assert [name for name in read_findings(campaign) if f"[{name}]" not in process.stdout] == []


def test_report_shows_the_findings_and_recalls_the_command(run, target, campaign):
    run("lpcfuzz", "report", campaign, "--target", target)
    page = (campaign / "report.html").read_text()
    assert [name for name in read_findings(campaign) if name not in page] == []

    # The guest runs only if the target gets the argument that the `command` file holds.
    run("lpcfuzz", "report", campaign, "--target", target, "--lcov")
    records = (campaign / "coverage.info").read_text().split("end_of_record")
    (guest,) = (record for record in records if "guest.txt" in record)
    assert "LH:5" in guest.split()


def test_check_replays_the_whole_corpus(run, target, campaign, stored):
    process = run("lpcfuzz", "check", target, "--out", campaign, "--json", *LIMITS, *GUEST)
    replay = json.loads(process.stdout)["replay"]
    assert replay["entries"] == replay["same"] == len(contents(stored / "corpus"))
    assert contents(campaign) == contents(stored)


def test_check_writes_the_same_keys(run, target, campaign, released):
    options = ["--seed", 1, "--runs", 2000, "--seeds", campaign / "findings", "--json", *LIMITS]
    process = run("lpcfuzz", "check", target, *options, *GUEST, "--unsteady", status=1)
    assert lost_keys(read_json(released / "check.json"), json.loads(process.stdout)) == set()


@pytest.mark.parametrize(
    ("result", "arguments", "status"),
    [
        ("vm-ok.json", "run --arg 1 --store 1=5 --input input", 0),
        ("vm-reverted.json", "run --arg 0 --store 1=5 --input input", 1),
        ("vm-verified.json", "verify --args 1", 0),
        ("vm-rejected.json", "verify", 1),
    ],
)
@pytest.mark.parametrize("form", ["bytecode", "disassembly", "assembly"])
def test_the_vm_gives_the_same_result(run, released, tmp_path, form, result, arguments, status):
    program = ASSEMBLY if form == "assembly" else released / "every_opcode.lvm"
    if form == "disassembly":
        (tmp_path / "guest.asm").write_text(run("lpcvm", "disasm", program).stdout)
        program = "guest.asm"
    (tmp_path / "input").write_text("abc")
    command, *options = arguments.split()
    new = json.loads(run("lpcvm", command, program, *options, "--json", status=status).stdout)
    old = read_json(released / result)
    assert lost_keys(old, new) == set()
    # The wording of an error is not promised.
    values = old.keys() - {"errors"}
    assert {key: new[key] for key in values} == {key: old[key] for key in values}
