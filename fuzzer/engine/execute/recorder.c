#include "fuzzer/engine/execute/recorder.h"

#include "fuzzer/base/rng.h"
#include "instrument/mix.h"

/* Small enough to stay in the second-level cache. */
enum { SMALLEST_HISTORY = 1 << 17 };

static uint64_t seal_of(const Recorder *recorder) {
    return mix3((uintptr_t)recorder, (uintptr_t)recorder->history, recorder->history_capacity);
}

bool recorder_is_intact(const Recorder *recorder) {
    return recorder->seal == seal_of(recorder);
}

Recorder *recorder_create(Arena *arena, size_t largest_input) {
    Recorder *recorder = ARENA_NEW(arena, Recorder, 1);
    recorder->history_capacity = MAX((size_t)4 << bit_length(largest_input), SMALLEST_HISTORY);
    recorder->history = arena_alloc(arena, recorder->history_capacity);
    recorder->seal = seal_of(recorder);
    return recorder;
}

void recorder_reset(Recorder *recorder) {
    recorder->phase = PHASE_STARTING;
    recorder->kill_pending = recorder->reported = false;
    recorder->child = recorder->child_status = 0;
    recorder->samples = recorder->text_size = 0;
    recorder_forget_inputs(recorder);
}

bool recorder_past_input(const Recorder *recorder, uint64_t age, Bytes *input) {
    if (!recorder_is_intact(recorder) || age >= RECORDER_INPUTS || age >= recorder->executions)
        return false;
    __auto_type past = recorder->inputs[(recorder->executions - 1 - age) % RECORDER_INPUTS];
    size_t capacity = recorder->history_capacity, offset = past.position & (capacity - 1);
    if (recorder->history_end + COPY_SLACK - past.position > capacity ||
        past.size > capacity - offset)
        return false;
    *input = (Bytes){recorder->history + offset, past.size};
    return true;
}

void recorder_write(Recorder *recorder, const char *text) {
    size_t size = recorder->text_size;
    while (*text && size < RECORDER_TEXT) recorder->text[size++] = *text++;
    recorder->text_size = size;
}

void recorder_write_number(Recorder *recorder, const char *prefix, uint64_t number, unsigned base) {
    char digits[sizeof "18446744073709551615"] = "", *first = digits + sizeof digits - 1;
    do *--first = "0123456789abcdef"[number % base];
    while (number /= base);
    recorder_write(recorder, prefix);
    recorder_write(recorder, first);
}
