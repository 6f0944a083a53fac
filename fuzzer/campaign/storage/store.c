#include "fuzzer/campaign/storage/store.h"

#include <bsd/string.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"

static StoredFile *file_named(Store *store, const char *name) {
    Cell *cell = table_put_text(&store->files, store->arena, name);
    if (cell->item) return cell->item;
    StoredFile *file = cell->item = ARENA_NEW(store->arena, StoredFile, 1);
    strlcpy(file->name, name, sizeof file->name);
    return file;
}

bool store_open(Store *store, Listing *listing, Error *error) {
    size_t first = listing->list.count;
    if (!folder_make(store->folder.text, error) ||
        !listing_add(listing, store->arena, store->folder.text, error))
        return false;
    for (size_t i = first; i < listing->list.count; i++)
        file_named(store, strrchr(listing->list.items[i].path, '/') + 1)->on_disk = true;
    store->count = listing->list.count - first;
    return true;
}

static StoredFile *file_holding(Store *store, Bytes input) {
    char name[SHA1_DIGEST_STRING_LENGTH];
    return file_named(store, SHA1Data(input.data, input.size, name));
}

void store_note_present(Store *store, Bytes input) {
    file_holding(store, input)->on_disk = true;
}

void store_note_name(Store *store, const char *name) {
    file_named(store, name)->on_disk = true;
}

bool store_has_name(Store *store, const char *name) {
    return file_named(store, name)->on_disk;
}

bool store_take_news(Store *store, const char *name, bool exists) {
    StoredFile *file = file_named(store, name);
    if (file->on_disk == exists || strlen(name) != sizeof file->name - 1) return false;
    file->on_disk = exists;
    file->ours = false;
    exists ? store->count++ : store->count--;
    return exists;
}

static StoredFile *change(Store *store, Bytes input) {
    StoredFile *file = file_holding(store, input);
    if (!file->changed) ARRAY_PUSH(store->arena, &store->changed, file);
    file->changed = true;
    return file;
}

void store_hold(Store *store, Bytes input, int finder) {
    StoredFile *file = change(store, input);
    if (++file->holds == 1) store->held++, store->held_bytes += input.size;
    if (file->on_disk || file->unwritten.data) return;
    file->finder = finder;
    file->unwritten = arena_copy_bytes(store->arena, input);
}

void store_release(Store *store, Bytes input) {
    if (change(store, input)->holds-- == 1) store->held--, store->held_bytes -= input.size;
}

static bool write_if_held(Store *store, StoredFile *file, Error *error) {
    if (file->on_disk || file->holds <= 0 || !file->unwritten.data) return true;
    if (store->count >= LIMIT_CORPUS_FILES)
        return fail(error,
                    "%s has reached the limit of %zu files; make it smaller with lpcfuzz merge",
                    store->folder.text, LIMIT_CORPUS_FILES);
    Path path = path_format("%s/%s", store->folder.text, file->name);
    /* Another writer's copy is not ours to delete. */
    file->ours = *store->folder.text && !path_exists(path.text);
    if (file->ours && !file_write(path.text, store->staging.text, file->unwritten, error))
        return false;
    if (file->ours && store->journal) journal_note(store->journal, JOURNAL_ADDED, file->name);
    file->on_disk = true;
    store->count++;
    store->added++;
    if (store->on_write && *store->folder.text)
        store->on_write(store->context, path.text, file->finder);
    return true;
}

static void settle(Store *store, StoredFile *file) {
    arena_free(store->arena, (void *)file->unwritten.data, file->unwritten.size);
    file->unwritten = (Bytes){NULL, 0};
    file->changed = false;
    if (file->holds > 0 || !file->on_disk || !file->ours || store->is_shared) return;
    unlink(path_format("%s/%s", store->folder.text, file->name).text);
    if (store->journal) journal_note(store->journal, JOURNAL_REMOVED, file->name);
    file->on_disk = file->ours = false;
    store->count--;
}

bool store_flush(Store *store, Error *error) {
    for (size_t i = 0; i < store->changed.count; i++)
        if (!write_if_held(store, store->changed.items[i], error)) return false;
    for (size_t i = 0; i < store->changed.count; i++) settle(store, store->changed.items[i]);
    store->changed.count = 0;
    return !store->journal || journal_flush(store->journal, error);
}
