/* The ways in which an input may spell a number. */
#pragma once

#include "fuzzer/base/bytes.h"

typedef enum { LITTLE_END, BIG_END, DECIMAL, HEXADECIMAL, ENCODING_COUNT } Encoding;

typedef struct {
    uint8_t data[24];
    uint8_t size;
} Spelling;

/* `width` is the number's size in bytes. In decimal, one of 4 or 8 bytes may be negative. */
Spelling spell_number(uint64_t value, unsigned width, Encoding encoding);

static inline Bytes spelling_bytes(const Spelling *spelling) {
    return (Bytes){spelling->data, spelling->size};
}

/* The fewest bytes that hold a value of `width` bytes, to be extended with zeros or its sign. */
unsigned number_width(uint64_t value, unsigned width);

static inline bool is_digit(uint8_t byte) {
    return byte >= '0' && byte <= '9';
}

/* The run of digits that includes `at`; empty if there is none. */
Span decimal_around(Bytes text, size_t at);

/* Wraps. */
uint64_t decimal_value(Bytes text, Span digits);
