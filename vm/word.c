#include "vm/word.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

/* Wide enough for a word shifted or multiplied by a limb, with nothing lost. */
typedef struct {
    uint64_t limb[WORD_LIMBS + 1];
} WideWord;

Word word_mul(Word a, Word b) {
    Word product = {0};
    for (int i = 0; i < WORD_LIMBS; i++) {
        DoubleLimb sum = 0;
        for (int j = 0; i + j < WORD_LIMBS; j++) {
            sum = (sum >> LIMB_BITS) + (DoubleLimb)a.limb[i] * b.limb[j] + product.limb[i + j];
            product.limb[i + j] = (uint64_t)sum;
        }
    }
    return product;
}

static DoubleLimb join(uint64_t high, uint64_t low) {
    return (DoubleLimb)high << LIMB_BITS | low;
}

Word word_shl(Word a, uint64_t bits) {
    Word result = {0};
    uint64_t below = 0;
    for (uint64_t from = 0, to = bits / LIMB_BITS; to < WORD_LIMBS; from++, to++) {
        result.limb[to] = (uint64_t)(join(a.limb[from], below) << bits % LIMB_BITS >> LIMB_BITS);
        below = a.limb[from];
    }
    return result;
}

Word word_shr(Word a, uint64_t bits) {
    Word result = {0};
    for (uint64_t from = bits / LIMB_BITS, to = 0; from < WORD_LIMBS; from++, to++) {
        uint64_t above = from + 1 < WORD_LIMBS ? a.limb[from + 1] : 0;
        result.limb[to] = (uint64_t)(join(above, a.limb[from]) >> bits % LIMB_BITS);
    }
    return result;
}

/* a * factor + addend */
static WideWord scale(Word a, uint64_t factor, uint64_t addend) {
    WideWord result;
    for (int i = 0; i < WORD_LIMBS; i++) {
        DoubleLimb sum = (DoubleLimb)a.limb[i] * factor + addend;
        result.limb[i] = (uint64_t)sum;
        addend = (uint64_t)(sum >> LIMB_BITS);
    }
    result.limb[WORD_LIMBS] = addend;
    return result;
}

static Word narrow(WideWord a) {
    return (Word){{a.limb[0], a.limb[1], a.limb[2], a.limb[3]}};
}

/* Subtracts `count` limbs from `a`, unless that would go below zero. */
static bool try_subtract(uint64_t *a, WideWord b, int count) {
    bool borrow = false;
    for (int i = 0; i < count; i++) {
        DoubleLimb difference = (DoubleLimb)a[i] - b.limb[i] - borrow;
        b.limb[i] = (uint64_t)difference;
        borrow = difference >> LIMB_BITS;
    }
    if (!borrow) memcpy(a, b.limb, (size_t)count * sizeof *a);
    return !borrow;
}

/* Long division, a limb at a time (Knuth, 4.3.1). Both sides are first shifted until the divisor's
 * top bit is set, because then a digit guessed from the top limbs is at most 2 too large. */
static WordDivision divide_long(Word a, Word b) {
    int length = WORD_LIMBS;
    while (length > 1 && b.limb[length - 1] == 0) length--;
    unsigned shift = (unsigned)__builtin_clzll(b.limb[length - 1]);
    Word divisor = word_shl(b, shift);
    uint64_t top = divisor.limb[length - 1];
    assert(top != 0);
    WideWord rest = scale(a, UINT64_C(1) << shift, 0);

    Word quotient = {0};
    for (int i = WORD_LIMBS - length; i >= 0; i--) {
        uint64_t *window = &rest.limb[i];
        DoubleLimb guess = join(window[length], window[length - 1]) / top;
        uint64_t digit = guess > UINT64_MAX ? UINT64_MAX : (uint64_t)guess;
        while (digit && !try_subtract(window, scale(divisor, digit, 0), length + 1)) digit--;
        quotient.limb[i] = digit;
    }
    return (WordDivision){quotient, word_shr(narrow(rest), shift)};
}

WordDivision word_divide(Word a, Word b) {
    if (!word_fits_limb(word_or(a, b))) return divide_long(a, b);
    return (WordDivision){word_from(a.limb[0] / b.limb[0]), word_from(a.limb[0] % b.limb[0])};
}

Word word_from_bytes(const uint8_t *bytes, size_t size) {
    Word result = {0};
    for (size_t i = 0; i < size; i++)
        result.limb[i / 8] |= (uint64_t)bytes[size - 1 - i] << (i % 8 * 8);
    return result;
}

void word_to_bytes(Word a, uint8_t bytes[static WORD_BYTES]) {
    for (int i = 0; i < WORD_BYTES; i++)
        bytes[WORD_BYTES - 1 - i] = (uint8_t)(a.limb[i / 8] >> (i % 8 * 8));
}

/* Too large for any base if `c` is not a digit. */
static uint64_t digit_value(unsigned char c) {
    if (isdigit(c)) return c - '0';
    return isxdigit(c) ? (uint64_t)tolower(c) - 'a' + 10 : UINT64_MAX;
}

const char *word_parse(const char *text, size_t length, Word *result) {
    static const char malformed[] = "is not an unsigned decimal or 0x hexadecimal number";
    if (length == 0) return malformed;
    bool is_hex = length > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    uint64_t base = is_hex ? 16 : 10;

    Word value = {0};
    for (size_t i = is_hex ? 2 : 0; i < length; i++) {
        uint64_t digit = digit_value((unsigned char)text[i]);
        if (digit >= base) return malformed;
        WideWord longer = scale(value, base, digit);
        if (longer.limb[WORD_LIMBS]) return "does not fit in 256 bits";
        value = narrow(longer);
    }
    *result = value;
    return NULL;
}

WordText word_format(Word a) {
    WordText text = {0};
    size_t first = WORD_DIGITS;
    do {
        WordDivision step = word_divide(a, word_from(10));
        text.digits[--first] = (char)('0' + step.remainder.limb[0]);
        a = step.quotient;
    } while (!word_is_zero(a));
    memmove(text.digits, &text.digits[first], sizeof text.digits - first);
    return text;
}
