/* One supervisor's own part of a campaign folder, writers/NAME/. All that changes is there, so that
 * several supervisors can share the rest. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/storage/totals.h"

/* Of several writers. */
typedef struct {
    Arena *arena;
    Totals totals;
    Warnings warnings;
} Sum;

typedef struct {
    Path root;    /* the campaign's, absolute */
    Path folder;  /* this writer's */
    Path scratch; /* emptied at the start and at the end */
    Path staging; /* in scratch: where files are written before they are renamed */
    int lock;
    Totals earlier; /* of this writer's earlier runs */
} Writer;

/* Makes the campaign folder if need be, and takes the first free name of STEM-1, STEM-2 and so on.
 * With no stem, that is the host's name. */
bool writer_open(Writer *writer, const char *root, const char *stem, Error *error);
void writer_close(Writer *writer);

const char *writer_name(const Writer *writer);
Path writer_path(const Writer *writer, const char *name);

bool writer_save(const Writer *writer, const Totals *own, const Warnings *warnings, Error *error);

/* Calls `visit` with the folder of each writer that the campaign has had. */
void writers_visit(const char *root, void (*visit)(void *context, const char *folder),
                   void *context);

void sum_add_writer(Sum *sum, const char *folder);
