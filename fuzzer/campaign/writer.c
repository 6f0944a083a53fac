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

bool writer_open(Writer *writer, Arena *arena, const char *root, Error *error) {
    *writer = (Writer){.lock = -1, .sum.arena = arena};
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

static bool is_running(const char *folder) {
    int lock = open(path_format("%s/lock", folder).text, O_RDONLY | O_CLOEXEC);
    bool held = lock >= 0 && lockf(lock, F_TEST, 0) != 0;
    if (lock >= 0) close(lock);
    return held;
}

void sum_add_writer(Sum *sum, const char *folder) {
    json_t *json = json_read(path_format("%s/totals.json", folder).text, &(Error){{0}});
    if (!json) return;
    Totals totals = totals_from_json(json);
    totals_add(&sum->totals, &totals);
    sum->totals.writers++;
    sum->totals.running += totals.running && is_running(folder);
    warnings_add_json(&sum->warnings, sum->arena, json_object_get(json, "warnings"));
    json_decref(json);
}

/* Closing our own lock's file would release it, so our own figures are not read back. */
static void add_other_writer(void *context, const char *folder) {
    Writer *writer = context;
    if (strcmp(folder, writer->folder.text) != 0) sum_add_writer(&writer->sum, folder);
}

bool writer_save(Writer *writer, const Totals *own, const Warnings *warnings, Error *error) {
    Sum *sum = &writer->sum;
    sum->totals = *own;
    for (size_t i = 0; i < warnings->count; i++)
        warnings_add(&sum->warnings, sum->arena, warnings->items[i]);
    writers_visit(writer->root.text, add_other_writer, writer);
    const char *staging = writer->staging.text;
    return json_write(writer_path(writer, "totals.json").text, staging,
                      totals_to_json(own, warnings), error) &&
           json_write(path_format("%s/stats.json", writer->root.text).text, staging,
                      totals_to_json(&sum->totals, &sum->warnings), error);
}
