/* Boils a run down, inside the worker, to digests that any process would give for the same run. */
#pragma once

#include "fuzzer/base/table.h"
#include "fuzzer/engine/execute/executor.h"
#include "fuzzer/engine/observe/edge_scan.h"

/* What one site said in one run. Digests are sums, so the order of the marks does not matter. */
typedef struct {
    uint64_t id;
    uint64_t all, units, pcs;
    uint64_t shape; /* of all but units and pcs */
    uint32_t new_units, new_values;
} SiteDigest;

typedef struct {
    uint64_t features;
    uint64_t reached; /* the same without counts */
    uint64_t edges;
    Verdict verdict;
    bool spent_budget;
    size_t site_count;
    SiteDigest sites[];
} Observation;

/* It lives in an arena that the worker shares. */
typedef struct {
    Arena *arena;
    /* If set, each edge's word gains a hash of `salt` and the edge's count. */
    uint64_t *edge_sums, salt;
    uint32_t edge_limit; /* no edge from here on has been hit */

    Observation *latest;
    bool complete; /* false if the worker died first */
    Table known;   /* the units and values of accepted runs */
    EdgeScan *scan;
    uint8_t *none_seen;
    EdgeHit *hits;
} Observer;

Observer *observer_create(Arena *arena);

/* Stands in for the feedback after a run, and leaves the map clean. `context` is an Observer. */
void observer_take_run(void *context, Verdict verdict);

static inline size_t observation_size(const Observation *observation) {
    return sizeof *observation + observation->site_count * sizeof(SiteDigest);
}

/* All zeros if the site was silent. */
SiteDigest observation_of_site(const Observation *observation, uint64_t id);
