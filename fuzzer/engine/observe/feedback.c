#include "fuzzer/engine/observe/feedback.h"

#include "fuzzer/engine/observe/judge_marks.h"

enum { ANY_BUCKET = 0xff, RUNS_PER_SPRING_CLEAN = 1 << 18 };

static CoverageMap *const map = &coverage_map;

Feedback *feedback_create(Arena *arena, const Settings *settings) {
    Feedback *feedback = ARENA_NEW(arena, Feedback, 1);
    feedback->scan = edge_scan_fastest();
    feedback->seen_buckets = arena_alloc(arena, MAP_EDGES);
    feedback->seen_at_all = arena_alloc(arena, MAP_EDGES);
    feedback->hits = ARENA_NEW(arena, EdgeHit, MAP_EDGES);
    feedback->ledger.arena = arena;
    feedback->ledger.domains = settings->domains;
    feedback->ledger.throttling = settings_use(settings, MECHANISM_THROTTLE);
    return feedback;
}

static size_t scan_module(Feedback *feedback, const Module *module, const uint8_t *seen) {
    if (!module->counters) return 0;
    size_t size = MIN(roundup(module->edges, EDGE_BLOCK), module->section_size);
    return feedback->scan(module->counters, seen + module->first_edge, size, feedback->hits);
}

static Offer counter_offer(QueueId lane, const Module *module, EdgeHit hit, uint8_t buckets) {
    uint64_t key = (uint64_t)(module - map->modules) << 32 | hit.index;
    return (Offer){lane, NO_SITE, {key, buckets, WITNESS_COUNTER}};
}

static void reach_edge(Feedback *feedback, uint32_t edge) {
    Ledger *ledger = &feedback->ledger;
    if (feedback->seen_at_all[edge]) return;
    feedback->seen_at_all[edge] = ANY_BUCKET;
    ledger->coverage.edges++;
    ledger->coverage.features[DOMAIN_EDGES] += ledger_wants(ledger, QUEUE_EDGES);
}

/* Returns false if the counter must stay new, for when its throttle wakes. */
static bool judge_first_hit(Feedback *feedback, const Module *module, EdgeHit hit) {
    Ledger *ledger = &feedback->ledger;
    if (module->extra) {
        bool taken = ledger_take(ledger, counter_offer(QUEUE_VALUES, module, hit, ANY_BUCKET));
        ledger->coverage.features[DOMAIN_VALUES] += taken;
        return taken;
    }
    ledger_take(ledger, counter_offer(QUEUE_EDGES, module, hit, ANY_BUCKET));
    reach_edge(feedback, module->first_edge + hit.index);
    return true;
}

static void judge_accepted_hit(Feedback *feedback, const Module *module, EdgeHit hit) {
    uint8_t *seen = &feedback->seen_buckets[module->first_edge + hit.index];
    if (!*seen && !judge_first_hit(feedback, module, hit)) return;
    QueueId lane = module->extra ? QUEUE_VARIANTS : QUEUE_HITS;
    if (*seen || hit.bucket != edge_bucket(1))
        ledger_take(&feedback->ledger, counter_offer(lane, module, hit, hit.bucket));
    *seen |= hit.bucket;
}

static void judge_rejected_hit(Feedback *feedback, const Module *module, EdgeHit hit) {
    if (module->extra) return;
    ledger_take(&feedback->ledger, counter_offer(QUEUE_REJECTED, module, hit, ANY_BUCKET));
    reach_edge(feedback, module->first_edge + hit.index);
}

static void judge_failing_hit(Feedback *feedback, const Module *module, EdgeHit hit) {
    uint32_t edge = module->first_edge + hit.index;
    if (!module->extra && !feedback->seen_buckets[edge])
        ledger_offer(&feedback->ledger, counter_offer(QUEUE_EDGES, module, hit, ANY_BUCKET), edge);
}

static void judge_edges(Feedback *feedback, Verdict verdict) {
    static void (*const judges[])(Feedback *, const Module *, EdgeHit) = {
        [VERDICT_ACCEPTED] = judge_accepted_hit,
        [VERDICT_REJECTED] = judge_rejected_hit,
        [VERDICT_GUEST_FAILED] = judge_failing_hit,
    };
    const uint8_t *seen =
        verdict == VERDICT_REJECTED ? feedback->seen_at_all : feedback->seen_buckets;
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++) {
        size_t count = scan_module(feedback, module, seen);
        for (size_t i = 0; i < count; i++) judges[verdict](feedback, module, feedback->hits[i]);
    }
}

const Novelty *feedback_judge(Feedback *feedback, Bytes input, Verdict verdict, MissScope scope) {
    Ledger *ledger = &feedback->ledger;
    ledger->now++;
    ledger->novelty.lanes = 0;
    ledger->tentative = verdict == VERDICT_GUEST_FAILED;
    judge_edges(feedback, verdict);
    if (map->run.touched) verdict == VERDICT_REJECTED ? marks_discard() : marks_judge(ledger);
    if (map->run.logging && verdict == VERDICT_ACCEPTED) comparisons_judge(ledger, input, scope);
    if (ledger->novelty.lanes) ledger_close_run(ledger);
    if ((ledger->next_wake && ledger_check_wakes(ledger)) ||
        ledger->now % RUNS_PER_SPRING_CLEAN == 0)
        marks_forget();
    return &ledger->novelty;
}

void feedback_discard(Feedback *feedback) {
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++)
        scan_module(feedback, module, feedback->seen_buckets);
    marks_discard();
}
