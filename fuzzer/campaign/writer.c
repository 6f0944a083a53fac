#include "fuzzer/campaign/writer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

Path writer_path(const Writer *writer, const char *name) {
    return path_format("%s/%s", writer->folder.text, name);
}

/* A POSIX lock, because unlike flock's it does not pass to the workers that we fork. */
static bool take_name(Writer *writer, Error *error) {
    struct utsname host;
    uname(&host);
    for (unsigned number = 1;; number++) {
        writer->folder = path_format("%s/writers/%s-%u", writer->root.text, host.nodename, number);
        if (!folder_make(writer->folder.text, error)) return false;
        Path lock = writer_path(writer, "lock");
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
    writer->scratch = writer_path(writer, "scratch");
    writer->staging = path_format("%s/staging", writer->scratch.text);
    path_remove(writer->scratch.text);
    return folder_make(writer->scratch.text, error);
}

void writer_close(Writer *writer) {
    if (*writer->scratch.text) path_remove(writer->scratch.text);
    if (writer->lock >= 0) close(writer->lock);
}

void writers_visit(const char *root, void (*visit)(void *context, const char *folder),
                   void *context) {
    DIR *listing = opendir(path_format("%s/writers", root).text);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            visit(context, path_format("%s/writers/%s", root, entry->d_name).text);
    if (listing) closedir(listing);
}

bool writer_is_running(const char *folder) {
    int lock = open(path_format("%s/lock", folder).text, O_RDONLY | O_CLOEXEC);
    bool held = lock >= 0 && lockf(lock, F_TEST, 0) != 0;
    if (lock >= 0) close(lock);
    return held;
}

typedef struct {
    const Writer *writer;
    Totals *sum;
} Summing;

static void add_other_writer(void *context, const char *folder) {
    const Summing *summing = context;
    Totals other = {0};
    if (strcmp(folder, summing->writer->folder.text) != 0 &&
        read_if_present(folder, "totals.json", &other, &(Error){{0}}))
        totals_add(summing->sum, &other);
}

static json_t *own_json(const Totals *own, const Warnings *warnings) {
    json_t *json = totals_to_json(own);
    json_object_set_new(json, "warnings", warnings_to_json(warnings));
    return json;
}

bool writer_save(const Writer *writer, const Totals *own, const Warnings *warnings, Totals *sum,
                 Error *error) {
    *sum = *own;
    writers_visit(writer->root.text, add_other_writer, &(Summing){writer, sum});
    const char *staging = writer->staging.text;
    return json_write(writer_path(writer, "totals.json").text, staging, own_json(own, warnings),
                      error) &&
           json_write(path_format("%s/stats.json", writer->root.text).text, staging,
                      totals_to_json(sum), error);
}
