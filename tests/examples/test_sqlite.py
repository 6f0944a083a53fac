"""The SQLite adapter, built from Debian's source."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ADAPTER = "sqlite"
SEEDS = ROOT / "seeds" / ADAPTER


@pytest.fixture
def execute(guest, lpcfuzz, tmp_path):
    def execute(sql, *inputs):
        (tmp_path / "my guest.sql").write_text(sql)
        (tmp_path / "inputs").mkdir(exist_ok=True)
        for number, text in enumerate(inputs):
            (tmp_path / f"inputs/{number}").write_text(text)
        return lpcfuzz("replay", guest, "inputs", "--", "my guest.sql")

    return execute


def test_every_seed_compiles(program, fuzz):
    stats = fuzz(program, "--seeds", SEEDS / "inputs", "--runs", 0).stats
    assert stats["rejected"] <= 1  # the empty input
    assert stats["reached"]["guest_pcs"] > 100


def test_mutants_both_compile_and_are_rejected(program, fuzz):
    options = ["--seeds", SEEDS / "inputs", "--dict", SEEDS / "tokens.dict", "--runs", 10000]
    assert 500 < fuzz(program, *options).stats["rejected"] < 8000


def test_logical_pc_reaches_more_of_a_statement(guest, fuzz):
    def reached(feedback):
        options = ["--feedback", feedback, "--runs", 30000, "--", SEEDS / "guests/tickets.sql"]
        return fuzz(guest, *options, out=feedback).stats["reached"]["guest_pcs"]

    assert reached("all") > 1.5 * reached("edges")


def test_lines_share_a_database_and_inputs_do_not(execute):
    sql = (SEEDS / "guests/orders.sql").read_text()
    start, end = "order,1,5\npay,1,5\nship,1,5\ncomplain,1,2\n", "return,1,5\n"
    assert execute(sql, start, end).returncode == 0
    failed = execute(sql, start + end)
    assert failed.returncode == 1
    assert "refunds_within_price" in failed.stdout


RAISE_IF = """CREATE TABLE t(a, b, c);
CREATE TRIGGER g AFTER INSERT ON t WHEN {} BEGIN SELECT RAISE(ABORT, 'it held'); END;
INSERT INTO t VALUES(?, ?, ?); -- the end
"""


@pytest.mark.parametrize("start", ["", "\ufeff", "#!/usr/bin/sqlite3\n"])
def test_fields_are_bound_by_their_form(execute, start):
    sql = start + RAISE_IF.format("new.a = -7 AND new.b IS NULL AND new.c = 'x,1'")
    sql = sql.replace("\n", "\r\n")
    assert execute(sql, "-7,0,x,1").returncode == 0
    assert "it held" in execute(sql, "-7,,x,1\r\n").stdout


def test_time_and_chance_repeat(execute):
    sql = "CREATE TABLE t(a CHECK(a <> '2000-01-01'));\nINSERT INTO t VALUES(date(?));"
    assert execute(sql, "now").returncode == 1
    tosses = [execute(RAISE_IF.format(f"random() {side} 0"), *"abcdefghij") for side in "<>"]
    assert sorted(toss.returncode for toss in tosses) == [0, 1]


ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) "


def test_a_guest_is_bounded(execute):
    assert execute(ENDLESS + "SELECT max(x) + ? FROM n", "1\n" * 1000).returncode == 0


@pytest.mark.parametrize(
    "sql",
    [
        ENDLESS + "SELECT count(*) FROM n;",
        ENDLESS + "INSERT INTO t(b) SELECT randomblob(9000) FROM n;",
        "SELECT zeroblob(1e9) || printf('%.*c', 2e9, 'x');",
        "PRAGMA recursive_triggers = ON; CREATE TRIGGER g AFTER INSERT ON t BEGIN "
        "INSERT INTO t(b) VALUES(1), (2); END; INSERT INTO t(b) VALUES(0);",
        "ATTACH 'new.db' AS n; CREATE TABLE n.x(a);",
        "ATTACH 'file:new.db?vfs=unix' AS n; CREATE TABLE n.x(a);",
        "VACUUM INTO 'new.db';",
    ],
)
def test_programs_are_bounded_and_leave_no_file(program, lpcfuzz, tmp_path, sql):
    (tmp_path / "input").write_text(sql)
    assert lpcfuzz("replay", program, "input", "--max-steps", 0, "--max-rss", 200).returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["input"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT 1;\nSELECT ? FROM nowhere;", "bad:2: no such table: nowhere"),
        ("SELECT 1;", "must end in a statement with a parameter"),
        ("-- nothing", "must end in a statement with a parameter"),
        ("ATTACH 'new.db' AS n; SELECT ?;", "unable to open"),
        ("SELECT load_extension(?);", "no such function"),
        (ENDLESS + "SELECT max(x) FROM n; SELECT ?;", "too many steps"),
        (None, "No such file"),
    ],
)
def test_a_bad_file_is_explained(guest, fuzz, tmp_path, text, message):
    if text:
        (tmp_path / "bad").write_text(text)
    campaign = fuzz(guest, "--runs", 1, "--", "bad")
    assert campaign.status == 2
    assert message in campaign.stderr


def test_a_wrong_tree_is_explained(adapt, tmp_path):
    tree, env = tmp_path / "my tree", {"LPCFUZZ_EXAMPLES": str(tmp_path / "examples")}
    tree.mkdir()
    assert "name the top of SQLite's source" in adapt("--source", tree, env=env).stderr
    (tree / "sqlite3.c").write_text("int unrelated;\n")
    (tree / "sqlite3.h").touch()
    refused = adapt("--source", tree, env=env)
    assert refused.returncode == 2
    assert "'step-header' does not apply: sqlite3.c has no line" in refused.stderr
