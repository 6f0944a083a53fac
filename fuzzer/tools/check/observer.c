#include "fuzzer/tools/check/observer.h"

#include "fuzzer/engine/corpus/own_features.h"
#include "instrument/mix.h"

enum { MOST_KNOWN = 1 << 22 };

static CoverageMap *const map = &coverage_map;

Observer *observer_create(Arena *arena) {
    Observer *observer = ARENA_NEW(arena, Observer, 1);
    *observer = (Observer){
        .arena = arena,
        .latest = arena_alloc(arena, sizeof(Observation) + MAP_SITES * sizeof(SiteDigest)),
        .scan = edge_scan_fastest(),
        .none_seen = arena_alloc(arena, MAP_EDGES),
        .hits = ARENA_NEW(arena, EdgeHit, MAP_EDGES),
    };
    return observer;
}

static void take_edges(Observer *observer, const Module *module) {
    size_t count =
        observer->scan(module->counters, observer->none_seen, module->edges, observer->hits);
    for (const EdgeHit *hit = observer->hits; hit < observer->hits + count; hit++) {
        uint32_t edge = module->first_edge + hit->index;
        observer->latest->edges += mix(edge, hit->bucket);
        observer->latest->reached += mix(edge, 0);
        observer->edge_limit = MAX(observer->edge_limit, edge + 1);
        if (observer->edge_sums) observer->edge_sums[edge] += mix(observer->salt, hit->bucket);
    }
}

static size_t site_position(const Observation *observation, uint64_t id) {
    size_t position = 0;
    while (position < observation->site_count && observation->sites[position].id != id) position++;
    return position;
}

SiteDigest observation_of_site(const Observation *observation, uint64_t id) {
    size_t position = site_position(observation, id);
    return position < observation->site_count ? observation->sites[position] : (SiteDigest){0};
}

static SiteDigest *digest_of(Observation *observation, uint64_t id) {
    size_t position = site_position(observation, id);
    if (position == observation->site_count)
        observation->sites[observation->site_count++] = (SiteDigest){.id = id};
    return &observation->sites[position];
}

static bool is_new(Observer *observer, uint64_t key) {
    if (table_find(&observer->known, key)) return false;
    if (observer->known.count < MOST_KNOWN) table_put(&observer->known, observer->arena, key);
    return true;
}

static void count_novelty(Observer *observer, SiteDigest *site, const Mark *mark) {
    site->new_values += is_new(observer, mix(site->id, mark->value));
    if (mark->kind != MARK_STEP) return;
    site->new_units += is_new(observer, mix(~site->id, mark->unit));
    site->new_values += is_new(observer, mix3(site->id, mark->unit, mark->pc));
}

static void take_mark(Observer *observer, const Mark *mark, uint32_t count) {
    Observation *run = observer->latest;
    uint64_t id = map->sites[mark->site % MAP_SITES].id;
    uint64_t bucket = mark->kind == MARK_STEP || mark->kind == MARK_INC ? slot_bucket(count) : 0;
    uint64_t content = mix3(mark->value, mark->rank, mix(mark->previous_opcode, mark->opcode));
    uint64_t feature = mix3(id, content, mix3(mark->unit, mark->previous_pc, mark->pc));
    run->features += mix3(feature, mark->state, bucket);
    run->reached += mix(feature, mark->state);
    /* A state's site does not answer for the host's edges, nor another site for the state. */
    if (mark->kind == MARK_STATE_EDGE) return;
    SiteDigest *site = digest_of(run, id);
    site->all += mix(feature, bucket);
    site->units += mix(mark->unit, 0);
    site->pcs += mix(mark->pc, 0);
    site->shape += mix(content, count);
    if (run->verdict != VERDICT_REJECTED) count_novelty(observer, site, mark);
}

/* Slots are emptied, or a step would stay with the site that some earlier run saw it at. */
static void take_marks(Observer *observer) {
    for (uint32_t i = 0, touched = map_touched_count(map); i < touched; i++) {
        uint16_t index = map->touched[i];
        if (!map->marks[index].muted)
            take_mark(observer, &map->marks[index], map->slots[index].count);
        map->slots[index] = (Slot){0};
    }
    map->run.touched = 0;
}

void observer_take_run(void *context, Verdict verdict) {
    Observer *observer = context;
    *observer->latest = (Observation){
        .verdict = verdict, .spent_budget = map->max_steps && map->run.steps > map->max_steps};
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++)
        if (module->counters) take_edges(observer, module);
    take_marks(observer);
    observer->latest->features += mix(observer->latest->edges, verdict);
    observer->latest->reached += verdict;
    observer->complete = true;
}
