/* Failures that are hard to count, to repeat or to get past. */
#include <assert.h>
#include <lpcfuzz.h>

#include "scenes.h"

SCENE(needs_arming) {
    static bool armed;
    armed |= size == 4 && memcmp(data, "arm!", 4) == 0;
    if (armed && size == 5 && memcmp(data, "fire!", 5) == 0) abort();
}

APART _Noreturn static void panic(const char *why) {
    if (*why) fprintf(stderr, "%s\n", why);
    abort();
}

SCENE(panics) {
    if (GIVEN('a')) panic("first");
    if (GIVEN('b')) panic("second");
    if (GIVEN('c')) panic("third");
}

APART static void store(const uint8_t *data) {
    assert(data[1] != 'a');
    if (data[1] == 'w') *nowhere = 1;
}

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define HUNDRED(X)                                                                                 \
    TEN(X, 10)                                                                                     \
    TEN(X, 11)                                                                                     \
    TEN(X, 12) TEN(X, 13) TEN(X, 14) TEN(X, 15) TEN(X, 16) TEN(X, 17) TEN(X, 18) TEN(X, 19)
#define DEFINE_PATH(n)                                                                             \
    APART static void path_##n(const uint8_t *data) {                                              \
        store(data);                                                                               \
        sink = n;                                                                                  \
    }
#define LIST_PATH(n) path_##n,
HUNDRED(DEFINE_PATH)

SCENE(has_many_paths) {
    static void (*const paths[])(const uint8_t *) = {HUNDRED(LIST_PATH)};
    if (size >= 2) paths[data[0] % 100](data);
}

SCENE(hides_a_shorter_bug) {
    if (!size || !memchr(data, '!', size)) return;
    if (size >= 6) *nowhere = 1;
    abort();
}

SCENE(mostly_crashes) {
    if (!size || data[0] % 8) *nowhere = 1;
    if (size >= 3 && data[1] == 'o' && data[2] == 'k') abort();
}

SCENE(sometimes_crashes) {
    if (lpc_unit_id(data, size) % 1000 == 0) *nowhere = 1;
    for (size_t i = 0; i < size && i < 12 && data[i] == (uint8_t) "twelve bytes"[i]; i++)
        LPC_SET(i);
}

SCENE(interprets) {
    for (size_t pc = 0; pc < size; pc++) {
        LPC_STEP(0xabc, 100 + pc, data[pc], 2 * pc);
        if (pc == 3) *nowhere = 1;
    }
}

static const Scene scenes[] = {
    {NAMED(needs_arming)},        {NAMED(panics)},         {NAMED(has_many_paths)},
    {NAMED(hides_a_shorter_bug)}, {NAMED(mostly_crashes)}, {NAMED(sometimes_crashes)},
    {NAMED(interprets)},
};
PLAY_ONE_OF(scenes)
