/* The edges domain: which host edges a run took, and about how often.
 *
 * This observer also clears the counters, because one pass over them costs half as much as two. */
#include "fuzzer/engine/observe/edges.h"

#include "fuzzer/engine/observe/observer.h"
#include "fuzzer/engine/syntax/lexeme.h"

enum { ANY_BUCKET = 0xff };

typedef struct {
    uint8_t accepted[MAP_EDGES]; /* for each edge, the count buckets seen in accepted runs */
    uint8_t reached[MAP_EDGES];  /* for each edge, ANY_BUCKET if any run has taken it */
    EdgeHit hits[MAP_EDGES];
    EdgeScan *scan;
} Edges;

/* A counter with a count that may be new. */
typedef struct {
    uint32_t edge;
    uint64_t key;
    uint8_t bucket;
    bool is_extra; /* one of libFuzzer's extra counters, which are annotations and not edges */
} Counter;

static Offer counter_offer(QueueId queue, Counter counter, uint8_t buckets) {
    return (Offer){queue, NO_SITE, {counter.key, buckets, IN_COUNTER}};
}

static void take_edge(Edges *edges, FeatureSet *features, QueueId queue, Counter counter) {
    features_take_new(features, counter_offer(queue, counter, ANY_BUCKET));
    if (edges->reached[counter.edge]) return;
    edges->reached[counter.edge] = ANY_BUCKET;
    features->coverage.edges++;
    features->coverage.features[DOMAIN_EDGES] += features_want(features, QUEUE_EDGES);
}

static void see_accepted(Edges *edges, FeatureSet *features, Counter counter) {
    uint8_t *seen = &edges->accepted[counter.edge];
    if (!*seen && counter.is_extra) {
        /* If it is refused, the counter stays new, for when its throttle wakes. */
        if (!features_take_new(features, counter_offer(QUEUE_VALUES, counter, ANY_BUCKET))) return;
        features->coverage.features[DOMAIN_VALUES]++;
    } else if (!*seen) {
        take_edge(edges, features, QUEUE_EDGES, counter);
    }
    QueueId queue = counter.is_extra ? QUEUE_VARIANTS : QUEUE_HITS;
    if (*seen || counter.bucket != edge_bucket(1))
        features_take_new(features, counter_offer(queue, counter, counter.bucket));
    *seen |= counter.bucket;
}

/* The edges of a program that ends in an error stay new for one that finishes. The kind of target
 * is not known yet while a stored corpus is read. */
static bool is_unfinished(const FeatureSet *features, const RunView *run) {
    if (!run->has_error) return false;
    if (!features->replaying) return features->policy->avoids_errors;
    return settings_use(features->settings, MECHANISM_ERRORS) &&
           features->settings->input != INPUT_DATA && looks_like_text(run->input);
}

static void see_counter(Edges *edges, FeatureSet *features, Counter counter, const RunView *run) {
    Verdict verdict = run->verdict;
    if (run->faulted)
        features_offer(features, counter_offer(QUEUE_FAULTED, counter, ANY_BUCKET), counter.edge);
    else if (is_unfinished(features, run) && !counter.is_extra)
        take_edge(edges, features, QUEUE_ERRORS, counter);
    else if (verdict == VERDICT_ACCEPTED)
        see_accepted(edges, features, counter);
    else if (verdict == VERDICT_REJECTED && !counter.is_extra)
        take_edge(edges, features, QUEUE_REJECTED, counter);
    else if (!counter.is_extra && !edges->accepted[counter.edge])
        features_offer(features, counter_offer(QUEUE_EDGES, counter, ANY_BUCKET), counter.edge);
}

static void observe(void *state, FeatureSet *features, const RunView *run) {
    Edges *edges = state;
    if (!edges->scan) edges->scan = edge_scan_fastest();
    const uint8_t *seen =
        run->verdict == VERDICT_REJECTED || run->faulted || is_unfinished(features, run)
            ? edges->reached
            : edges->accepted;
    for (uint64_t index = 0; index < run->map->module_count; index++) {
        const Module *module = &run->map->modules[index];
        if (!module->counters) continue;
        size_t size = MIN(roundup(module->edges, EDGE_BLOCK), module->section_size);
        size_t count = edges->scan(module->counters, seen + module->first_edge, size, edges->hits);
        for (const EdgeHit *hit = edges->hits; hit < edges->hits + count; hit++)
            see_counter(edges, features,
                        (Counter){module->first_edge + hit->index, index << 32 | hit->index,
                                  hit->bucket, module->extra},
                        run);
    }
}

size_t edges_ignore_moved(void *state, const Module *module, const EdgeHit **hits) {
    Edges *edges = state;
    size_t count = edge_scan_portable(module->counters, edges->accepted + module->first_edge,
                                      module->edges, edges->hits);
    for (const EdgeHit *hit = edges->hits; hit < edges->hits + count; hit++) {
        uint32_t edge = module->first_edge + hit->index;
        edges->accepted[edge] = edges->reached[edge] = ANY_BUCKET;
    }
    *hits = edges->hits;
    return count;
}

const Observer edges_observer = {READS_EVERY_RUN, observe, sizeof(Edges)};
