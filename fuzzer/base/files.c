#include "fuzzer/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"

/* The pauses double, so they add up to 33 s, or to 7 ms. */
enum { MOST_TRIES = 16, MOST_TRIES_AFTER_GIVING_UP = 4 };
static const double first_pause = 0.001;

Path path_format(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length >= PATH_MAX) memset(path.text + PATH_MAX / 2, '.', PATH_MAX / 2 - 1);
    return path;
}

Path path_of_current_folder(void) {
    Path path;
    return getcwd(path.text, sizeof path.text) ? path : (Path){""};
}

Path path_of_program(void) {
    Path path;
    return realpath("/proc/self/exe", path.text) ? path : (Path){""};
}

Path path_beside_program(const char *relative) {
    Path program = path_of_program();
    return path_format("%.*s%s", (int)(basename(program.text) - program.text), program.text,
                       relative);
}

bool file_wait_to_retry(unsigned tries) {
    /* An error that has lasted would otherwise cost the whole wait again for every file. */
    static bool has_given_up;
    int cause = errno;
    if (cause != ESTALE && cause != ENOLCK) return false;
    if (tries >= (has_given_up ? MOST_TRIES_AFTER_GIVING_UP : MOST_TRIES)) {
        has_given_up = true;
        return false;
    }
    /* The end of any child cuts a sleep short. */
    struct timespec left = clock_duration(first_pause * (1 << (tries - 1)));
    while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
    errno = cause;
    return true;
}

int file_open(const char *path, int flags) {
    FOR_EACH_TRY {
        int file = open(path, flags | O_CLOEXEC, 0666);
        if (file >= 0) return file;
    }
    return -1;
}

bool path_rename(const char *from, const char *to) {
    FOR_EACH_TRY
        if (rename(from, to) == 0) return true;
    return false;
}

static bool read_and_close(const char *path, Input *into) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = file < 0 ? -1 : 1;
    for (into->size = 0; got > 0 && into->size < into->capacity; into->size += MAX(got, 0))
        got = read(file, into->data + into->size, into->capacity - into->size);
    if (file >= 0) close(file);
    return got >= 0;
}

bool file_read(const char *path, Input *into, Error *error) {
    FOR_EACH_TRY
        if (read_and_close(path, into)) return true;
    return fail(error, "cannot read %s: %m", path);
}

bool file_write_all(int file, Bytes content) {
    for (size_t done = 0; done < content.size;) {
        ssize_t written = write(file, content.data + done, content.size - done);
        if (written < 0) return false;
        done += written;
    }
    return true;
}

static bool write_and_close(const char *path, bool syncs, Bytes content) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool written = file >= 0 && file_write_all(file, content) && (!syncs || fsync(file) == 0);
    /* NFS reports a full disk only when the file is closed. */
    return file >= 0 && close(file) == 0 && written;
}

static bool write_and_rename(const char *path, const char *staging, bool syncs, Bytes content,
                             Error *error) {
    FOR_EACH_TRY
        if (write_and_close(staging, syncs, content) && rename(staging, path) == 0) return true;
    fail(error, "cannot write %s: %m", path);
    unlink(staging);
    return false;
}

bool file_write(const char *path, const char *staging, Bytes content, Error *error) {
    return write_and_rename(path, staging, false, content, error);
}

bool file_write_synced(const char *path, const char *staging, Bytes content, Error *error) {
    return write_and_rename(path, staging, true, content, error);
}

/* Some file systems have no such operation for a folder. */
static bool sync_and_close(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = folder >= 0 && (fsync(folder) == 0 || errno == EINVAL);
    if (folder >= 0) close(folder);
    return synced;
}

bool folder_sync(const char *path, Error *error) {
    FOR_EACH_TRY
        if (sync_and_close(path)) return true;
    return fail(error, "cannot write %s: %m", path);
}

bool file_write_in_place(const char *path, Bytes content, Error *error) {
    FOR_EACH_TRY
        if (write_and_close(path, false, content)) return true;
    return fail(error, "cannot write %s: %m", path);
}

/* A try that failed may have written a part, so each try starts at the same `end`, which is
 * negative until it is known. A file that has become shorter is written at its own end. */
