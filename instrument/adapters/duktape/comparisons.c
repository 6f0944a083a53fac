/* Reports the guest's comparisons in the form that the input gave their operands. */
#include "events.h"

#include <lpcfuzz.h>

enum { MOST_BYTES = 64 };

UNTRACED bool wants_comparisons(void) {
    return lpc_wants_comparisons();
}

UNTRACED static bool is_integer(double number) {
    return number > -0x1p63 && number < 0x1p63 && number == (double)(int64_t)number;
}

UNTRACED void on_numbers(double a, double b) {
    if (wants_comparisons() && is_integer(a) && is_integer(b)) LPC_CMP((int64_t)a, (int64_t)b);
}

/* Duktape holds each of the characters 128 to 255 as two bytes of UTF-8; the input had one. */
UNTRACED static size_t narrow(const uint8_t *text, size_t size, uint8_t bytes[MOST_BYTES]) {
    size_t count = 0;
    for (size_t i = 0; i < size && count < MOST_BYTES; i++) {
        uint8_t byte = text[i];
        if ((byte == 0xc2 || byte == 0xc3) && i + 1 < size) byte = byte << 6 | (text[++i] & 0x3f);
        bytes[count++] = byte;
    }
    return count;
}

UNTRACED void on_strings(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size) {
    uint8_t left[MOST_BYTES], right[MOST_BYTES];
    size_t left_size = narrow(a, a_size, left), right_size = narrow(b, b_size, right);
    LPC_CMP_BYTES(left, left_size, right, right_size);
}
