/* A writer is one supervisor that writes to a campaign folder. Every file that it rewrites is in
 * its own writers/NAME/, so that several supervisors can share the rest of the folder. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/storage/totals.h"

/* The figures and warnings of several writers, added up. */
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

/* Adds the figures that the writer with this folder last saved. */
void sum_add_writer(Sum *sum, const char *folder);
