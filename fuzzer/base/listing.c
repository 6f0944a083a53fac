#include "fuzzer/base/listing.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "fuzzer/base/hash.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/base/table.h"
#include "instrument/mix.h"

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static int by_size(const void *left, const void *right) {
    const ListedFile *a = left, *b = right;
    return a->size != b->size ? (a->size > b->size) - (a->size < b->size)
                              : strcmp(a->path, b->path);
}

static bool holds(const FTSENT *folder, const char *name) {
    return path_exists(path_format("%s/%s", folder->fts_path, name).text);
}

/* If this folder is a fuzzer's output, the name of the one member that holds inputs. */
static const char *place_of_inputs(const FTSENT *folder) {
    if (holds(folder, "finding.json") && holds(folder, "input")) return "input";
    if (holds(folder, "corpus") && holds(folder, "writers")) return "corpus";
    if (holds(folder, "queue") && (holds(folder, "fuzzer_stats") || holds(folder, "plot_data")))
        return "queue";
    return NULL;
}

static bool is_passed_over(const FTSENT *entry) {
    if (entry->fts_level == FTS_ROOTLEVEL) return false;
    const char *wanted = entry->fts_parent->fts_pointer;
    return wanted ? strcmp(entry->fts_name, wanted) != 0
                  : entry->fts_info == FTS_D && entry->fts_name[0] == '.';
}

/* Folders that link to each other would be walked once for every order of them. */
static bool is_revisited(Table *folders, Arena *arena, const FTSENT *entry) {
    if (entry->fts_info != FTS_D) return false;
    const struct stat *info = entry->fts_statp;
    Cell *cell = table_put(folders, arena, mix(info->st_dev, info->st_ino));
    /* A folder that could not be read comes again, by the same path. */
    if (!cell->value) cell->value = hash_text(entry->fts_path);
    return cell->value != hash_text(entry->fts_path);
}

static const char *reason_to_skip(const FTSENT *entry) {
    switch (entry->fts_info) {
    case FTS_F:
        return (size_t)entry->fts_statp->st_size > LIMIT_INPUT_BYTES ? "it is over 64 MiB" : NULL;
    case FTS_DC: return "it is a link back to a folder above it";
    case FTS_SLNONE: return "it is a link to nothing";
    case FTS_DEFAULT: return "it is not a regular file";
    default: return strerror(entry->fts_errno);
    }
}

static bool add_file(Listing *listing, Arena *arena, const FTSENT *entry, Error *error) {
    const char *reason = reason_to_skip(entry);
    if (reason && entry->fts_level == FTS_ROOTLEVEL)
        return fail(error, "cannot use %s: %s", entry->fts_path, reason);
    if (reason) {
        notice("skipping %s: %s", entry->fts_path, reason);
        return true;
    }
    ListedFile file = {arena_strdup(arena, entry->fts_path), entry->fts_statp->st_size};
    ARRAY_PUSH(arena, &listing->list, file);
    listing->bytes += file.size;
    listing->largest = MAX(listing->largest, file.size);
    if (listing->list.count <= LIMIT_CORPUS_FILES && listing->bytes <= LIMIT_CORPUS_BYTES)
        return true;
    return fail(error,
                "with %s the inputs pass the limit of %zu files or %zu MiB; merge them in parts",
                file.path, LIMIT_CORPUS_FILES, LIMIT_CORPUS_BYTES / MEBIBYTE);
}

/* Whether the walk has been told to look at the entry again, after an error that may pass. */
static bool retries(FTS *walk, FTSENT *entry) {
    if (entry->fts_info != FTS_NS && entry->fts_info != FTS_DNR) return false;
    errno = entry->fts_errno;
    return file_wait_to_retry(++entry->fts_number) && fts_set(walk, entry, FTS_AGAIN) == 0;
}

bool listing_add(Listing *listing, Arena *arena, const char *path, Error *error) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk) return fail(error, "cannot use %s: %m", path);
    Table folders = {0};
    bool added = true;
    for (FTSENT *entry; added && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DP || retries(walk, entry)) continue;
        if (is_passed_over(entry) || is_revisited(&folders, arena, entry))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_D)
            entry->fts_pointer = (void *)place_of_inputs(entry);
        else
            added = add_file(listing, arena, entry, error);
    }
    fts_close(walk);
    return added;
}

void listing_sort_by_size(Listing *listing) {
    if (listing->list.count)
        qsort(listing->list.items, listing->list.count, sizeof(ListedFile), by_size);
}
