/* One database in memory: set up once, then put back as it was before each input. */
#pragma once

#include <sqlite3.h>
#include <stddef.h>

#include "steps.h"

/* Call once; NULL on failure. Fill the database and prepare statements, then call heap_save. */
sqlite3 *database_open(void);

/* Undoes the last run, in prepared statements too, and allows the next one so many steps. */
void database_restore(SqlJob job, uint64_t steps);

/* Runs a statement to its end, reading each row. Returns the last extended result code. */
int database_run(sqlite3_stmt *statement);
