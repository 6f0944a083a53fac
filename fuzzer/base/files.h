/* Paths, files and folders. A file is written so that a reader sees all of it or none. */
#pragma once

#include <dirent.h>
#include <limits.h>

#include "fuzzer/base/arena.h"
#include "fuzzer/base/error.h"

typedef struct {
    char text[PATH_MAX];
} Path;

/* A path that is too long comes out as one that every system call refuses as too long. */
Path path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Absolute paths, which are empty if they cannot be found out. */
Path path_of_current_folder(void);
Path path_of_program(void);

/* A path that is given relative to the folder of this process's executable. */
Path path_beside_program(const char *relative);

/* A network file system has errors that pass: ESTALE when another host has replaced a file or the
 * server has restarted, and ENOLCK while its lock service is away. If errno is one of those, this
 * pauses and returns true, for about half a minute in all. It leaves errno as it was. */
bool file_wait_to_retry(unsigned tries);

/* Repeats its body after an error that may pass. The body leaves the loop when it succeeds, and
 * must be safe to repeat. The functions below that take a path retry by themselves. */
#define FOR_EACH_TRY for (unsigned tries = 0; !tries || file_wait_to_retry(tries); tries++)

/* Like open, with O_CLOEXEC. */
int file_open(const char *path, int flags);

/* Like rename. */
bool path_rename(const char *from, const char *to);

/* Reads as much of the file as fits. */
bool file_read(const char *path, Input *into, Error *error);

/* Goes on after a short write, so that on failure errno has the cause. */
bool file_write_all(int file, Bytes content);

/* Writes `staging`, which must be on the same file system, and renames it to `path`. */
bool file_write(const char *path, const char *staging, Bytes content, Error *error);

/* The content of such a file outlasts a power cut, and so does its name once its folder is synced.
 */
bool file_write_synced(const char *path, const char *staging, Bytes content, Error *error);
bool folder_sync(const char *path, Error *error);

/* Writes without renaming, for a path that may be a link, a pipe or a device. */
bool file_write_in_place(const char *path, Bytes content, Error *error);

/* For a log with one writer. The file is closed each time, since only that makes NFS send it. */
bool file_append(const char *path, Bytes content, Error *error);

/* Ends the last line with a newline if it has none, as when its writer was killed. */
bool file_end_line(const char *path, Error *error);

/* Makes the descriptor refer to /dev/null. */
void file_redirect_to_null(int file);

typedef struct {
    Path folder;
    Path path; /* of the current entry */
    DIR *open;
} FolderReader;

bool folder_next(FolderReader *reader);

/* Visits a folder's entries, except those whose names start with a dot. A missing folder has none.
 * The loop must run to its end, which closes the folder. */
#define FOR_EACH_FILE(reader, ...)                                                                 \
    for (FolderReader reader = {.folder = path_format(__VA_ARGS__)}; folder_next(&(reader));)

/* Makes the folder and any that lead to it. */
bool folder_make(const char *path, Error *error);

/* Makes a new folder under TMPDIR. */
bool folder_make_temporary(Path *path, Error *error);

/* Removes a file, or a folder with all that it holds. */
void path_remove(const char *path);

bool path_exists(const char *path);
