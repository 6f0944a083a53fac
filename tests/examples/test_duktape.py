"""The Duktape adapter: lpcfuzz-js and lpcfuzz-js-program."""

import json
import resource
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SEEDS = ROOT / "seeds/duktape"
ANNOTATE = ROOT / "instrument/adapters/duktape/annotate.sh"

ENDLESS = [
    "for (;;) {}",
    "for (;;) try { for (;;) {} } catch (e) {} finally { continue; }",
    "var o = {}; Duktape.fin(o, function () { for (;;) {} }); o = null;",
    "Duktape.Thread.resume(new Duktape.Thread(function () { for (;;) {} }));",
    "Duktape.errThrow = function () { for (;;) {} }; throw 1;",
    "throw { toString: function () { for (;;) {} } };",
    "/(a+)+b/.test('a'.repeat(60));",
    "new Array(2e9).indexOf(1);",
    "Array.prototype.reverse.call({ length: 2e9 });",
    "for (;;) Duktape.gc();",
    "for (var s = 'x'; ; ) try { s += s; } catch (e) {}",
    "for (var a = []; ; ) try { a.push(new ArrayBuffer(1e5)); } catch (e) {}",
    "(function f() { try { [1].map(f); } catch (e) { f(); } })();",
]


@pytest.fixture(scope="module")
def js(example, tools):
    built = example("duktape", "--build-only", "--sanitizer=none")
    assert built.returncode == 0, built.stderr
    return tools / "lpcfuzz-js"


@pytest.fixture(scope="module")
def js_program(js):
    return js.with_name("lpcfuzz-js-program")


@pytest.fixture
def fuzz_script(js, fuzz, tmp_path):
    def fuzz_script(text, *options, runs=2000):
        script = tmp_path / "my script.js"
        script.write_bytes(text.encode())
        return fuzz(js, "--runs", runs, *options, "--", script, timeout=600)

    return fuzz_script


@pytest.fixture
def release(tmp_path):
    tree = tmp_path / "my duktape"
    subprocess.run([ROOT / "scripts/debian-source.sh", "duktape", tree], check=True)
    return tree


def test_programs_are_fuzzed(js_program, fuzz):
    options = "--seeds", SEEDS / "inputs", "--dict", SEEDS / "tokens.dict"
    stats = fuzz(js_program, "--runs", 2000, *options).stats
    assert stats["reached"]["guest_pcs"] > 30
    assert 0 < stats["rejected"] < stats["executions"]


def test_each_seed_runs_to_its_end(fuzz_script):
    seeds = [seed.read_text() for seed in sorted((SEEDS / "inputs").iterdir())]
    calls = "".join(f"(0, eval)({json.dumps(seed)});\n" for seed in seeds)
    campaign = fuzz_script(f"function fuzz() {{\n{calls}throw 'the end'; }}", runs=10)
    assert [finding["summary"] for finding in campaign.findings] == ["the end"]


def test_an_alarm_is_begun_from_no_seed(fuzz_script):
    """The calendar, with an error added to show that the guest has accepted BEGIN:VALARM."""
    calendar = (SEEDS / "guests/calendar.js").read_text()
    trap = """var begin = HANDLERS.BEGIN;
    HANDLERS.BEGIN = function (record) {
      begin.apply(this, arguments);
      if (record.value === this.current().type && this.stack.length === 4) throw record.value;
    };"""
    campaign = fuzz_script(calendar + trap, "--stop-on-finding", runs=500_000)
    assert [finding["summary"] for finding in campaign.findings] == ["VALARM"]


def test_a_request_in_json_is_built_from_no_seed(js, fuzz, usually):
    def finds(seed):
        options = "--runs", 30_000, "--stop-on-finding", "--", SEEDS / "guests/shipping.js"
        findings = fuzz(js, *options, out=f"out-{seed}", seed=seed).findings
        return any("'toFixed' of undefined" in finding["summary"] for finding in findings)

    assert usually(finds)


def test_the_calendar_has_a_bug_of_five_records(js, fuzz, tmp_path):
    calendar = SEEDS / "guests/calendar.js"
    records = "BEGIN:VCALENDAR BEGIN:VEVENT BEGIN:VALARM TRIGGER;RELATED=END:1 END:VALARM"
    (tmp_path / "seed").write_text(records.replace(" ", "\n"))
    [finding] = fuzz(js, "--runs", 1, "--seeds", "seed", "--", calendar).findings
    assert "'minutes' of undefined" in finding["summary"]


