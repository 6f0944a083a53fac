"""What becomes of a finding when its target is edited, and what counts toward the exit status."""

import json
import shutil

import pytest

LONG = b"l" * 21


@pytest.fixture
def version(build):
    return lambda number: build("edited.c", f"-DVERSION={number}")


def statuses(campaign):
    return {finding["id"]: finding["status"] for finding in campaign.findings}


def forget_signatures(campaign):
    """Leaves the findings as the first release stored them."""
    for finding in campaign.findings:
        path = finding["folder"] / "finding.json"
        stored = json.loads(path.read_text())
        del stored["signature"]
        path.write_text(json.dumps(stored))


@pytest.mark.parametrize("is_old", [False, True])
def test_a_finding_follows_its_line(version, hit, lpcfuzz, is_old):
    before = hit(version(1), [b"p", LONG])
    ids = statuses(before)
    if is_old:
        forget_signatures(before)
    after = hit(version(2), [b"pp", LONG + b"l"])
    assert (statuses(after), after.status) == (ids, 1)
    assert "new finding" not in after.stderr
    lines = sorted(finding["summary"].split(":")[1] for finding in after.findings)
    assert lines == ["402", "406"]
    assert [finding["hits"] for finding in after.findings] == [2, 2]
    replayed = lpcfuzz("replay", version(2), after.folder / "findings").stdout
    assert [name for name in ids if f"[{name}]" not in replayed] == []


def test_a_finding_changes_is_fixed_and_comes_back(version, hit, lpcfuzz):
    (first,) = statuses(hit(version(2), [b"p"]))

    changed = hit(version(3), [])
    (second,) = (finding for finding in changed.findings if finding["id"] != first)
    assert statuses(changed) == {first: "changed", second["id"]: "reproduces"}
    assert (second["summary"][:7], changed.stats["findings"]) == ("SIGABRT", 1)

    fixed = hit(version(4), [])
    assert set(statuses(fixed).values()) == {"no-longer-reproduces"}
    assert (fixed.status, fixed.stats["findings"]) == (0, 0)
    assert "Findings: 0\nFixed: 2\n" in lpcfuzz("status", fixed.folder).stdout
    for finding in fixed.findings:
        assert statements_of_status(finding["report"]) == [
            "It no longer reproduces with the present target."
        ]

    back = hit(version(2), [])
    assert (statuses(back)[first], back.status) == ("reproduces", 1)


def statements_of_status(report):
    return [line for line in report.splitlines() if "reproduces" in line or "another way" in line]


def test_a_stored_input_runs_whole_under_lower_limits(version, hit):
    hit(version(3), [LONG])
    assert set(statuses(hit(version(3), [], "--max-len", 4, "--max-steps", 2)).values()) == {
        "reproduces"
    }
    assert hit(version(4), [], "--max-len", 4).status == 0


def test_a_hit_keeps_a_finding_open_though_its_own_input_passes(version, hit):
    (finding,) = hit(version(2), [b"p"]).findings
    (finding["folder"] / "input").write_bytes(b"harmless")
    campaign = hit(version(2), [b"pq"])
    assert (statuses(campaign), campaign.status) == ({finding["id"]: "reproduces"}, 1)


def test_ignored_findings_leave_room_for_a_new_one(version, hit):
    (finding,) = hit(version(2), [b"p"]).findings
    stored = json.loads((finding["folder"] / "finding.json").read_text())
    for number in range(1100):
        folder = finding["folder"].parent / f"leak-{number:012}"
        folder.mkdir()
        other = stored | {"kind": "leak", "signature": None, "summary": "old news"}
        (folder / "finding.json").write_text(json.dumps(other))
    shutil.rmtree(finding["folder"])
    campaign = hit(version(2), [LONG], "--ignore", "old news")
    assert campaign.status == 1
    assert len(list(campaign.folder.glob("findings/crash-*/input"))) == 1


@pytest.mark.parametrize(
    ("pattern", "status"),
    [("edited.c:40", 1), ("02", 1), ("parse*:40", 1), ("edited.c:402", 0), ("parse*:402", 0)],
)
def test_an_ignored_number_must_match_whole(version, hit, pattern, status):
    assert hit(version(2), [b"p"], "--ignore", pattern).status == status


def test_names_come_from_the_build_that_runs(build, version, hit, tmp_path):
    running = shutil.copy(build("edited.c", "-DVERSION=1", "-DRELINKS"), tmp_path / "target")
    shutil.copy(version(4), tmp_path / "target.next")
    (finding,) = hit(running, [b"p", b"pp"]).findings
    assert not (tmp_path / "target.next").exists()
    assert finding["summary"] == "SIGSEGV in parse at edited.c:44"


def test_a_text_input_is_shown_as_it_is(version, hit):
    text = 'l = "é"\n\tprint(l, 12345)'
    (finding,) = hit(version(2), [LONG]).findings
    (finding["folder"] / "input").write_text(text)
    (finding,) = hit(version(2), []).findings
    assert f"\n{text}\n" in finding["report"]


def test_another_message_at_the_same_place_is_a_change(version, hit):
    hit(version(1), [b"g"])
    found = {(each["summary"], each["status"]) for each in hit(version(2), []).findings}
    assert found == {("no such field", "changed"), ("not a function", "reproduces")}


def test_an_ignored_cause_does_not_hide_another_on_its_line(version, hit):
    campaign = hit(version(1), [b"/", b"//"], "--ignore", "SIGFPE")
    assert [finding["summary"][:7] for finding in campaign.findings] == ["SIGSEGV"]
    assert campaign.status == 1


def test_an_ignored_id_follows_its_line(version, hit):
    (name,) = statuses(hit(version(1), [b"p"]))
    campaign = hit(version(2), [b"pp"], "--ignore", name)
    assert (list(statuses(campaign)), campaign.status) == ([name], 0)


def test_an_unchecked_finding_that_passes_alone_is_not_fixed_without_a_rebuild(version, hit):
    (finding,) = hit(version(2), [b"p"]).findings
    path = finding["folder"] / "finding.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"status": "unchecked"}))
    (finding["folder"] / "input").write_bytes(b"only after others")
    campaign = hit(version(2), [])
    assert (statuses(campaign), campaign.status) == ({finding["id"]: "not-reproduced"}, 1)
