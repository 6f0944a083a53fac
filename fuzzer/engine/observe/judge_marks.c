#include "fuzzer/engine/observe/judge_marks.h"

#include "fuzzer/base/rng.h"

enum {
    MOST_COUNTED_PCS = 1 << 17,
    LONGEST_INSTRUCTION = 40,
    LEAST_ADVANCES = 16,
    OPCODES_PER_ADVANCE = 4,
    MOST_MACHINE_STATES = 256,
};

static CoverageMap *const map = &coverage_map;

static uint64_t site_id(uint16_t site) {
    return map->sites[site % MAP_SITES].id;
}

/* A feature counts anew in each state. The state's site answers for that, so a careless state
 * cannot get the annotations after it throttled. */
static void offer_in_state(Ledger *ledger, const Mark *mark, Offer offer, uint64_t feature) {
    if (!mark->state || !ledger_wants(ledger, offer.lane)) return;
    bool is_strong = STRONG_LANES >> offer.lane & 1;
    offer.lane = is_strong ? QUEUE_VALUES : QUEUE_VARIANTS;
    offer.site = mark->state_site;
    ledger_offer(ledger, offer, mix(feature, mark->state));
}

static void offer_also_in_state(Ledger *ledger, const Mark *mark, Offer offer, uint64_t feature) {
    ledger_offer(ledger, offer, feature);
    offer_in_state(ledger, mark, offer, feature);
}

/* In a fixed guest, one opcode leads onwards from each place. If many do, at most places, then the
 * input is the program. A state machine may report many events in a state, but few advance it. */
static void watch_for_program(Ledger *ledger, const Mark *mark) {
    if (mark->pc - mark->previous_pc - 1 >= LONGEST_INSTRUCTION) return;
    uint64_t start = ~mix(mark->unit, mark->previous_pc);
    ledger->advances += ledger_note(ledger, start);
    ledger->advancing_opcodes += ledger_note(ledger, mix(start, mark->previous_opcode));
    /* What a stored corpus is worth must not depend on the order in which it is read. */
    if (ledger->replaying) return;
    ledger->input_is_program = ledger->advances >= LEAST_ADVANCES &&
                               ledger->advancing_opcodes >= OPCODES_PER_ADVANCE * ledger->advances;
}

static void judge_place(Ledger *ledger, const Mark *mark, uint64_t place, Witness hit,
                        Witness counted) {
    uint64_t transition = mix(place, mark->previous_pc);
    uint16_t site = mark->site;
    /* A new way to a known place is usually a way out: to the error exit, or back to the start. */
    offer_also_in_state(ledger, mark, (Offer){QUEUE_PC, site, hit}, place);
    offer_also_in_state(ledger, mark, (Offer){QUEUE_PATHS, site, hit}, transition);
    if (mark->loops && counted.level != slot_bucket(1))
        ledger_offer(ledger, (Offer){QUEUE_TURNS, site, counted}, mix(transition, counted.level));
    if (mark->value)
        ledger_offer(ledger, (Offer){QUEUE_HEIGHT, site, hit}, mix(place, mark->value));
    watch_for_program(ledger, mark);
}

/* A place means something else in each program, and a new one only shows a longer program. The
 * first few still count a little, in case this is a state machine after all. */
static void judge_length(Ledger *ledger, const Mark *mark, uint64_t place, Witness hit) {
    map->sites[mark->site % MAP_SITES].noisy = true;
    ledger_offer(ledger, (Offer){QUEUE_TURNS, mark->site, hit}, slot_bucket(mark->pc + 1));
    if (ledger->coverage.guest_pcs <= MOST_MACHINE_STATES && !ledger_knows(ledger, QUEUE_PC, place))
        ledger_offer(ledger, (Offer){QUEUE_PATHS, mark->site, hit}, place);
}

static void judge_step(Ledger *ledger, const Mark *mark, Witness hit, Witness counted) {
    uint64_t place = mix(mark->unit, mark->pc), height = mark->value;
    uint16_t site = mark->site;
    if (ledger->coverage.guest_pcs < MOST_COUNTED_PCS)
        ledger->coverage.guest_pcs += ledger_note(ledger, place);

    if (ledger->input_is_program)
        judge_length(ledger, mark, place, hit);
    else
        judge_place(ledger, mark, place, hit, counted);
    if (height) ledger_offer_record(ledger, (Offer){QUEUE_HEIGHT, site, hit}, 0, height);
    /* Exact heights here grow a corpus far faster than they find anything. */
    ledger_offer(ledger, (Offer){QUEUE_OPS, site, hit},
                 mix3(mark->previous_opcode, mark->opcode, bit_length(height)));
}

static void judge_maximum(Ledger *ledger, const Mark *mark, uint64_t key, uint64_t feature) {
    Offer offer = {QUEUE_PROGRESS, mark->site, {key, mark->rank, WITNESS_RANK}};
    ledger_offer_record(ledger, offer, feature, mark->rank);
    offer.site = mark->state_site;
    if (mark->state) ledger_offer_record(ledger, offer, mix(feature, mark->state), mark->rank);
}

/* Returns whether the same mark, as often again, is sure to hold nothing new. */
static bool judge_mark(Ledger *ledger, const Mark *mark, uint64_t key, uint32_t bucket) {
    Witness hit = {key, UINT32_MAX, WITNESS_SLOT}, counted = {key, bucket, WITNESS_SLOT};
    uint64_t feature = mix(site_id(mark->site), mark->value);
    if (mark->muted) return true;
    switch (mark->kind) {
    case MARK_STEP: judge_step(ledger, mark, hit, counted); return true;
    case MARK_MAX: judge_maximum(ledger, mark, key, feature); return false;
    case MARK_STATE_EDGE:
        offer_in_state(ledger, mark, (Offer){QUEUE_VARIANTS, mark->site, hit}, mix(mark->value, 0));
        return true;
    case MARK_STATE:
        ledger_offer(ledger, (Offer){QUEUE_VALUES, mark->site, hit}, feature);
        offer_in_state(ledger, mark, (Offer){QUEUE_VARIANTS, mark->site, hit}, feature);
        return true;
    case MARK_INC:
        if (bucket != slot_bucket(1))
            offer_also_in_state(ledger, mark, (Offer){QUEUE_VARIANTS, mark->site, counted},
                                mix(feature, bucket));
        __attribute__((fallthrough));
    default:
        offer_also_in_state(ledger, mark, (Offer){QUEUE_VALUES, mark->site, hit}, feature);
        return true;
    }
}

void marks_judge(Ledger *ledger) {
    for (uint32_t i = 0, touched = map_touched_count(map); i < touched; i++) {
        uint16_t index = map->touched[i];
        Slot *slot = &map->slots[index];
        uint32_t bucket = slot_bucket(slot->count);
        slot->count = 0;
        if (slot->judged & bucket) continue;
        if (judge_mark(ledger, &map->marks[index], slot->key, bucket) && !ledger->tentative)
            slot->judged |= bucket;
    }
    map->run.touched = 0;
}

void marks_discard(void) {
    for (uint32_t i = 0, touched = map_touched_count(map); i < touched; i++)
        map->slots[map->touched[i]].count = 0;
    map->run.touched = 0;
}

void marks_forget(void) {
    __builtin_memset(map->slots, 0, sizeof map->slots);
    map->run.touched = 0;
}