static bool append_and_close(const char *path, off_t *end, Bytes content) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) return false;
    off_t size = lseek(file, 0, SEEK_END);
    if (size >= 0 && (*end < 0 || size < *end)) *end = size;
    bool written = size >= 0 && lseek(file, *end, SEEK_SET) >= 0 && file_write_all(file, content);
    return close(file) == 0 && written;
}

bool file_append(const char *path, Bytes content, Error *error) {
    off_t end = -1;
    FOR_EACH_TRY
        if (append_and_close(path, &end, content)) return true;
    return fail(error, "cannot write %s: %m", path);
}

bool file_end_line(const char *path, Error *error) {
    FILE *file = NULL;
    FOR_EACH_TRY
        if ((file = fopen(path, "re"))) break;
    bool is_ended = !file || fseek(file, -1, SEEK_END) != 0 || fgetc(file) == '\n';
    if (file) fclose(file);
    return is_ended || file_append(path, bytes_of_text("\n"), error);
}

void file_redirect_to_null(int file) {
    int null = open("/dev/null", O_RDWR);
    if (null < 0 || null == file) return;
    dup2(null, file);
    close(null);
}

bool folder_next(FolderReader *reader) {
    FOR_EACH_TRY
        if (reader->open || (reader->open = opendir(reader->folder.text))) break;
    if (!reader->open) return false;
    for (const struct dirent *entry; (entry = readdir(reader->open));) {
        reader->path = path_format("%s/%s", reader->folder.text, entry->d_name);
        if (entry->d_name[0] != '.') return true;
    }
    closedir(reader->open);
    return false;
}

static bool make_if_missing(const char *path) {
    FOR_EACH_TRY
        if (mkdir(path, 0777) == 0 || errno == EEXIST) return true;
    return false;
}

bool folder_make(const char *path, Error *error) {
    Path partial = path_format("%s/", path);
    for (char *slash = partial.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!make_if_missing(partial.text))
            return fail(error, "cannot create the folder %s: %m", path);
        *slash = '/';
    }
    return path_exists(partial.text) || fail(error, "cannot use %s as a folder: %m", path);
}

bool folder_make_temporary(Path *path, Error *error) {
    const char *parent = getenv("TMPDIR");
    Path made = path_format("%s/lpcfuzz-XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (!mkdtemp(made.text)) return fail(error, "cannot create %s: %m", made.text);
    *path = made;
    return true;
}

static DIR *open_folder_at(int parent, const char *name) {
    int file = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return file < 0 ? NULL : fdopendir(file);
}

/* NULL at the end. */
static const char *next_name(DIR *folder) {
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

static bool remove_at(DIR *folder, const char *name) {
    return unlinkat(dirfd(folder), name, 0) == 0 ||
           unlinkat(dirfd(folder), name, AT_REMOVEDIR) == 0;
}

/* Removes what the folder `name` holds, or else moves it up into `top`. Returns whether any went.
 */
static bool dissolve(DIR *top, const char *name) {
    DIR *folder = open_folder_at(dirfd(top), name);
    if (!folder) return false;
    bool changed = false;
    for (const char *inner; (inner = next_name(folder));) {
        struct stat info;
        changed |= remove_at(folder, inner) ||
                   (fstatat(dirfd(folder), inner, &info, AT_SYMLINK_NOFOLLOW) == 0 &&
                    renameat(dirfd(folder), inner, dirfd(top),
                             path_format(".removed-%lu", info.st_ino).text) == 0);
    }
    closedir(folder);
    return changed;
}

/* A target may nest folders deeper than a path or the stack can follow, so this flattens them. */
void path_remove(const char *path) {
    DIR *top = remove(path) == 0 ? NULL : open_folder_at(AT_FDCWD, path);
    if (!top) return;
    for (bool changed = true; changed; rewinddir(top)) {
        changed = false;
        for (const char *name; (name = next_name(top));)
            changed |= remove_at(top, name) || dissolve(top, name);
    }
    closedir(top);
    rmdir(path);
}

bool path_exists(const char *path) {
    FOR_EACH_TRY
        if (access(path, F_OK) == 0) return true;
    return false;
}
