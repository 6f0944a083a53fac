#include "fuzzer/campaign/writer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* A POSIX lock, because unlike flock's it does not pass to the workers that we fork. */
static bool take_name(Writer *writer, Error *error) {
    struct utsname host;
    uname(&host);
    for (unsigned number = 1;; number++) {
        writer->folder = path_format("%s/writers/%s-%u", writer->root.text, host.nodename, number);
        if (!folder_make(writer->folder.text, error)) return false;
        Path lock = path_format("%s/lock", writer->folder.text);
        writer->lock = open(lock.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
        if (writer->lock < 0) return fail(error, "cannot write %s: %m", lock.text);
        if (lockf(writer->lock, F_TLOCK, 0) == 0) return true;
        if (errno != EACCES && errno != EAGAIN) return fail(error, "cannot lock %s: %m", lock.text);
        close(writer->lock);
    }
}

static bool read_if_present(const char *folder, const char *name, Totals *totals, Error *error) {
    Path path = path_format("%s/%s", folder, name);
    return !path_exists(path.text) || totals_read(path.text, totals, error);
}

bool writer_open(Writer *writer, const char *root, Error *error) {
    *writer = (Writer){.lock = -1};
    if (!folder_make(root, error)) return false;
    /* Absolute, since a target may change directory. */
    if (!realpath(root, writer->root.text)) return fail(error, "cannot use %s: %m", root);
    Totals unused;
    if (!read_if_present(writer->root.text, "stats.json", &unused, error) ||
        !take_name(writer, error) ||
        !read_if_present(writer->folder.text, "totals.json", &writer->earlier, error))
        return false;
    writer->scratch = path_format("%s/scratch", writer->folder.text);
    writer->staging = path_format("%s/staging", writer->scratch.text);
    path_remove(writer->scratch.text);
    return folder_make(writer->scratch.text, error);
}

void writer_close(Writer *writer) {
    if (*writer->scratch.text) path_remove(writer->scratch.text);
    if (writer->lock >= 0) close(writer->lock);
}

static void add_other_writers(const Writer *writer, Totals *sum) {
    Path writers = path_format("%s/writers", writer->root.text);
    DIR *listing = opendir(writers.text);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        Path folder = path_format("%s/%s", writers.text, entry->d_name);
        Totals other = {0};
        Error ignored;
        if (strcmp(folder.text, writer->folder.text) != 0 &&
            read_if_present(folder.text, "totals.json", &other, &ignored))
            totals_add(sum, &other);
    }
    if (listing) closedir(listing);
}

bool writer_save(const Writer *writer, const Totals *own, Totals *sum, Error *error) {
    *sum = *own;
    add_other_writers(writer, sum);
    const char *staging = writer->staging.text;
    return json_write(path_format("%s/totals.json", writer->folder.text).text, staging,
                      totals_to_json(own), error) &&
           json_write(path_format("%s/stats.json", writer->root.text).text, staging,
                      totals_to_json(sum), error);
}
