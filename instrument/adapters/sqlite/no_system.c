/* All that SQLite sees of a system: no files, a clock that stands still, and no entropy. */
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#define NEW_YEAR_2000 2451544.5 /* as a Julian day */

/* SQLite fixes the signatures. NOLINTBEGIN(misc-unused-parameters) */

static int open_nothing(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                        int *granted) {
    file->pMethods = NULL;
    if (granted) *granted = 0;
    return SQLITE_CANTOPEN;
}

static int delete_nothing(sqlite3_vfs *vfs, const char *name, int sync) {
    return SQLITE_IOERR_DELETE_NOENT;
}

static int find_nothing(sqlite3_vfs *vfs, const char *name, int flags, int *found) {
    *found = 0;
    return SQLITE_OK;
}

static int resolve_nothing(sqlite3_vfs *vfs, const char *name, int size, char *path) {
    *path = '\0';
    return SQLITE_CANTOPEN;
}

static int give_zeros(sqlite3_vfs *vfs, int size, char *bytes) {
    memset(bytes, 0, size);
    return size;
}

static int skip_sleep(sqlite3_vfs *vfs, int microseconds) {
    return microseconds;
}

static int tell_time(sqlite3_vfs *vfs, double *day) {
    *day = NEW_YEAR_2000;
    return SQLITE_OK;
}

/* NOLINTEND(misc-unused-parameters) */

int sqlite3_os_init(void) {
    static sqlite3_vfs vfs = {
        .iVersion = 1,
        .szOsFile = sizeof(sqlite3_file),
        .mxPathname = 64,
        .zName = "none",
        .xOpen = open_nothing,
        .xDelete = delete_nothing,
        .xAccess = find_nothing,
        .xFullPathname = resolve_nothing,
        .xRandomness = give_zeros,
        .xSleep = skip_sleep,
        .xCurrentTime = tell_time,
    };
    setenv("TZ", "UTC0", 1); /* for the modifier 'localtime' */
    return sqlite3_vfs_register(&vfs, 1);
}

int sqlite3_os_end(void) {
    return SQLITE_OK;
}
