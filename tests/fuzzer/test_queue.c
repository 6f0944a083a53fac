#include "fuzzer/base/rng.h"
#include "fuzzer/engine/corpus/queue.h"
#include "tests/fuzzer/unit.h"

static void check_order(const Queue *queue) {
    for (size_t age = 0; age < queue_size(queue); age++) {
        const Entry *entry = queue_at_age(queue, age);
        assert_true(queue_least_tried(queue)->effort <= entry->effort);
        assert_true(age == 0 || entry->position < queue_at_age(queue, age - 1)->position);
    }
}

TEST(a_queue_knows_its_newest_and_its_least_tried) {
    Arena *arena = arena_create(&(Error){{0}});
    Rng rng = rng_from_seed(2);
    Queue queue = {0};
    for (size_t step = 0; step < 5000; step++) {
        uint64_t action = queue_size(&queue) ? rng_below(&rng, 8) : 0;
        Entry *entry = action < 2 ? ARENA_NEW(arena, Entry, 1)
                                  : queue_at_age(&queue, rng_below(&rng, queue_size(&queue)));
        if (action < 2) {
            entry->position = step;
            queue_add(&queue, arena, entry);
            assert_ptr_equal(queue_least_tried(&queue), entry);
        } else if (action == 2) {
            queue_remove(&queue, entry);
        } else {
            queue_add_effort(&queue, action % 2 ? entry : queue_least_tried(&queue),
                             (double)rng_below(&rng, 100));
        }
        check_order(&queue);
    }
    arena_destroy(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_queue_knows_its_newest_and_its_least_tried)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
