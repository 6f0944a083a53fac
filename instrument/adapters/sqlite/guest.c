/* Fuzzes the parameters of the last statement in a SQL file; those before it fill the database.
 *
 * Each line of the input runs the statement once, with its comma-separated fields as the
 * parameters. A failed CHECK, or a RAISE other than IGNORE, is a finding. */
#include <err.h>
#include <errno.h>
#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "database.h"
#include "guest_file.h"

#ifndef FIXED_GUEST
#error "compile this harness, and the interpreter for it, with -DFIXED_GUEST"
#endif

#ifdef LPC_FUZZ
#define STEPS UINT64_MAX /* --max-steps decides */
#else
#define STEPS 1000000
#endif

enum { MEMORY = 64 << 20 };

typedef struct {
    const char *start;
    size_t size;
} Text;

static sqlite3 *db;
static sqlite3_stmt *guest;

/* Takes from `rest` what comes before the separator, or else all of it. */
static Text take_until(Text *rest, char separator) {
    Text taken = {rest->start, 0};
    while (taken.size < rest->size && taken.start[taken.size] != separator) taken.size++;
    size_t used = taken.size + (taken.size < rest->size);
    *rest = (Text){rest->start + used, rest->size - used};
    return taken;
}

static bool read_integer(Text field, long long *value) {
    char digits[sizeof "-9223372036854775808"] = "", *end;
    if (field.size >= sizeof digits) return false;
    memcpy(digits, field.start, field.size);
    errno = 0;
    *value = strtoll(digits, &end, 10);
    return !errno && end == digits + field.size;
}

static void bind_field(int parameter, Text field) {
    long long integer;
    if (!field.size)
        sqlite3_bind_null(guest, parameter);
    else if (read_integer(field, &integer))
        sqlite3_bind_int64(guest, parameter, integer);
    else
        sqlite3_bind_text64(guest, parameter, field.start, field.size, SQLITE_STATIC, SQLITE_UTF8);
}

/* The last parameter takes the rest of the line, commas and all. */
static void bind_line(Text line) {
    int last = sqlite3_bind_parameter_count(guest);
    if (line.size && line.start[line.size - 1] == '\r') line.size--;
    for (int parameter = 1; parameter < last; parameter++)
        bind_field(parameter, take_until(&line, ','));
    bind_field(last, line);
}

static bool holds_no_statement(const char *sql) {
    sqlite3_stmt *statement;
    bool is_blank = !sqlite3_prepare_v2(db, sql, -1, &statement, NULL) && !statement;
    sqlite3_finalize(statement);
    return is_blank;
}

_Noreturn static void refuse(const char *path, const char *source, const char *statement) {
    int offset = sqlite3_error_offset(db), line = 1;
    const char *fault = statement + (offset < 0 ? strspn(statement, " \t\r\n") : (size_t)offset);
    for (; *source && source < fault; source++) line += *source == '\n';
    errx(2, "%s:%d: %s", path, line,
         sql_steps.left ? sqlite3_errmsg(db) : "filling the database takes too many steps");
}

/* Runs all statements but the last, which it returns; NULL if there is none. */
static sqlite3_stmt *load(const char *path, const char *source) {
    for (const char *sql = source, *rest;; sql = rest) {
        sqlite3_stmt *statement;
        if (sqlite3_prepare_v2(db, sql, -1, &statement, &rest)) refuse(path, source, sql);
        if (holds_no_statement(rest)) return statement;
        if (database_run(statement) != SQLITE_DONE) refuse(path, source, sql);
        sqlite3_finalize(statement);
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    const char *path;
    size_t size;
    char *source = guest_file_take(argc, argv, "usage: lpcfuzz-sqlite FILE.sql", &path, &size);
    if (strlen(source) != size) errx(2, "%s has a zero byte; save it as SQL text in UTF-8", path);
    if (!strncmp(source, "#!", 2)) source[0] = source[1] = '-'; /* now a comment */
    if (!(db = database_open())) errx(2, "cannot create the database");
    guest = load(path, source);
    if (!sqlite3_bind_parameter_count(guest))
        errx(2, "%s must end in a statement with a parameter, such as ?1, to take the input", path);
    free(source);
    lpc_heap_save(MEMORY);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    database_begin(SQL_FIXED_GUEST, STEPS);
    for (Text rest = {(const char *)data, size}; rest.size && sql_steps.left;) {
        bind_line(take_until(&rest, '\n'));
        int result = database_run(guest);
        if (result == SQLITE_CONSTRAINT_CHECK || result == SQLITE_CONSTRAINT_TRIGGER) {
            LPC_FINDING(sqlite3_errmsg(db));
            break;
        }
        sqlite3_reset(guest);
    }
    lpc_heap_restore();
    return 0;
}
