/* A worker's engine in the test's own process, with no supervisor. */
#pragma once

#include "fuzzer/campaign/launch/options.h"
#include "fuzzer/engine/evaluate/evaluator.h"
#include "tests/fuzzer/unit.h"

static inline Evaluator *make_evaluator(Arena *arena, Settings settings) {
    settings.max_len = DEFAULT_MAX_LEN;
    Channel *channel = ARENA_NEW(arena, Channel, 1);
    channel->outbox = ring_create(arena, MAP_ADVICE_SIZE);
    Executor *executor =
        executor_create(arena, recorder_create(arena, settings.max_len), settings.max_len);
    return evaluator_create(arena, arena_copy(arena, &settings, sizeof settings), channel,
                            executor);
}

/* A test whose body is given a new `arena`. */
#define ENGINE_TEST(name)                                                                          \
    static void name##_in(Arena *arena);                                                           \
    TEST(name) {                                                                                   \
        Arena *arena = arena_create(&(Error){{0}});                                                \
        name##_in(arena);                                                                          \
        arena_destroy(arena);                                                                      \
    }                                                                                              \
    static void name##_in(Arena *arena)
