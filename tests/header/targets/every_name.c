/* Uses every macro, with awkward types, as C and as C++. Prints how often each argument was
 * evaluated. Built with -include lpcfuzz/ijon.h, which must leave this first line its effect. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <string.h>

#ifndef LPCFUZZ_IJON_H
#include <lpcfuzz.h>
#endif

static int evaluations[96];

#define ARG(x) (evaluations[__COUNTER__]++, (x))

enum Colour { RED, GREEN };

struct Fields {
    unsigned narrow : 3;
    signed int negative : 5;
};

static int only_annotated(void) {
    return 1;
}

static void use_awkward_types(int parameter) {
    struct Fields fields = {1, -1};
    enum Colour colour = GREEN;
    char text[] = "text";
    unsigned char byte = 1;
    size_t size = 4;
    float single = 0.5F;
    long double extended = -2;
    int assigned;
    assigned = 2;
    LPC_STEP(lpc_unit_id(text, sizeof text), text + 1 - text, colour, size);
    LPC_MAX(fields.narrow), LPC_MIN(fields.negative), LPC_MAX(colour), LPC_MIN(RED);
    LPC_MAX(byte), LPC_MIN(size), LPC_MAX(single), LPC_MIN(extended), LPC_MAX(-1);
    LPC_MAX_AT(colour, parameter > 0), LPC_MIN_AT(-1, 0.25);
    LPC_SET(assigned), LPC_INC(only_annotated()), LPC_STATE(lpc_current_state());
    LPC_CMP(byte, -1), LPC_CMP_BYTES(text, size, "abc", 3);
    if (parameter)
        LPC_REJECT();
    else
        LPC_FINDING(text);
}

#ifdef LPCFUZZ_IJON_H
static int use_ijon_names(void) {
    IJON_SET(ARG(1)), IJON_INC(ARG(1)), IJON_STATE(ARG(1)), IJON_BITS(ARG(0));
    IJON_MAX(ARG(1)), IJON_MIN(ARG(1), ARG(-2), ARG(0.5), ARG(4U));
    IJON_MAX(ARG("a"), ARG(2), ARG(3), ARG(4), ARG(5), ARG(6), ARG(7), ARG((void *)0));
    IJON_STACK_MIN(ARG("a")), IJON_DIST(ARG("a"), ARG("b"));
    IJON_MAX_AT(ARG(1), ARG(1)), IJON_MIN_AT(ARG(1), ARG(1));
    IJON_MAX_UNTIL(ARG(1), ARG(2)), IJON_MAX_UNTIL_AT(ARG(1), ARG(1), ARG(2));
    IJON_STACK_MAX(ARG(1)), IJON_STACK_MIN(ARG(1.5));
    IJON_DIST(ARG(-1), ARG(2U)), IJON_CMP(ARG(1), ARG(2)), IJON_STRDIST(ARG("a"), ARG("b"));
    IJON_CTX(ijon_reset_state());
    return IJON_CTX(IJON_CTX(40) + 2) == 42 && ijon_strdist("abcd", "abx") == 2 &&
           ijon_strdist("ab", "ab") == 2 && ijon_memdist("a\0cd", "a\0cx", 4) == 3 &&
           ijon_memdist("abc", "abc", 2) == 2 &&
           ijon_hashstr(1, "ab") == ijon_hashmem(1, "abc", 2) &&
           ijon_hashstr(1, "ab") != ijon_hashstr(1, "ba") &&
           ijon_hashint(1, 2) != ijon_hashint(2, 1) && ijon_simple_hash(1) != ijon_simple_hash(2);
}
#endif

int main(int argc, char **argv) {
    if (LPC_STEP(ARG(0), ARG(1), ARG(2), ARG(3))) return 1;
    LPC_CMP(ARG(1), ARG(2)), LPC_CMP_BYTES(ARG("a"), ARG(1U), ARG("b"), ARG(1U));
    LPC_SET(ARG(1)), LPC_INC(ARG(1)), LPC_STATE(ARG(1));
    LPC_MAX(ARG(1)), LPC_MIN(ARG(1.5)), LPC_MAX_AT(ARG(1), ARG(1U)), LPC_MIN_AT(ARG(1), ARG(-1L));
    lpc_describe(lpc_unit_id(ARG("a"), ARG(1U)), ARG(1U), ARG("file"), ARG(1U), ARG(0));
    lpc_describe_text(ARG("file"), ARG("text"));
    lpc_describe_opcode(ARG(1U), ARG("name"));
    LPC_TYPES(ARG(1), ARG(GREEN));
    if (LPC_FAULT("alloc")) return 1;
    LPC_ERROR();
    lpc_mute(ARG(0));
    use_awkward_types(argc);
#ifdef LPCFUZZ_IJON_H
    if (!use_ijon_names()) return 2;
#endif

    for (int i = 0; i < __COUNTER__; i++) printf("%d ", evaluations[i]);
    return *strchrnul(argv[0], '\n'); /* declared only under _GNU_SOURCE */
}
