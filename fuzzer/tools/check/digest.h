/* Reduces a run, inside the worker, to a few hashes that any process would give for the same run.
 * Each hash is a sum, so the order in which the annotations fired does not matter. */
#pragma once

#include "fuzzer/base/key_set.h"
#include "fuzzer/base/records.h"
#include "fuzzer/engine/execute/edge_scan.h"
#include "fuzzer/engine/execute/executor.h"

/* What one annotation site reported in one run. */
typedef struct {
    uint64_t id;
    bool is_step;
    uint64_t all, units, pcs;
    uint64_t shape;                 /* a hash of everything but the units and pcs */
    uint32_t new_units, new_values; /* how many no earlier run of this measurement had */
} SiteDigest;

typedef struct {
    uint64_t features; /* a hash of all that the run reported */
    uint64_t reached;  /* the same without hit counts */
    uint64_t edges;
    Verdict verdict;
    bool spent_budget;
    size_t site_count;
    SiteDigest sites[];
} RunDigest;

/* It lives in an arena that the worker shares. */
typedef struct {
    Arena *arena;
    /* If set, each edge's sum gains a hash of `salt` (the entry's number) and the edge's hit count.
     * Two passes over the entries then have different sums at exactly the unstable edges. */
    uint64_t *edge_sums, salt;
    uint32_t edge_limit; /* no edge from here on has been hit */

    RunDigest *latest;
    bool complete; /* false if the worker died first */
    Records sites; /* a Site for each annotation that has fired */
    KeySet known;  /* those sites, and the units and values of accepted runs */
    EdgeScan *scan;
    uint8_t *none_seen;
    EdgeHit *hits;
} Digester;

Digester *digester_create(Arena *arena);

/* Called after a run in place of the feedback. It leaves the map clean. `context` is a Digester. */
void digester_take_run(void *context, Executor *executor);

Bytes digester_copy_latest(const Digester *digester);

/* All zeros if the site did not fire. */
SiteDigest run_digest_site(const RunDigest *run, uint64_t id);
