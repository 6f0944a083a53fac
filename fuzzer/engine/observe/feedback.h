/* Judges a run: what in the coverage map is new to this worker? */
#pragma once

#include "fuzzer/engine/execute/executor.h"
#include "fuzzer/engine/observe/edge_scan.h"
#include "fuzzer/engine/observe/judge_comparisons.h"

typedef struct {
    EdgeScan *scan;
    uint8_t *seen_buckets; /* for each edge, of accepted runs */
    uint8_t *seen_at_all;  /* for each edge, all bits or none */
    EdgeHit *hits;
    Ledger ledger;
} Feedback;

Feedback *feedback_create(Arena *arena, const Settings *settings);

/* Leaves the map clean for the next run. The result is valid until the next call; its claims are
 * the caller's. */
const Novelty *feedback_judge(Feedback *feedback, Bytes input, Verdict verdict, MissScope scope);

/* Cleans the map of what is not to be judged. */
void feedback_discard(Feedback *feedback);
