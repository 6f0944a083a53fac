/* One process's replay of the entries, each twice in a row.
 *
 * Forked workers share an address layout, so each survey is a separate start of the target. They
 * meet in a scratch folder. */
#pragma once

#include "fuzzer/base/records.h"
#include "fuzzer/tools/check/observer.h"

typedef enum {
    SURVEY_FIRST,    /* it goes on to run small changes of the entries, the probes */
    SURVEY_TWIN,     /* the same order, so only the process differs */
    SURVEY_REVERSED, /* each entry has other inputs before it */
    SURVEYS,
} SurveyKind;

enum { REPEATS = 2 };

typedef struct {
    uint64_t total_edges; /* 0: the target has none, so nothing was run */
    uintptr_t map_address;
} SurveyHeader;

typedef struct {
    SurveyHeader header;
    Bytes edge_sums[REPEATS];
    Records sites;  /* a Site each */
    Records runs;   /* an Observation for each entry and repeat; empty if the run failed */
    Records probes; /* an Observation each */
} Survey;

/* Where surveys expect the entries, as records. */
Path survey_entries_path(const char *scratch);

/* Starts the target anew for a survey, and waits for the result. */
bool survey_take(Survey *survey, Arena *arena, const Settings *settings, SurveyKind kind,
                 const char *scratch, Error *error);

/* For the process that survey_take starts: hands the result back. */
bool survey_write(const Survey *survey, Arena *arena, const char *scratch, Error *error);

/* NULL if that run failed. */
static inline const Observation *survey_run(const Survey *survey, size_t entry, unsigned repeat) {
    Bytes record = survey->runs.items[entry * REPEATS + repeat];
    return record.size ? (const Observation *)record.data : NULL;
}
