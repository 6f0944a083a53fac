#include "tests/fuzzer/engine.h"

static Schedule *make_schedule(Arena *arena) {
    return make_evaluator(arena, settings_default())->corpus->schedule;
}

static Entry *add_entry(Schedule *schedule, QueueId queue) {
    Entry *entry = ARENA_NEW(schedule->arena, Entry, 1);
    entry->queue = queue;
    schedule_add(schedule, entry);
    return entry;
}

/* A mutant costs `work[queue]`, and each turn of `fertile` finds a new pc. */
static void take_turns(Schedule *schedule, int turns, const uint64_t work[QUEUE_COUNT],
                       const Entry *fertile) {
    Rng rng = rng_from_seed(1);
    while (turns--) {
        Entry *entry = schedule_next(schedule, &rng);
        uint64_t cost = work && work[entry->queue] ? work[entry->queue] : 100;
        entry->mutants++;
        if (entry == fertile) schedule_reward(schedule, entry, QUEUE_BIT(QUEUE_PC));
        schedule_charge(schedule, entry, (TurnCost){cost, 1, cost});
    }
}

static void assert_ratio(const Entry *more, const Entry *less, double ratio) {
    assert_float_equal((double)more->mutants / (double)less->mutants, ratio, ratio / 20);
}

ENGINE_TEST(queues_get_work_by_their_shares) {
    Schedule *schedule = make_schedule(arena);
    Entry *hits = add_entry(schedule, QUEUE_HITS), *loops = add_entry(schedule, QUEUE_LOOPS);
    take_turns(schedule, 4000, NULL, NULL);
    assert_ratio(hits, loops, queue_rules[QUEUE_HITS].share / queue_rules[QUEUE_LOOPS].share);
}

ENGINE_TEST(a_queue_of_slow_entries_gets_fewer_turns) {
    Schedule *schedule = make_schedule(arena);
    Entry *quick = add_entry(schedule, QUEUE_LOOPS), *slow = add_entry(schedule, QUEUE_VARIANTS);
    take_turns(schedule, 4000, (uint64_t[QUEUE_COUNT]){[QUEUE_VARIANTS] = 1000}, NULL);
    assert_ratio(quick, slow, 10);
}

ENGINE_TEST(a_queue_that_leads_to_finds_gets_more_until_it_stops) {
    Schedule *schedule = make_schedule(arena);
    Entry *fertile = add_entry(schedule, QUEUE_LOOPS), *other = add_entry(schedule, QUEUE_VARIANTS);
    take_turns(schedule, 4000, NULL, fertile);
    assert_true(fertile->mutants > 5 * other->mutants);
    take_turns(schedule, 4000, NULL, NULL);
    fertile->mutants = other->mutants = 0;
    take_turns(schedule, 4000, NULL, NULL);
    assert_ratio(fertile, other, 1);
}

ENGINE_TEST(an_empty_queue_saves_up_no_turns) {
    Schedule *schedule = make_schedule(arena);
    Entry *early = add_entry(schedule, QUEUE_LOOPS);
    take_turns(schedule, 4000, NULL, NULL);
    Entry *late = add_entry(schedule, QUEUE_VARIANTS);
    early->mutants = 0;
    take_turns(schedule, 200, NULL, NULL);
    assert_ratio(early, late, 1);
}

ENGINE_TEST(a_new_entry_goes_first_and_no_entry_starves) {
    Schedule *schedule = make_schedule(arena);
    Entry *entries[100];
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        entries[i] = add_entry(schedule, QUEUE_PC);
        take_turns(schedule, 1, NULL, NULL);
        assert_int_equal(entries[i]->mutants, 1);
    }
    schedule_remove(schedule, entries[50]);
    take_turns(schedule, 10000, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        assert_true(i == 50 ? entries[i]->mutants == 1 : entries[i]->mutants > 20);
    assert_true(entries[99]->mutants > 5 * entries[0]->mutants);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queues_get_work_by_their_shares),
        cmocka_unit_test(a_queue_of_slow_entries_gets_fewer_turns),
        cmocka_unit_test(a_queue_that_leads_to_finds_gets_more_until_it_stops),
        cmocka_unit_test(an_empty_queue_saves_up_no_turns),
        cmocka_unit_test(a_new_entry_goes_first_and_no_entry_starves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
