#include "fuzzer/campaign/storage/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"

enum { LONGEST_SILENCE = 60 };   /* seconds; it allows for clocks that differ */
enum { MOST_LOCK_RETRIES = 10 }; /* they take a second */

Path writer_path(const Writer *writer, const char *name) {
    return path_format("%s/%s", writer->folder.text, name);
}

const char *writer_name(const Writer *writer) {
    return basename(writer->folder.text);
}

static json_t *host_name(void) {
    struct utsname host;
    uname(&host);
    return json_text(host.nodename);
}

/* A POSIX lock, because unlike flock's it does not pass to the workers that we fork. A file system
 * may have no locks at all, so they are not waited for as long as files are. */
static bool take_lock(Writer *writer, const char *path) {
    FOR_EACH_TRY {
        writer->lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
        if (writer->lock < 0) continue;
        if (lockf(writer->lock, F_TLOCK, 0) == 0) return true;
        close(writer->lock);
        writer->lock = -1;
        if (errno == EACCES) errno = EAGAIN; /* either means that another process has it */
        if (errno == ENOLCK && tries == MOST_LOCK_RETRIES) break;
    }
    return false;
}

/* No other process of this host has our id, so this name needs no lock. */
static bool take_name_without_lock(Writer *writer, const char *stem, Error *error) {
    writer->folder = path_format("%s/writers/%s-pid%d", writer->root.text, stem, getpid());
    notice("warning: the file system of %s gives no locks, so this run is the new writer %s",
           writer->root.text, writer_name(writer));
    return folder_make(writer->folder.text, error);
}

static bool take_name(Writer *writer, const char *stem, Error *error) {
    for (unsigned number = 1;; number++) {
        writer->folder = path_format("%s/writers/%s-%u", writer->root.text, stem, number);
        if (!folder_make(writer->folder.text, error)) return false;
        Path lock = writer_path(writer, "lock");
        if (take_lock(writer, lock.text)) return true;
        if (errno == ENOLCK) return take_name_without_lock(writer, stem, error);
        if (errno != EAGAIN) return fail(error, "cannot write %s: %m", lock.text);
    }
}

static bool resolve(const char *path, Path *absolute) {
    FOR_EACH_TRY
        if (realpath(path, absolute->text)) return true;
    return false;
}

/* A power cut may leave a file empty, and must not keep the campaign from resuming. */
static bool read_if_present(const char *folder, const char *name, Totals *totals, Error *error) {
    Path path = path_format("%s/%s", folder, name);
    struct stat info;
    FOR_EACH_TRY
        if (stat(path.text, &info) == 0)
            return !info.st_size || totals_read(path.text, totals, error);
    return true;
}

bool writer_open(Writer *writer, const char *root, const char *stem, Error *error) {
    *writer = (Writer){.lock = -1};
    struct utsname host;
    uname(&host);
    if (stem && (strchr(stem, '/') || *stem == '.'))
        return fail(error,
                    "--writer names a folder, so '%s' must not hold a slash or start with a dot",
                    stem);
    if (!folder_make(root, error)) return false;
    /* Absolute, since a target may change directory. */
    if (!resolve(root, &writer->root)) return fail(error, "cannot use %s: %m", root);
    Totals unused;
    if (!read_if_present(writer->root.text, "stats.json", &unused, error) ||
        !take_name(writer, stem ? stem : host.nodename, error) ||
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

/* Returns `otherwise` if there is no lock to test. */
static bool holds_lock(const char *folder, bool otherwise) {
    int lock = file_open(path_format("%s/lock", folder).text, O_RDONLY);
    if (lock < 0) return otherwise;
    bool held = lockf(lock, F_TEST, 0) != 0 && (errno == EACCES || errno == EAGAIN || otherwise);
    close(lock);
    return held;
}

/* Locks may not work across hosts. So a writer on another host counts as alive if it saved
 * lately. */
static bool is_alive(const char *folder, const json_t *saved) {
    json_t *host = host_name();
    bool is_here = json_equal(host, json_object_get(saved, "host"));
    json_decref(host);
    bool saved_lately = clock_date() - json_number_at(saved, "time") < LONGEST_SILENCE;
    return is_here ? holds_lock(folder, saved_lately) : saved_lately;
}

void sum_add_writer(Sum *sum, const char *folder) {
    json_t *json = json_read(path_format("%s/totals.json", folder).text, &(Error){{0}});
    if (!json) return;
    Totals totals = totals_from_json(json);
    totals.writers = 1;
    totals.running = totals.running && is_alive(folder, json);
    totals_add(&sum->totals, &totals);
    warnings_add_json(&sum->warnings, sum->arena, json_object_get(json, "warnings"));
    json_decref(json);
}

bool writer_save(const Writer *writer, const Totals *own, const Warnings *warnings, Error *error) {
    json_t *json = totals_to_json(own, warnings);
    json_object_set_new(json, "host", host_name());
    json_object_set_new(json, "time", json_real(clock_date()));
    return json_write(writer_path(writer, "totals.json").text, writer->staging.text, json, error);
}
