#include "fuzzer/frontends/libfuzzer/corpus.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/frontends/libfuzzer/log.h"

#define STAGING_PREFIX ".lpcfuzz-staging-"

void corpus_store_in(Store *store, const char *folder) {
    store->folder = path_format("%s", folder);
    store->staging = path_format("%s/" STAGING_PREFIX "%d", folder, getpid());
}

/* Empty files are left out because the empty input is run anyway, and staging files because another
 * process is still writing them. */
static bool is_seed(const char *path, size_t size) {
    return size && !strstr(path, "/" STAGING_PREFIX);
}

static bool add_folder(Listing *seeds, Arena *arena, const char *folder, Error *error) {
    size_t first = seeds->list.count, kept = first;
    if (!listing_add(seeds, arena, folder, error)) return false;
    for (size_t i = first; i < seeds->list.count; i++) {
        ListedFile file = seeds->list.items[i];
        if (is_seed(file.path, file.size)) seeds->list.items[kept++] = file;
    }
    seeds->list.count = kept;
    log_line("INFO: %8zu files found in %s", kept - first, folder);
    return true;
}

/* So that the store makes no copy of a user's file. */
static void note_content(Campaign *campaign, const char *path) {
    Input *content = &campaign->feed.buffer;
    if (file_read(path, content, &(Error){{0}}))
        store_note_present(&campaign->store, input_bytes(content));
}

size_t corpus_reload(Campaign *campaign) {
    Store *store = &campaign->store;
    size_t count = 0;
    DIR *folder = opendir(store->folder.text);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (store_has_name(store, entry->d_name)) continue;
        Path path = path_format("%s/%s", store->folder.text, entry->d_name);
        struct stat info;
        if (stat(path.text, &info) != 0 || !S_ISREG(info.st_mode) ||
            !is_seed(path.text, info.st_size))
            continue;
        store_note_name(store, entry->d_name);
        note_content(campaign, path.text);
        feed_add(&campaign->feed, path.text, OUTSIDE_FINDER);
        count++;
    }
    if (folder) closedir(folder);
    return count;
}

bool corpus_open(Campaign *campaign, const Flags *flags, Listing *seeds, Error *error) {
    Settings *settings = &campaign->settings;
    for (size_t i = 0; i < flags->paths.count; i++)
        if (!add_folder(seeds, campaign->arena, flags->paths.items[i], error)) return false;
    if (!settings->max_len) {
        settings->max_len = MIN(MAX(DEFAULT_MAX_LEN, seeds->largest), MEBIBYTE);
        log_line("INFO: -max_len is not provided; libFuzzer will not generate inputs larger than "
                 "%lu bytes",
                 settings->max_len);
    }
    listing_sort_by_size(seeds);
    feed_start(&campaign->feed, campaign->arena, seeds, settings->max_len);
    for (size_t i = 0; i < seeds->list.count; i++) {
        const char *path = seeds->list.items[i].path;
        store_note_name(&campaign->store, strrchr(path, '/') + 1);
        note_content(campaign, path);
    }
    return true;
}
