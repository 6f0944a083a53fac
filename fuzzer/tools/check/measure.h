/* A measurement is one process's replay of the entries, each twice in a row. Forked workers share
 * their addresses, which would hide an id that is made from one. So each measurement starts the
 * target anew, and the two processes exchange files in a scratch folder. */
#pragma once

#include "fuzzer/tools/check/digest.h"
#include "fuzzer/tools/check/survey.h"

typedef enum {
    MEASUREMENT_FIRST,    /* it also runs probes: entries with one byte changed or added */
    MEASUREMENT_SECOND,   /* in the same order as the first, so only the process differs */
    MEASUREMENT_REVERSED, /* in reverse order, so each entry has other inputs before it */
    MEASUREMENTS,
} MeasurementKind;

enum { REPEATS = 2, RUNS_PER_ENTRY = MEASUREMENTS * REPEATS };

typedef struct {
    uint64_t total_edges;
    uintptr_t map_address;
} TargetLayout;

typedef enum {
    PART_LAYOUT,    /* one TargetLayout */
    PART_EDGE_SUMS, /* Digester.edge_sums for each repeat */
    PART_SITES,     /* Digester.sites */
    PART_RUNS,      /* a RunDigest for each entry and repeat; an empty record if the run failed */
    PART_PROBES,    /* a RunDigest for each probe that did not fail */
    PART_SURVEY,    /* one Survey; all zeros except in the first measurement */
    PARTS,
} MeasurementPart;

typedef struct {
    Records parts[PARTS];
} Measurement;

/* Takes one measurement of each kind. It adds the options for those processes to the settings. */
bool measure_entries(const Records *entries, Settings *settings, const char *scratch,
                     Measurement measurements[MEASUREMENTS], Arena *arena, Error *error);

/* The internal command that each of those processes runs. Returns the exit status. */
int check_measure(const Settings *settings);