@pytest.mark.parametrize(
    "condition",
    [
        "data == 'open sesame'",
        r"data === 'caf\xe9 \xff\x80 noir'",
        "(function () { switch (data) { case 'open sesame': return true; } })()",
        "data.indexOf('open sesame') >= 0",
        "data.startsWith('open') && data.endsWith('sesame')",
        "['a', 'open sesame'].indexOf(data) === 1",
        "data in { 'open sesame': 1 }",
        "({ 'open sesame': 1 }).hasOwnProperty(data)",
        "({ 'open sesame': 1 })[data] === 1",
        "data.charCodeAt(0) * 65536 + data.charCodeAt(1) * 256 + data.charCodeAt(2) === 0xc1d2e3",
        "/^open (sesame)$/.test(data)",
    ],
)
def test_comparisons_are_solved(fuzz_script, condition):
    script = f"function fuzz(data) {{ if ({condition}) throw 'solved'; }}"
    campaign = fuzz_script(script, "--stop-on-finding", runs=100000)
    assert [finding["summary"] for finding in campaign.findings] == ["solved"]


def test_each_line_that_fails_is_one_finding(js, fuzz_script, lpcfuzz, tmp_path):
    campaign = fuzz_script(
        "\ufeff#!/usr/bin/env duk\r\n"
        "function inner(data) {\r\n"
        "  if (data[0] == 'a') throw 'text'; else if (data[0] == 'b') throw 'text';\r\n"
        "  if (data[0] == 'c') null.field;\r\n"
        "  if (data[0] == 'd') JSON.parse('{');\r\n"
        "}\r\n"
        "function fuzz(data) {\r\n"
        "  try { inner(data); } catch (e) { if (e !== 'text') throw e; else inner(data); }\r\n"
        "  finally { try { throw new Error('caught'); } catch (e) {} }\r\n"
        "}\r\n",
        runs=10000,
    )
    lines = {"text": 3, "TypeError": 4, "SyntaxError": 5}
    assert sorted(f["summary"].split(":")[0] for f in campaign.findings) == sorted(lines)
    script = tmp_path / "my script.js"
    for finding in campaign.findings:
        replay = lpcfuzz("replay", js, finding["folder"] / "input", "--", script)
        for text in finding["report"], replay.stdout + replay.stderr:
            assert f"at inner ({script}:{lines[finding['summary'].split(':')[0]]})" in text
            assert f"at fuzz ({script}:8)" in text


def test_runs_are_alike_silent_and_shut_in(fuzz_script):
    campaign = fuzz_script(
        """var runs = 0, random = 0;
        function fuzz(data) {
          print("noise"); console.log("noise");
          if (runs++ || Object.prototype.left) throw "state leaked";
          Object.prototype.left = true;
          if (Date.now() !== Date.UTC(2020, 0) || new Date().getHours()) throw "the clock runs";
          if (typeof require + typeof process !== "undefinedundefined") throw "a way out";
          if (data.length > 1) throw "random " + Math.random();
          if (data.length) throw "random " + Math.random();
        }"""
    )
    first, second = campaign.findings
    assert first["summary"] == second["summary"]
    assert first["summary"].startswith("random 0.")
    assert "noise" not in first["report"] + campaign.stdout + campaign.stderr


def widen_stack():
    """Without optimization, Duktape's frames fill the usual stack before its limit on calls."""
    _, most = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (64 << 20, most))


@pytest.mark.parametrize("code", ENDLESS)
def test_endless_code_is_cut_off(js, js_program, lpcfuzz, tmp_path, code):
    (tmp_path / "program.js").write_text(code)
    (tmp_path / "guest.js").write_text(f"function fuzz() {{ {code} }}")
    for command in [js_program, "program.js"], [js, "program.js", "--", "guest.js"]:
        replay = lpcfuzz("replay", "--timeout", 60, *command, preexec_fn=widen_stack)
        assert replay.returncode == 0, replay.stdout + replay.stderr


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("var fuzz = data => 1;", "Duktape runs ES5"),
        ("\nnull.field;", "my script.js:2"),
        ("function other() {}", "no global function named fuzz"),
        ("for (;;) {}", "does not end"),
    ],
)
def test_a_bad_script_is_refused(fuzz_script, script, message):
    campaign = fuzz_script(script)
    assert campaign.status == 2
    assert message in campaign.stderr


def test_a_missing_script_is_refused(js, fuzz):
    campaign = fuzz(js, "--runs", 1, "--", "absent.js")
    assert campaign.status == 2
    assert "absent.js" in campaign.stderr


def test_a_tree_of_ones_own_is_annotated_and_left_alone(release, tmp_path):
    before = (release / "src/duktape.c").read_bytes()
    subprocess.run([ANNOTATE, release, tmp_path], check=True)
    assert b"probe_step" in (tmp_path / "duktape.c").read_bytes()
    assert (release / "src/duktape.c").read_bytes() == before


def test_a_missing_anchor_is_named(release, tmp_path):
    source = release / "src/duktape.c"
    source.write_bytes(source.read_bytes().replace(b"steps_count", b"steps_taken"))
    result = subprocess.run(
        [ANNOTATE, release, tmp_path], capture_output=True, text=True, check=False
    )
    assert result.returncode == 1
    assert "'regexp-step' does not apply: duktape.c has no line" in result.stderr
    assert "steps_count" in result.stderr
