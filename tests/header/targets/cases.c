/* One annotation of the input's first byte, chosen by $CASE. No case branches on that byte unless
 * it must, so what an engine keeps is the annotation's doing. */
#include <lpcfuzz/ijon.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In other_unit.c. */
void set_elsewhere(unsigned value);
int step_elsewhere(unsigned pc);

static void spend_the_budget(void) {
    long steps = 0;
    while (!(steps % 2 ? step_elsewhere(1) : LPC_STEP(0, 0, 0, 0))) steps++;
    if (steps != 100 || !step_elsewhere(2)) abort();
}

static void fail_at(unsigned unit, unsigned pc, unsigned previous_pc) {
    LPC_STEP(unit, previous_pc, 0, 0);
    LPC_STEP(unit, pc, 0, 0);
    LPC_FINDING("the guest gave up");
}

static void expect_state(uint64_t state) {
    if (lpc_current_state() != state) abort();
}

static void change_states(void) {
    expect_state(0);
    IJON_STATE(5), IJON_STATE(6), expect_state(3);
    ijon_xor_state(1), expect_state(2);
    if (IJON_CTX(lpc_current_state()) == 2) abort();
    expect_state(2);
    ijon_reset_state(), expect_state(0);
    for (unsigned value = 0x101; value <= 0x105; value++) ijon_push_state(value);
    expect_state(0x02030405);
}

__attribute__((noinline)) static void record_by_stack(unsigned value, int maximum) {
    maximum ? IJON_STACK_MAX(value) : IJON_STACK_MIN(value);
}

__attribute__((noinline)) static void print_stack_hash(void) {
    printf("stack %u\n", ijon_hashstack());
    fflush(stdout);
}

#define REPEAT(annotation)                                                                         \
    for (volatile int turn = 0; turn < 3; turn++) annotation

/* Both 0 and 1 occur in the three turns of any run; x decides which of them occurs twice. */
#define ZERO_OR_ONE ((turn + x % 2) / 2)

/* clang-format off */
#define CASES                                                                                      \
    CASE(nothing,        (void)x)                                                                  \
    CASE(pc,             LPC_STEP(0, x % 16, 0, 0))                                                \
    CASE(unit,           LPC_STEP(x % 16, 0, 0, 0))                                                \
    CASE(previous_pc,    LPC_STEP(0, 99, 0, 0); LPC_STEP(0, x % 4, 0, 0); LPC_STEP(0, x / 4 % 4, 0, 0)) \
    CASE(opcode,         LPC_STEP(0, 0, 1 + x % 16, 0))                                            \
    CASE(height,         LPC_STEP(0, 0, 0, 1 + x % 16))                                            \
    CASE(budget,         spend_the_budget())                                                       \
    CASE(set,            set_elsewhere(x))                                                         \
    CASE(set_count,      REPEAT(LPC_SET(ZERO_OR_ONE)))                                             \
    CASE(inc_count,      REPEAT(LPC_INC(ZERO_OR_ONE)))                                             \
    CASE(max,            LPC_MAX((int8_t)x))                                                       \
    CASE(min,            LPC_MIN((int8_t)x / 1000.0))                                              \
    CASE(max_at,         LPC_MAX_AT(x % 2, x))                                                     \
    CASE(min_at,         LPC_MIN_AT(x % 2, x))                                                     \
    CASE(levels,         LPC_MIN((x % 16 - 8) / 1000.0))                                           \
    CASE(below_the_best, REPEAT(LPC_MAX(300 - turn * (1 + x))))                                    \
    CASE(state,          LPC_STATE(x % 4); set_elsewhere(x / 4 % 4))                               \
    CASE(mute,           lpc_mute(1); set_elsewhere(x); lpc_mute(0); LPC_SET(x % 4); lpc_mute(1))  \
    CASE(reject,         LPC_STEP(0, x, x, x); LPC_REJECT(); LPC_SET(x))                           \
    CASE(error,          LPC_ERROR(); set_elsewhere(x % 4))                                        \
    CASE(finding,        fail_at(x % 2, x / 2 % 2, x / 4))                                         \
    CASE(cmp,            LPC_CMP(x, 0x5a))                                                         \
    CASE(cmp_bytes,      LPC_CMP_BYTES(&x, 1, "Z", 1))                                             \
    CASE(IJON_SET,       IJON_SET(x % 8))                                                          \
    CASE(IJON_INC,       REPEAT(IJON_INC(ZERO_OR_ONE)))                                            \
    CASE(IJON_MAX,       IJON_MAX(x ^ 'a', x ^ 'b'))                                               \
    CASE(pointer,        static const char table[256]; IJON_MAX(table + (x ^ 'a')))                \
    CASE(IJON_MIN,       IJON_MIN(x ^ 'a'))                                                        \
    CASE(IJON_MAX_AT,    IJON_MAX_AT(1, x ^ 'a'))                                                  \
    CASE(IJON_MIN_AT,    IJON_MIN_AT(1, x ^ 'a'))                                                  \
    CASE(shared_slot,    IJON_MAX_AT(1, 300); ijon_max(1, x))                                      \
    CASE(until,          IJON_MAX_UNTIL(x, 9))                                                     \
    CASE(until_at,       IJON_MAX_UNTIL_AT(1, x, 9))                                               \
    CASE(IJON_STACK_MAX, record_by_stack(x ^ 'a', 1); record_by_stack(x ^ 'b', 1))                 \
    CASE(IJON_STACK_MIN, record_by_stack(x ^ 'a', 0); record_by_stack(x ^ 'b', 0))                 \
    CASE(IJON_DIST,      IJON_DIST(x * 3 - 300, -8))                                               \
    CASE(IJON_CMP,       IJON_CMP(x ^ 0x33, 'a' ^ 0x33))                                           \
    CASE(IJON_STRDIST,   IJON_STRDIST(((char[]){x, 0}), "a"))                                      \
    CASE(IJON_BITS,      IJON_BITS(x))                                                             \
    CASE(IJON_CTX,       set_elsewhere(x % 4); IJON_CTX(set_elsewhere(x / 4 % 4)))                 \
    CASE(states,         change_states())                                                          \
    CASE(ijon_max,       ijon_max(x % 2, x))                                                       \
    CASE(ijon_min,       ijon_min(x % 2, x))                                                       \
    CASE(ijon_set,       ijon_set(x % 2, x / 2 % 4))                                               \
    CASE(ijon_inc,       REPEAT(ijon_inc(1, ZERO_OR_ONE)))                                         \
    CASE(ijon_map_set,   ijon_map_set(x % 8))                                                      \
    CASE(ijon_map_inc,   REPEAT(ijon_map_inc(ZERO_OR_ONE)))                                        \
    CASE(disable,        ijon_disable_feedback(); IJON_SET(x); ijon_enable_feedback(); IJON_SET(x % 8)) \
    CASE(hashstack,      print_stack_hash(); print_stack_hash())

#define CASE(name, ...) static void case_##name(uint8_t x) { (void)x; __VA_ARGS__; }
CASES
#undef CASE
/* clang-format on */

static void (*chosen)(uint8_t);

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
    (void)argc, (void)argv;
#define CASE(name, ...)                                                                            \
    if (strcmp(getenv("CASE"), #name) == 0) chosen = case_##name;
    CASES
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size) chosen(data[0]);
    return 0;
}
