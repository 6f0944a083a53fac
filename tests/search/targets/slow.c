/* Targets with some slow inputs; the first argument names one. Each counts what it has spent on
 * those, and reports a finding if that is too much. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPAQUE __attribute__((noinline, no_sanitize("coverage")))

enum { MOST_SLOW_RUNS = 150, LONG_RUN = 100000 };

char buffer[16 << 20]; /* not static, or the compiler would drop what is written to it */
static volatile unsigned sink;
static unsigned long runs, slow_runs;

OPAQUE static void count_slow_run(void) {
    if (++slow_runs > MOST_SLOW_RUNS && slow_runs > runs / 50) LPC_FINDING("too many slow runs");
}

OPAQUE static bool is_one_in_four(const uint8_t *data, size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++) hash = (hash + data[i] + 1) * 0x9e3779b97f4a7c15;
    return hash >> 62 == 1;
}

static bool has_slow_letter(const uint8_t *data, size_t size) {
    for (size_t i = 0; i < size && i < 12; i++) {
        if (data[i] == '+') sink++;
        if (data[i] == '-') sink--;
        if (data[i] == '*') return count_slow_run(), true;
    }
    return false;
}

/* Returns whether the guest had all the steps that it wanted. */
static bool take_steps(uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++)
        if (LPC_STEP(0, step % 4, 0, 0)) return false;
    return true;
}

static void fills(const uint8_t *data, size_t size) {
    if (has_slow_letter(data, size)) memset(buffer, (int)size, sizeof buffer - size);
}

static void loops(const uint8_t *data, size_t size) {
    if (has_slow_letter(data, size))
        for (unsigned turn = 0; turn < 400000; turn++) sink = turn;
}

static void sleeps(const uint8_t *data, size_t size) {
    if (has_slow_letter(data, size)) usleep(2000);
}

/* No edit tells which inputs are endless, and the bug is at the end of a long run. */
static void endless(const uint8_t *data, size_t size) {
    if (size > 1 && data[0] == 'o' && data[1] == 'k') {
        if (take_steps(LONG_RUN) && size > 2 && data[2] == '!')
            LPC_FINDING("the end of a long run");
    } else if (is_one_in_four(data, size) && take_steps(LONG_RUN)) {
        count_slow_run();
        take_steps(UINT64_MAX);
    }
}

static void reports_spent_steps(const uint8_t *data, size_t size) {
    if (is_one_in_four(data, size) && !take_steps(LONG_RUN)) LPC_FINDING("out of steps");
}

static void aborts_on_spent_steps(const uint8_t *data, size_t size) {
    if (is_one_in_four(data, size) && !take_steps(LONG_RUN)) abort();
}

/* This guest never asks whether its steps are spent. */
static void crashes_after_many_steps(const uint8_t *data, size_t size) {
    for (unsigned step = 0; size && step < 6000; step++) LPC_STEP(0, step % 4, 0, 0);
    if (size && data[0] >= 0x80) abort();
}

static void needs_many_steps(const uint8_t *data, size_t size) {
    if (take_steps(6000) && size && data[0] >= 0x80) abort();
}

/* Only the last byte decides the cost, and no feature shows it. */
static void sized(const uint8_t *data, size_t size) {
    if (size > 1 && data[0] == '#') memset(buffer, 0, (size_t)data[size - 1] << 16);
}

static void (*chosen)(const uint8_t *data, size_t size);

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
#define CHOOSE(target)                                                                             \
    if (strcmp((*argv)[*argc - 1], #target) == 0) chosen = (target)
    CHOOSE(fills);
    CHOOSE(loops);
    CHOOSE(sleeps);
    CHOOSE(endless);
    CHOOSE(reports_spent_steps);
    CHOOSE(aborts_on_spent_steps);
    CHOOSE(crashes_after_many_steps);
    CHOOSE(needs_many_steps);
    CHOOSE(sized);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    runs++;
    chosen(data, size);
    return 0;
}
