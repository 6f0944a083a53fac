/* One database in memory: set up once, then put back as it was after each input. */
#pragma once

#include <sqlite3.h>
#include <stddef.h>

#include "steps.h"

/* Call once; NULL on failure. Fill the database and prepare statements, then call lpc_heap_save. */
sqlite3 *database_open(void);

/* Allows a run so many steps. End it with lpc_heap_restore, which also resets the statements. */
void database_begin(SqlJob job, uint64_t steps);

/* Runs a statement to its end, reading each row. Returns the last extended result code. */
int database_run(sqlite3_stmt *statement);
