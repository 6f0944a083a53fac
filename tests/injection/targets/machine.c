/* An interpreter whose input is its program, one byte to an instruction and to a line. Only J, the
 * instruction that joins, has a bug, and the build chooses which: -DBUG=use_null, for example.
 * With -DPROGRAM it has a main of its own. */
#include <assert.h>
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef BUG
#define BUG use_null
#endif

#define APART __attribute__((noinline))

static int cell, calls;
static int *volatile kept;
static volatile int sink;
static size_t position;
static bool has_failed;

APART static int *allocate(void) {
    if (LPC_FAULT("alloc")) return NULL;
    return &cell;
}

APART static void crash(void) {
    *(volatile int *)(uintptr_t)0x12340000 = 1;
}

APART void use_null(void) {
    *allocate() = 1;
}

APART void use_many_nulls(void) {
    *allocate() = 1;
    *allocate() = 2;
    *allocate() = 3;
    *allocate() = 4;
    *allocate() = 5;
}

APART void use_moved_stack(void) {
    if (LPC_FAULT("move-stack")) crash();
}

APART void fail_twice(void) {
    if (allocate()) return;
    if (!allocate()) crash();
}

/* The first run in each process reaches fault points that no later run does. */
APART void fill_cache_first(void) {
    static int cached;
    for (; cached < 3; cached++) kept = allocate();
    if (LPC_FAULT("alloc")) crash();
}

APART void need_earlier_input(void) {
    if (!allocate() && calls > 1) crash();
}

/* A fault does its harm in a later run. */
APART void damage_state(void) {
    static int damaged_in;
    if (damaged_in && damaged_in < calls) crash();
    if (!allocate()) damaged_in = calls;
}

APART void crash_either_way(void) {
    if (!allocate() || position > 40) crash();
}

APART void fail_guest(void) {
    if (!allocate()) LPC_FINDING_AT(1, "the guest lost a value");
}

APART void fail_guest_either_way(void) {
    if (!allocate() || position > 40) LPC_FINDING_AT(1, "the guest lost a value");
}

APART void leak(void) {
    kept = malloc(24);
    if (allocate()) free(kept);
    kept = NULL;
}

APART void hang(void) {
    if (!allocate())
        for (;;) sink++;
}

APART void exit_cleanly(void) {
    if (!allocate()) exit(3);
}

APART void exit_later(void) {
    if (has_failed) exit(3);
    has_failed = !allocate();
}

APART void abort_anywhere(void) {
    if (!allocate()) fputs("no memory for a key\n", stderr), abort();
    if (!allocate()) sink++, abort();
}

APART static void check_both(const int *key, const int *value) {
    assert(key != NULL);
    assert(value != NULL);
}

APART void fail_assertions(void) {
    int *key = allocate();
    check_both(key, allocate());
    check_both(allocate(), &cell);
}

APART static void own_assert_failed(const char *condition) {
    fprintf(stderr, "assertion failed: %s\n", condition);
    abort();
}

APART void use_own_handler(void) {
    if (!allocate()) own_assert_failed("has_key");
    sink++;
    if (position && !allocate()) own_assert_failed("has_value");
}

APART void assert_plainly(void) {
    assert(position != 1);
}

static void run(const uint8_t *code, size_t size) {
    lpc_describe_opcode('J', "JOIN");
    calls++;
    has_failed = false;
    for (position = 0; position < size && position < 64; position++) {
        lpc_describe(0, position, "script", position + 1, false);
        if (LPC_STEP(0, position, code[position], 0)) return;
        if (code[position] == 'N') kept = allocate();
        if (code[position] == 'J') BUG();
    }
}

#ifdef PROGRAM
int main(void) {
    uint8_t code[64];
    run(code, fread(code, 1, sizeof code, stdin));
}
#else
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    run(data, size);
    return 0;
}
#endif
