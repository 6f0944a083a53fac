/* A bug behind one gate for each kind of feedback. */
#include <stdlib.h>
#include <string.h>

#include "gates.h"

static volatile int passed;

/* Every comparison is of one bit, so only edges lead through. */
static int has_bits(const uint8_t *data) {
#define BIT(n)                                                                                     \
    if (!(data[n] >> (n)&1) || data[n] >> (7 - (n)) & 1) return 0;                                 \
    passed++;
    BIT(0) BIT(1) BIT(2) BIT(3) BIT(4) BIT(5) BIT(6) BIT(7) return 1;
}

void pass_gates(const uint8_t *data, size_t size) {
    char text[33] = "";
    uint32_t number;
    if (size < 32) return;
    memcpy(text, data, 32);
    memcpy(&number, data + 8, sizeof number);
    if (!has_bits(data)) return;
    passed++;
    if (number != 0x5eedc0de) return;
    passed++;
    if (memcmp(text + 12, "sesame!!", 8) != 0) return;
    passed++;
    if (strcmp(text + 20, "swordfish") == 0) abort();
}
