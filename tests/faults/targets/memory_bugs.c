/* Bugs that take a sanitizer or a limit to notice. */
#include <limits.h>
#include <unistd.h>

#include "scenes.h"

static void *volatile block;

SCENE(reads_past) {
    if (GIVEN('!')) sink = data[size];
}

SCENE(reads_past_nothing) {
    if (!size) sink = data[0];
}

SCENE(overflows_int) {
    if (GIVEN('!')) sink = INT_MAX - 1 + data[0];
}

APART static void *allocate(size_t size) {
    return block = malloc(size);
}

static void leak_once(void) {
    allocate(77);
    block = NULL;
}

SCENE(leaks) {
    static void *cache;
    void **entry = allocate(sizeof cache);
    *entry = cache;
    cache = entry;
    if (GIVEN('!')) allocate(99);
    block = NULL;
}

SCENE(reads_unset) {
    int *numbers = allocate(2 * sizeof(int));
    numbers[0] = size && memcmp(data, "whatever", size < 8 ? size : 8) == 0;
    if (numbers[GIVEN('!')]) sink++;
    free(numbers);
}

SCENE(hoards) {
    enum { PIECE = 1 << 20, PIECES = 400 };
    if (!GIVEN('!')) return;
    for (int i = 0; i < PIECES; i++) memset(allocate(PIECE), 1, PIECE);
    pause();
}

SCENE(asks_too_much) {
    if (GIVEN('!')) free(allocate(101 << 20));
}

SCENE(compares_text) {
    char text[32] = "";
    if (size < 8 || size >= sizeof text || memcmp(data, "\x89sesame\xff", 8) != 0) return;
    memcpy(text, data + 8, size - 8);
    for (size_t i = 0; i < sizeof text; i++) text[i] &= 0x7f;
    /* Made at run time, so that it is not among the target's strings. */
    char word[16];
    snprintf(word, sizeof word, "%x-%d", 0xc0ffee, 4711);
    if (strcmp(text, word) == 0) abort();
}

static const Scene scenes[] = {
    {NAMED(reads_past)},
    {NAMED(reads_past_nothing)},
    {NAMED(overflows_int)},
    {NAMED(leaks)},
    {"leaks_at_start_too", leaks, leak_once},
    {NAMED(reads_unset)},
    {NAMED(hoards)},
    {NAMED(asks_too_much)},
    {NAMED(compares_text)},
};
PLAY_ONE_OF(scenes)
