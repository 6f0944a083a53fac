/* Fuzzes SQLite itself: the input is SQL, run against a small database. */
#include <err.h>
#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "database.h"
#include "faults.h"

enum { STEPS = 20000, MEMORY = 4 << 20 };

static const char schema[] =
    "CREATE TABLE t(a INTEGER PRIMARY KEY, b TEXT, c REAL);"
    "CREATE TABLE u(a INT REFERENCES t, b UNIQUE, c DEFAULT 7);"
    "CREATE TABLE w(a TEXT COLLATE NOCASE, b INT, c, PRIMARY KEY(a, b)) WITHOUT ROWID;"
    "CREATE INDEX i ON t(b, c);"
    "CREATE VIEW v AS SELECT t.a, t.b, u.c FROM t JOIN u USING(a);"
    "INSERT INTO t VALUES(1, 'one', 1.5), (2, 'two', -2), (3, NULL, 0), (4, 'two', NULL);"
    "INSERT INTO u VALUES(1, 'x', 10), (1, 2, x'00ff'), (3, NULL, '[1,{\"k\":2}]');"
    "INSERT INTO w VALUES('p', 1, NULL), ('P', 2, 0.5), ('q', 1, 'one');";

/* Work that takes no steps, such as compiling or a function's own loop, is bounded by these. */
static const struct {
    int name, value;
} limits[] = {
    {SQLITE_LIMIT_LENGTH, 10000},       {SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 100},
    {SQLITE_LIMIT_COLUMN, 100},         {SQLITE_LIMIT_EXPR_DEPTH, 100},
    {SQLITE_LIMIT_COMPOUND_SELECT, 50}, {SQLITE_LIMIT_TRIGGER_DEPTH, 20},
    {SQLITE_LIMIT_VDBE_OP, STEPS},
};

static sqlite3 *db;

/* The input, and the statement in it that is being compiled or run. */
static const char *input, *current;

__attribute__((no_sanitize("coverage"))) void describe_fault(void) {
    const char *start = current + strspn(current, " \t\r\n");
    unsigned line = 1;
    for (const char *letter = input; letter < start; letter++) line += *letter == '\n';
    lpc_describe(0, sql_steps.pc, "input", line, false);
}

/* A missing table or column is found while compiling, but it is no fault of the statement's form.
 */
static bool is_syntax_error(const char *message) {
    return strstr(message, "syntax error") || strstr(message, "unrecognized token") ||
           strstr(message, "incomplete input");
}

/* A statement that fails to compile ends the run. One that fails later does not, so that the state
 * which it leaves is tested too. */
static void run_statements(const char *sql) {
    for (input = current = sql; sql_steps.left; current = sql) {
        sqlite3_stmt *statement;
        int result = sqlite3_prepare_v2(db, current, -1, &statement, &sql);
        if (result == SQLITE_OK && !statement) return;
        if (!statement) {
            if (is_syntax_error(sqlite3_errmsg(db))) LPC_REJECT();
            break;
        }
        if (database_run(statement) != SQLITE_DONE) LPC_ERROR();
        sqlite3_finalize(statement);
    }
    LPC_ERROR();
}

/* NOLINTNEXTLINE(misc-unused-parameters,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    if (!(db = database_open()) || sqlite3_exec(db, schema, NULL, NULL, NULL))
        errx(2, "cannot create the database: %s", sqlite3_errmsg(db));
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        sqlite3_limit(db, limits[i].name, limits[i].value);
    lpc_heap_save(MEMORY);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *sql = strndup((const char *)data, size);
    database_begin(SQL_PROGRAM, STEPS);
    if (sql) run_statements(sql);
    free(sql);
    lpc_heap_restore();
    return 0;
}
