/* How SQLite is compiled. */
#pragma once

#ifndef FIXED_GUEST
#define SQLITE_DEBUG 1
#endif

/* SQLite's own code for files is left out: no_system.c stands in for it. */
#define SQLITE_OS_OTHER 1
#define SQLITE_TEMP_STORE 3
#define SQLITE_OMIT_LOAD_EXTENSION 1
#define SQLITE_THREADSAFE 0

/* These keep state outside the heap, where lpc_heap_restore would not undo it. */
#define SQLITE_DEFAULT_MEMSTATUS 0
#define SQLITE_DISABLE_PAGECACHE_OVERFLOW_STATS 1
#define SQLITE_OMIT_SHARED_CACHE 1

/* Pools hide errors from a sanitizer, and a small heap is quick to restore. */
#define SQLITE_OMIT_LOOKASIDE 1
#define SQLITE_DEFAULT_PCACHE_INITSZ 0
#define SQLITE_DEFAULT_PAGE_SIZE 1024

/* Binding a value must not compile the statement anew, or its pcs would move. */
#define SQLITE_ENABLE_QPSG 1

#define SQLITE_PRINTF_PRECISION_LIMIT 10000
#define SQLITE_ENABLE_MATH_FUNCTIONS 1
