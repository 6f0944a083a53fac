#include "fuzzer/campaign/storage/totals.h"

#include <sys/param.h>

json_t *totals_to_json(const Totals *totals, const Warnings *warnings) {
    json_t *features = json_object();
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        json_object_set_new(features, domain_names[domain],
                            json_integer((json_int_t)totals->coverage.features[domain]));
    return json_pack(
        "{s:i, s:f, s:I, s:I, s:I, s:I, s:o, s:{s:I, s:I}, s:I, s:f, s:I, s:I, s:o*}", "format",
        CAMPAIGN_FORMAT, "seconds", totals->seconds, "executions", (json_int_t)totals->executions,
        "rejected", (json_int_t)totals->rejected, "corpus_size", (json_int_t)totals->corpus_size,
        "findings", (json_int_t)totals->findings, "features", features, "reached", "edges",
        (json_int_t)totals->coverage.edges, "guest_pcs", (json_int_t)totals->coverage.guest_pcs,
        "total_edges", (json_int_t)totals->total_edges, "last_gain", totals->last_gain, "writers",
        (json_int_t)totals->writers, "running", (json_int_t)totals->running, "warnings",
        warnings ? warnings_to_json(warnings) : NULL);
}

Totals totals_from_json(const json_t *json) {
    const json_t *reached = json_object_get(json, "reached");
    Totals totals = {
        .last_gain = json_number_value(json_object_get(json, "last_gain")),
        .seconds = json_number_value(json_object_get(json, "seconds")),
        .executions = json_count_at(json, "executions"),
        .rejected = json_count_at(json, "rejected"),
        .corpus_size = json_count_at(json, "corpus_size"),
        .findings = json_count_at(json, "findings"),
        .writers = json_count_at(json, "writers"),
        .running = json_count_at(json, "running"),
        .total_edges = json_count_at(json, "total_edges"),
        .coverage.edges = json_count_at(reached, "edges"),
        .coverage.guest_pcs = json_count_at(reached, "guest_pcs"),
    };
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

double totals_accepted_percent(const Totals *totals) {
    return 100 - 100 * (double)totals->rejected / (double)MAX(totals->executions, 1);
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
    sum->rejected += other->rejected;
    sum->writers += other->writers;
    sum->running += other->running;
    sum->last_gain = MAX(sum->last_gain, other->last_gain);
    sum->total_edges = MAX(sum->total_edges, other->total_edges);
    coverage_raise(&sum->coverage, &other->coverage);
}

uint64_t coverage_sum(const Coverage *coverage) {
    uint64_t sum = 0;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) sum += coverage->features[domain];
    return sum;
}
