/* The corpus folder: plain inputs, each named by its SHA-1.
 *
 * A worker holds an input while it needs it, and releases it when it has found a better one. Held
 * inputs are written. A file is deleted only if this run wrote it, no worker holds it, and all held
 * inputs are on the disk. Once another writer shares the folder nothing is deleted, because that
 * writer may rely on the file for a feature. */
#pragma once

#include <sha1.h>

#include "fuzzer/base/listing.h"
#include "fuzzer/base/table.h"
#include "fuzzer/campaign/storage/journal.h"

typedef struct {
    char name[SHA1_DIGEST_STRING_LENGTH];
    bool on_disk, ours, changed;
    int holds;
    int finder;      /* the worker that held it first */
    Bytes unwritten; /* until the next flush */
} StoredFile;

typedef struct {
    Arena *arena;
    Path folder, staging;    /* with no folder, inputs are only counted */
    size_t count;            /* of files on the disk */
    size_t held, held_bytes; /* distinct inputs */
    size_t added;            /* files that this run wrote, deleted ones too */
    Table files;
    ARRAY(StoredFile *) changed;
    bool is_shared;
    Journal *journal; /* optional */
    /* If set, hears of each file that is written. */
    void (*on_write)(void *context, const char *path, int finder);
    void *context;
} Store;

/* Makes the folder if need be, and adds its files to `listing`. */
bool store_open(Store *store, Listing *listing, Error *error);

/* The input is on a disk already, under whatever name, so it is never written. */
void store_note_present(Store *store, Bytes input);

/* Notes that a file of this name is on the disk, and asks whether one is known to be. */
void store_note_name(Store *store, const char *name);
bool store_has_name(Store *store, const char *name);

/* Notes that another writer added or removed this file. Returns whether it is new to us. */
bool store_take_news(Store *store, const char *name, bool exists);

void store_hold(Store *store, Bytes input, int finder);
void store_release(Store *store, Bytes input);

/* An input that was held and released since the last flush never touches the disk. */
bool store_flush(Store *store, Error *error);
