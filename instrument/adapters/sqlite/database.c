#include "database.h"

#include <lpcfuzz/heap.h>

enum { SETUP_STEPS = 20 * 1000 * 1000 };

SqlSteps sql_steps = {.job = SQL_SETUP, .left = SETUP_STEPS};

static void *resize(void *block, int size) {
    return lpc_heap_resize_no_fault(block, size);
}

static void *allocate(int size) {
    return resize(NULL, size);
}

static void release(void *block) {
    resize(block, 0);
}

static int size_of(void *block) {
    return (int)lpc_heap_block_size(block);
}

static int round_up(int size) {
    return (size + 7) & ~7;
}

static int start_heap(void *unused) {
    (void)unused;
    return SQLITE_OK;
}

sqlite3 *database_open(void) {
    sqlite3_mem_methods heap = {.xMalloc = allocate,
                                .xFree = release,
                                .xRealloc = resize,
                                .xSize = size_of,
                                .xRoundup = round_up,
                                .xInit = start_heap};
    sqlite3 *db;
    if (sqlite3_config(SQLITE_CONFIG_MALLOC, &heap) || sqlite3_open(":memory:", &db)) return NULL;
    vdbe_describe_opcodes();
    sqlite3_extended_result_codes(db, 1);
    /* SQLite's own advice for untrusted SQL: it may not corrupt the database on purpose. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    return db;
}

void database_begin(SqlJob job, uint64_t steps) {
    /* What SQL can change outside the heap: the random generator, and two pragmas. */
    sqlite3_randomness(0, NULL);
    sqlite3_hard_heap_limit64(0);
    sqlite3_soft_heap_limit64(0);
    sql_steps = (SqlSteps){.job = job, .left = steps};
}

int database_run(sqlite3_stmt *statement) {
    int result;
    while ((result = sqlite3_step(statement)) == SQLITE_ROW)
        for (int column = 0; column < sqlite3_column_count(statement); column++)
            sqlite3_column_text(statement, column);
    return result;
}
