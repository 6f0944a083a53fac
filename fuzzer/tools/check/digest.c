#include "fuzzer/tools/check/digest.h"

#include "instrument/extra_slots.h"
#include "instrument/mix.h"

enum { MOST_KNOWN = 3 << 20 };

static CoverageMap *const map = &coverage_map;

Digester *digester_create(Arena *arena) {
    Digester *digester = ARENA_NEW(arena, Digester, 1);
    *digester = (Digester){
        .arena = arena,
        .latest = arena_alloc(arena, sizeof(RunDigest) + MAP_SITES * sizeof(SiteDigest)),
        .scan = edge_scan_fastest(),
        .none_seen = arena_alloc(arena, MAP_EDGES),
        .hits = ARENA_NEW(arena, EdgeHit, MAP_EDGES),
    };
    return digester;
}

static void take_edges(Digester *digester, const Module *module) {
    size_t count =
        digester->scan(module->counters, digester->none_seen, module->edges, digester->hits);
    for (const EdgeHit *hit = digester->hits; hit < digester->hits + count; hit++) {
        uint32_t edge = module->first_edge + hit->index;
        digester->latest->edges += mix(edge, hit->bucket);
        digester->latest->reached += mix(edge, 0);
        digester->edge_limit = MAX(digester->edge_limit, edge + 1);
        if (digester->edge_sums) digester->edge_sums[edge] += mix(digester->salt, hit->bucket);
    }
}

static size_t site_position(const RunDigest *run, uint64_t id) {
    size_t position = 0;
    while (position < run->site_count && run->sites[position].id != id) position++;
    return position;
}

SiteDigest run_digest_site(const RunDigest *run, uint64_t id) {
    size_t position = site_position(run, id);
    return position < run->site_count ? run->sites[position] : (SiteDigest){0};
}

Bytes digester_copy_latest(const Digester *digester) {
    size_t size = sizeof(RunDigest) + digester->latest->site_count * sizeof(SiteDigest);
    return (Bytes){arena_copy(digester->arena, digester->latest, size), size};
}

static bool is_new(Digester *digester, uint64_t key) {
    if (key_set_has(&digester->known, key)) return false;
    if (digester->known.count < MOST_KNOWN) key_set_add(&digester->known, digester->arena, key);
    return true;
}

static void count_novelty(Digester *digester, SiteDigest *site, const Mark *mark) {
    site->new_values += is_new(digester, mix(site->id, mark->value));
    if (mark->kind != MARK_STEP) return;
    site->new_units += is_new(digester, mix(~site->id, mark->unit));
    site->new_values += is_new(digester, mix3(site->id, mark->unit, mark->pc));
}

static void take_mark(Digester *digester, const Mark *mark, uint32_t count) {
    RunDigest *run = digester->latest;
    const Site *source = &map->sites[mark->site % MAP_SITES];
    /* A campaign leaves these out once it has seen a guest. */
    if (mark->kind == MARK_SET && map->run.steps && site_name_is_guess(source->name)) return;
    uint64_t id = source->id;
    uint64_t bucket = mark->kind == MARK_STEP || mark->kind == MARK_INC ? slot_bucket(count) : 0;
    uint64_t content = mix3(mark->value, mark->rank, mix(mark->previous_opcode, mark->opcode));
    uint64_t feature = mix3(id, content, mix3(mark->unit, mark->previous_pc, mark->pc));
    run->features += mix3(feature, mark->state, bucket);
    run->reached += mix(feature, mark->state);
    /* A site answers only for what it reports. So the state is left out from here on, and so are
     * the marks that record a host edge in a state. */
    if (mark->kind == MARK_STATE_EDGE) return;
    SiteDigest *site = &run->sites[site_position(run, id)];
    if (site == run->sites + run->site_count) {
        run->sites[run->site_count++] = (SiteDigest){id, .is_step = mark->kind == MARK_STEP};
        if (is_new(digester, id))
            records_add(&digester->sites, digester->arena, source, sizeof *source);
    }
    site->all += mix(feature, bucket);
    site->units += mix(mark->unit, 0);
    site->pcs += mix(mark->pc, 0);
    site->shape += mix(content, count);
    if (run->verdict != VERDICT_REJECTED) count_novelty(digester, site, mark);
}

/* Fault points and re-entries hash the host's stack. That is no value of the user's, and it changes
 * with the addresses of shared libraries. */
static bool is_from_host_stack(const Mark *mark) {
    return mark->kind == MARK_FAULT_POINT || mark->kind == MARK_REENTRY;
}

/* The slots are emptied, because a slot remembers the site that first filled it. Otherwise, when
 * two sites report the same step, an earlier run would decide which of them is named. */
static void take_marks(Digester *digester) {
    for (uint32_t i = 0, count = map_hit_count(map); i < count; i++) {
        uint32_t index = map_hit_index(map, i);
        const Mark *mark = map_mark(map, index);
        if (!mark->muted && !is_from_host_stack(mark))
            take_mark(digester, mark, map_slot(map, index)->count);
        *map_slot(map, index) = (Slot){0};
    }
    extra_slots_reset();
    map->run.touched = 0;
}

void digester_take_run(void *context, Executor *executor) {
    Verdict verdict = executor->last_run.verdict;
    Digester *digester = context;
    *digester->latest = (RunDigest){
        .verdict = verdict, .spent_budget = map->max_steps && map->run.steps > map->max_steps};
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++)
        if (module->counters) take_edges(digester, module);
    take_marks(digester);
    digester->latest->features += mix(digester->latest->edges, verdict);
    digester->latest->reached += verdict;
    digester->complete = true;
}
