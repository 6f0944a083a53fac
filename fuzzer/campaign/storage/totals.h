/* A campaign's figures: each writer's own in writers/NAME/totals.json, their sum in stats.json. */
#pragma once

#include "fuzzer/base/arena.h"
#include "fuzzer/base/json.h"
#include "fuzzer/engine/execute/endings.h"
#include "fuzzer/engine/policy/settings.h"

typedef struct {
    double seconds;
    double last_gain; /* when a feature was last new, by clock_date; or 0 */
    uint64_t executions, corpus_size, findings;
    Endings endings;
    uint64_t writers, running; /* supervisors */
    uint64_t total_edges;      /* in the target */
    InputKind input;           /* INPUT_AUTO if no run has said */
    Coverage coverage;
} Totals;

/* The warnings that a campaign has given its user, each once. They are saved with the figures. */
typedef ARRAY(const char *) Warnings;

/* Copies the text. Returns whether it is new. */
bool warnings_add(Warnings *warnings, Arena *arena, const char *text);
void warnings_add_json(Warnings *warnings, Arena *arena, const json_t *array);

/* `warnings` may be NULL. */
json_t *totals_to_json(const Totals *totals, const Warnings *warnings);
Totals totals_from_json(const json_t *json);
bool totals_read(const char *path, Totals *totals, Error *error);

/* The executions that had no fault, which are the ones that the shares below are of. */
uint64_t totals_unfaulted(const Totals *totals);
double totals_accepted_percent(const Totals *totals);
double totals_finished_percent(const Totals *totals);

/* If the target never calls LPC_ERROR, every accepted run seems to finish, so that share is not
 * to be shown. */
static inline bool totals_know_finishing(const Totals *totals) {
    return totals->endings.errors > 0;
}

/* Time and executions add up. Coverage overlaps, so the greater figure is kept. The input is a
 * program if either side says so. */
void totals_add(Totals *sum, const Totals *other);
void coverage_raise(Coverage *coverage, const Coverage *other);

uint64_t coverage_sum(const Coverage *coverage);
