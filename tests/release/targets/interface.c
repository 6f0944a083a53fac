/* A harness that uses every public macro and function of commit e30a8e6, as C or as C++. It stands
 * for a user's program, so a later release must build and run it as it is.
 *
 * With OWN_MAIN it starts the fuzzer from a main function of its own. */
#include <lpcfuzz.h>
#include <lpcfuzz/harness.h>
#include <lpcfuzz/ijon.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(LPC_FUZZ) || defined(LPC_LIBFUZZER) || defined(LPC_AFL)
#define ANNOTATED 1
#else
#define ANNOTATED 0
#endif

#if ANNOTATED != defined(_USE_IJON)
#error "_USE_IJON must tell whether annotations are on"
#endif

#define EXPECT(condition) expect(condition, #condition)

/* The tests set the step budget to this, with --max-steps or LPC_MAX_STEPS. */
enum { STEP_BUDGET = 100 };

#ifdef __cplusplus
extern "C" {
#endif
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*harness)(const uint8_t *, size_t));
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                                 uint8_t *out, size_t max_size, unsigned seed);
#ifdef __cplusplus
}
#endif

static lpc_word unit;
static int evaluations;

static void expect(int holds, const char *condition) {
    if (holds) return;
    fprintf(stderr, "expected %s\n", condition);
    abort();
}

static void say_once(int *said, const char *text) {
    if (!*said) fprintf(stderr, "%s\n", text);
    *said = 1;
}

static int evaluate(void) {
    return ++evaluations;
}

static int is(const uint8_t *data, size_t size, const char *text) {
    return size == strlen(text) && memcmp(data, text, size) == 0;
}

LPC_UNTRACED void compare(const uint8_t *data, size_t size) {
    lpc_bool wanted = lpc_wants_comparisons();
    if (!wanted) return;
    LPC_CMP(size, 3);
    LPC_CMP_BYTES(data, size, "abc", 3);
}

static void use_macros(unsigned x) {
    LPC_SET(x);
    LPC_INC(x);
    LPC_MAX(x);
    LPC_MIN(x * -0.5);
    LPC_MAX_AT(1, x);
    LPC_MIN_AT(1, x);
    LPC_STATE(5);
    EXPECT(lpc_current_state() == (ANNOTATED ? 5 : 0));
    LPC_STATE(0);

    evaluations = 0;
    lpc_mute(1);
    LPC_SET(evaluate());
    lpc_mute(0);
    EXPECT(evaluations == ANNOTATED);
}

static void use_ijon_macros(unsigned x) {
    IJON_SET(x);
    IJON_INC(x);
    IJON_MAX(x, x + 1, x + 2, x + 3);
    IJON_MIN(x);
    IJON_MAX_AT(1, x);
    IJON_MIN_AT(2, x);
    IJON_MAX_UNTIL(x, 2);
    IJON_MAX_UNTIL_AT(3, x, 2);
    IJON_STACK_MAX(x);
    IJON_STACK_MIN(x);
    IJON_DIST(x, 2);
    IJON_CMP(x, 2);
    IJON_STRDIST("abc", "abd");
    IJON_BITS(x);
    IJON_STATE(6);
    IJON_STATE(3);
    EXPECT(IJON_CTX(x + 1) == x + 1);
    EXPECT(lpc_current_state() == (ANNOTATED ? 5 : 0));
}

static void use_ijon_functions(ijon_u32_t x) {
    ijon_reset_state();
    ijon_xor_state(1);
    ijon_push_state(2);
    EXPECT(lpc_current_state() == (ANNOTATED ? 0x102 : 0));
    ijon_reset_state();

    ijon_max(4, x);
    ijon_min(5, x);
    ijon_max_until(6, x, 2);
    ijon_set(7, x);
    ijon_inc(8, x);
    ijon_map_set(x);
    ijon_map_inc(x);
    ijon_disable_feedback();
    ijon_map_set(ijon_hashstack());
    ijon_enable_feedback();

    ijon_u64_t hash = ijon_simple_hash(x);
    EXPECT(hash != ijon_simple_hash(x + 1));
    EXPECT(ijon_hashint(0, x) != ijon_hashint(0, x + 1));
    EXPECT(ijon_hashstr(x, "abc") == ijon_hashmem(x, "abc", 3));
    EXPECT(ijon_strdist("abc", "abd") == 2);
    EXPECT(ijon_memdist("abc", "axc", 3) == 1);
}

