/* Unsigned 256-bit words that wrap. They are values: passed, returned and assigned whole. */
#ifndef VM_WORD_H
#define VM_WORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LIMB_BITS = 64,
    WORD_LIMBS = 4,
    WORD_BITS = WORD_LIMBS * LIMB_BITS,
    WORD_BYTES = WORD_BITS / 8,
    WORD_DIGITS = 78, /* of 2^256 - 1, in decimal */
};

typedef struct {
    uint64_t limb[WORD_LIMBS]; /* least significant first */
} Word;

typedef unsigned __int128 DoubleLimb;

typedef struct {
    Word quotient, remainder;
} WordDivision;

typedef struct {
    uint8_t bytes[WORD_BYTES];
} WordBytes;

typedef struct {
    char digits[WORD_DIGITS + 1];
} WordText;

static inline Word word_from(uint64_t value) {
    return (Word){{value}};
}

static inline bool word_fits_limb(Word a) {
    return (a.limb[1] | a.limb[2] | a.limb[3]) == 0;
}

/* For a word used as an index or a count, where all values from 2^64 up are equally too large. */
static inline uint64_t word_saturate(Word a) {
    return word_fits_limb(a) ? a.limb[0] : UINT64_MAX;
}

static inline bool word_is_zero(Word a) {
    return (a.limb[0] | a.limb[1] | a.limb[2] | a.limb[3]) == 0;
}

static inline Word word_and(Word a, Word b) {
    for (int i = 0; i < WORD_LIMBS; i++) a.limb[i] &= b.limb[i];
    return a;
}

static inline Word word_or(Word a, Word b) {
    for (int i = 0; i < WORD_LIMBS; i++) a.limb[i] |= b.limb[i];
    return a;
}

static inline Word word_xor(Word a, Word b) {
    for (int i = 0; i < WORD_LIMBS; i++) a.limb[i] ^= b.limb[i];
    return a;
}

static inline bool word_equal(Word a, Word b) {
    return word_is_zero(word_xor(a, b));
}

static inline bool word_less(Word a, Word b) {
    bool borrow = false;
    for (int i = 0; i < WORD_LIMBS; i++)
        borrow = ((DoubleLimb)a.limb[i] - b.limb[i] - borrow) >> LIMB_BITS;
    return borrow;
}

static inline Word word_add(Word a, Word b) {
    DoubleLimb sum = 0;
    for (int i = 0; i < WORD_LIMBS; i++) {
        sum = (sum >> LIMB_BITS) + a.limb[i] + b.limb[i];
        a.limb[i] = (uint64_t)sum;
    }
    return a;
}

static inline Word word_sub(Word a, Word b) {
    bool borrow = false;
    for (int i = 0; i < WORD_LIMBS; i++) {
        DoubleLimb difference = (DoubleLimb)a.limb[i] - b.limb[i] - borrow;
        a.limb[i] = (uint64_t)difference;
        borrow = difference >> LIMB_BITS;
    }
    return a;
}

Word word_mul(Word a, Word b);

/* `b` must not be zero. */
WordDivision word_divide(Word a, Word b);

/* A shift by WORD_BITS or more gives zero. */
Word word_shl(Word a, uint64_t bits);
Word word_shr(Word a, uint64_t bits);

/* Both are big-endian. `size` is at most WORD_BYTES. */
Word word_from_bytes(const uint8_t *bytes, size_t size);
void word_to_bytes(Word a, uint8_t bytes[static WORD_BYTES]);

/* word_to_bytes, for use in an expression. */
static inline WordBytes word_big_endian(Word a) {
    WordBytes result;
    word_to_bytes(a, result.bytes);
    return result;
}

/* Reads decimal or 0x hexadecimal. Returns NULL, or a complaint that reads on from the quoted text:
 * "does not fit in 256 bits". */
const char *word_parse(const char *text, size_t length, Word *result);

/* In decimal. */
WordText word_format(Word a);

#endif
