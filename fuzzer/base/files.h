/* Whole files: read at once, and written so that a reader sees all of one or none of it. */
#pragma once

#include <limits.h>

#include "fuzzer/base/arena.h"
#include "fuzzer/base/error.h"

typedef struct {
    char text[PATH_MAX];
} Path;

/* A path that is too long comes out as one that every system call refuses as too long. */
Path path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reads as much of the file as fits. */
bool file_read(const char *path, Input *into, Error *error);

/* Goes on after a short write, so that on failure errno has the cause. */
bool file_write_all(int file, Bytes content);

/* Writes `staging`, which must be on the same file system, and renames it to `path`. */
bool file_write(const char *path, const char *staging, Bytes content, Error *error);

/* For logs that have one writer. The file is closed again, as only that makes NFS send it. */
bool file_append(const char *path, Bytes content, Error *error);

/* A writer that was killed may have left half a line, which must not swallow the next. */
bool file_end_line(const char *path, Error *error);

/* Makes the folder and any that lead to it. */
bool folder_make(const char *path, Error *error);

/* Makes a new folder under TMPDIR. */
bool folder_make_temporary(Path *path, Error *error);

/* Removes a file, or a folder with all that it holds. */
void path_remove(const char *path);

bool path_exists(const char *path);