/* Bindings for other languages call these without the macros. */
static void use_functions(const uint8_t *data, size_t size, unsigned x) {
#if ANNOTATED
    EXPECT(!lpc_step(unit, 1, 0, 0, "lpc_step"));
    lpc_cmp(x, 2);
    lpc_cmp_bytes(data, size, "abc", 3);
    lpc_set(x, "lpc_set");
    lpc_inc(x, "lpc_inc");
    lpc_max(0, x, "lpc_max");
    lpc_state(0, "lpc_state");
    if (is(data, size, "call lpc_reject")) lpc_reject();
    if (is(data, size, "call lpc_finding")) lpc_finding("from lpc_finding", "lpc_finding");
    if (is(data, size, "call lpc_finding_at")) lpc_finding_at(1, "from lpc_finding_at", "at");
#else
    (void)data, (void)size, (void)x;
#endif
}

/* These exist only in a target that is linked with lpcfuzz. */
static void describe_input(size_t size) {
#ifdef LPC_FUZZ
    if (size == 0) lpc_complete("0", 1);
    if (size > 0) lpc_simplification(0, 1, "", 0);
    lpc_reproducer(".txt", "from lpc_reproducer\n");
    (void)lpc_stack_hash();
#else
    (void)size;
#endif
}

static void spend_the_budget(void) {
    int steps = 0;
    while (steps < 2 * STEP_BUDGET && !LPC_STEP(unit, 0, 1, 1)) steps++;
    EXPECT(steps == (ANNOTATED ? STEP_BUDGET : 2 * STEP_BUDGET));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer gives this signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    EXPECT(*argc > 0 && **argv);
    unit = lpc_unit_id("guest", 5);
    EXPECT(ANNOTATED == (unit != lpc_unit_id("other", 5)));
    lpc_describe(unit, 0, "guest.txt", 1, 0);
    lpc_describe_text("guest.txt", "the only line\n");
#ifdef LPC_FUZZ
    lpc_seed("given to lpc_seed", 17);
    lpc_token("token", 5);
    lpc_warn("from lpc_warn");
#endif
    fputs("from LLVMFuzzerInitialize\n", stderr);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (is(data, size, "spend the budget")) {
        spend_the_budget();
        return 0;
    }
    unsigned x = size ? data[0] % 4 : 0;
    describe_input(size);
    EXPECT(!LPC_STEP(unit, 0, 1, x));
    compare(data, size);
    use_macros(x);
    use_ijon_macros(x);
    use_ijon_functions(x);
    use_functions(data, size, x);
    if (is(data, size, "call LPC_REJECT")) LPC_REJECT();
    if (is(data, size, "call LPC_FINDING")) LPC_FINDING("from LPC_FINDING");
    if (is(data, size, "call LPC_FINDING_AT")) LPC_FINDING_AT(2, "from LPC_FINDING_AT");
    if (is(data, size, "given to lpc_seed")) LPC_FINDING_AT(3, "from lpc_seed");
    return is(data, size, "return minus one") ? -1 : 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static int said;
    (void)seed;
    say_once(&said, "from LLVMFuzzerCustomMutator");
    return LLVMFuzzerMutate(data, size, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                                 uint8_t *out, size_t max_size, unsigned seed) {
    static int said;
    say_once(&said, "from LLVMFuzzerCustomCrossOver");
    size_t size = seed % 2 ? a_size : b_size;
    if (size > max_size) size = max_size;
    memcpy(out, seed % 2 ? a : b, size);
    return size;
}

#ifdef OWN_MAIN
int main(int argc, char **argv) {
    return LLVMFuzzerRunDriver(&argc, &argv, LLVMFuzzerTestOneInput);
}
#endif
