/* Puzzles that need a fault in the right place; the first argument names one. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void Puzzle(const uint8_t *data, size_t size);

static volatile unsigned failures;

__attribute__((noinline)) static bool allocate(void) {
    bool fails = LPC_FAULT("alloc");
    failures += fails;
    return !fails;
}

/* One call in ten thousand is from a place that mishandles the failure. */
static void rare_caller(const uint8_t *data, size_t size) {
    (void)data, (void)size;
    for (int i = 0; i < 10000; i++) {
        if (i == 7000 && !allocate()) LPC_FINDING("solved");
        allocate();
    }
}

/* The same, but the host's stack is always alike, and only the guest's opcode tells them apart. */
static void rare_opcode(const uint8_t *data, size_t size) {
    (void)data, (void)size;
    for (volatile int i = 0; i < 10000; i++) {
        LPC_STEP(0, 0, i == 7000, 0);
        if (!allocate() && i == 7000) LPC_FINDING("solved");
    }
}

__attribute__((noinline)) static bool collect_and_retry(void) {
    bool allocated = allocate();
    failures++;
    return allocated;
}

static void retried(const uint8_t *data, size_t size) {
    (void)data, (void)size;
    for (int i = 0; i < 1000; i++)
        if (!allocate() && !collect_and_retry()) LPC_FINDING("solved");
}

/* Only code that runs after a failure reads the input, so its coverage must count. */
static void in_handler(const uint8_t *data, size_t size) {
    if (allocate() || size < 8) return;
    if (memcmp(data, "unwinded", 8) == 0) LPC_FINDING("solved");
}

/* The first fault in this context does no harm; one input in 64 makes it do some. */
static void some_inputs(const uint8_t *data, size_t size) {
    static const volatile bool harmful[64] = {[37] = true};
    if (size && !allocate() && harmful[data[0] % 64]) LPC_FINDING("solved");
}

static void share(const uint8_t *data, size_t size) {
    static unsigned runs;
    (void)data, (void)size;
    allocate();
    if (++runs != 20000) return;
    char text[32];
    snprintf(text, sizeof text, "%u", failures * 100 / runs);
    LPC_FINDING(text);
}

/* Each new process starts up with the plan of the run that killed the last one. */
static void deadly(const uint8_t *data, size_t size) {
    (void)data, (void)size;
    if (!allocate()) __builtin_trap();
}

static Puzzle *puzzle;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
#define CHOOSE(name)                                                                               \
    if (*argc > 1 && strcmp((*argv)[1], #name) == 0) puzzle = name
    CHOOSE(rare_caller);
    CHOOSE(rare_opcode);
    CHOOSE(retried);
    CHOOSE(in_handler);
    CHOOSE(some_inputs);
    CHOOSE(share);
    CHOOSE(deadly);
    if (!puzzle || !allocate()) exit(2);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    puzzle(data, size);
    return 0;
}
