#include "fuzzer/engine/mutate/encoding.h"

static Spelling spell_digits(uint64_t value, unsigned base, bool negative) {
    uint8_t reversed[sizeof(Spelling)];
    Spelling spelling = {.size = 0};
    size_t count = 0;
    do reversed[count++] = "0123456789abcdef"[value % base];
    while (value /= base);
    if (negative) reversed[count++] = '-';
    while (count) spelling.data[spelling.size++] = reversed[--count];
    return spelling;
}

Spelling spell_number(uint64_t value, unsigned width, Encoding encoding) {
    value &= integer_mask(width);
    if (encoding == HEXADECIMAL) return spell_digits(value, 16, false);
    if (encoding == DECIMAL) {
        bool negative = width >= 4 && integer_signed(value, width) < 0;
        return spell_digits(negative ? -value & integer_mask(width) : value, 10, negative);
    }
    Spelling spelling = {.size = width};
    integer_store(spelling.data, width, encoding == BIG_END, value);
    return spelling;
}

unsigned number_width(uint64_t value, unsigned width) {
    unsigned narrow = 1;
    while (narrow < width && value > integer_mask(narrow) &&
           integer_signed(value, narrow) != integer_signed(value, width))
        narrow++;
    return narrow;
}

Span decimal_around(Bytes text, size_t at) {
    Span digits = {at, at};
    while (digits.end < text.size && is_digit(text.data[digits.end])) digits.end++;
    while (digits.end > at && digits.begin && is_digit(text.data[digits.begin - 1])) digits.begin--;
    return digits;
}

uint64_t decimal_value(Bytes text, Span digits) {
    uint64_t value = 0;
    for (size_t i = digits.begin; i < digits.end; i++) value = value * 10 + text.data[i] - '0';
    return value;
}
