#include "fuzzer/campaign/storage/totals.h"

#include <string.h>

#include "fuzzer/base/text.h"

/* The members of Totals that are counts. Each has a key of its own name. */
#define COUNTS(X) X(executions) X(corpus_size) X(findings) X(total_edges) X(writers) X(running)

bool warnings_add(Warnings *warnings, Arena *arena, const char *text) {
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i], text) == 0) return false;
    ARRAY_PUSH(arena, warnings, arena_strdup(arena, text));
    return true;
}

static json_t *warnings_to_json(const Warnings *warnings) {
    json_t *json = json_array();
    for (size_t i = 0; i < warnings->count; i++)
        json_array_append_new(json, json_text(warnings->items[i]));
    return json;
}

void warnings_add_json(Warnings *warnings, Arena *arena, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text) warnings_add(warnings, arena, text);
    }
}

json_t *totals_to_json(const Totals *totals, const Warnings *warnings) {
    const Coverage *coverage = &totals->coverage;
    json_t *json = json_pack("{s:i, s:f}", "format", CAMPAIGN_FORMAT, "seconds", totals->seconds);
    json_t *features = json_object(), *reached = json_object();
#define WRITE_COUNT(name) json_set_count(json, #name, totals->name);
    COUNTS(WRITE_COUNT)
#define WRITE_ENDING(name) json_set_count(json, #name, totals->endings.name);
    ENDINGS(WRITE_ENDING)
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        json_set_count(features, domain_names[domain], coverage->features[domain]);
    json_set_count(reached, "edges", coverage->edges);
    json_set_count(reached, "guest_pcs", coverage->guest_pcs);
    json_object_set_new(json, "features", features);
    json_object_set_new(json, "reached", reached);
    json_object_set_new(json, "last_gain", json_real(totals->last_gain));
    if (totals->input != INPUT_AUTO)
        json_object_set_new(json, "input", json_string(input_kind_names[totals->input]));
    if (warnings) json_object_set_new(json, "warnings", warnings_to_json(warnings));
    return json;
}

Totals totals_from_json(const json_t *json) {
    const json_t *reached = json_object_get(json, "reached");
    Totals totals = {
        .last_gain = json_number_at(json, "last_gain"),
        .seconds = json_number_at(json, "seconds"),
        .input = text_index(json_text_at(json, "input"), input_kind_names, INPUT_KINDS, INPUT_AUTO),
        .coverage.edges = json_count_at(reached, "edges"),
        .coverage.guest_pcs = json_count_at(reached, "guest_pcs"),
    };
#define READ_COUNT(name) totals.name = json_count_at(json, #name);
    COUNTS(READ_COUNT)
#define READ_ENDING(name) totals.endings.name = json_count_at(json, #name);
    ENDINGS(READ_ENDING)
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        totals.coverage.features[domain] =
            json_count_at(json_object_get(json, "features"), domain_names[domain]);
    return totals;
}

bool totals_read(const char *path, Totals *totals, Error *error) {
    json_t *json = json_read(path, error);
    if (!json) return false;
    *totals = totals_from_json(json);
    json_decref(json);
    return true;
}

uint64_t totals_unfaulted(const Totals *totals) {
    return totals->executions - MIN(totals->endings.faulted, totals->executions);
}

/* A running worker's counts are read at different moments, so a part may be ahead of the whole. */
static double percent_of_unfaulted(const Totals *totals, uint64_t part) {
    uint64_t whole = totals_unfaulted(totals);
    return 100 * (double)MIN(part, whole) / (double)MAX(whole, 1);
}

double totals_accepted_percent(const Totals *totals) {
    return 100 - percent_of_unfaulted(totals, totals->endings.rejected);
}

double totals_finished_percent(const Totals *totals) {
    return percent_of_unfaulted(totals, totals->endings.finished);
}

void coverage_raise(Coverage *coverage, const Coverage *other) {
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        coverage->features[domain] = MAX(coverage->features[domain], other->features[domain]);
    coverage->edges = MAX(coverage->edges, other->edges);
    coverage->guest_pcs = MAX(coverage->guest_pcs, other->guest_pcs);
}

void totals_add(Totals *sum, const Totals *other) {
    sum->seconds += other->seconds;
    sum->executions += other->executions;
    endings_add(&sum->endings, other->endings);
    sum->writers += other->writers;
    sum->running += other->running;
    sum->last_gain = MAX(sum->last_gain, other->last_gain);
    sum->total_edges = MAX(sum->total_edges, other->total_edges);
    sum->input = MAX(sum->input, other->input);
    coverage_raise(&sum->coverage, &other->coverage);
}

uint64_t coverage_sum(const Coverage *coverage) {
    uint64_t sum = 0;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) sum += coverage->features[domain];
    return sum;
}
