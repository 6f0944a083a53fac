/* Reports the words that string.find, match, gmatch and gsub look for. */
#include <ctype.h>
#include <lpcfuzz.h>
#include <sys/param.h>

#include "hooks.h"

enum { LONGEST_LITERAL = 32 };

HOOK void hook_search(const char *text, size_t text_size, const char *word, size_t word_size) {
    hook_work(text_size / BYTES_PER_WORK / 16); /* memchr is fast */
    LPC_CMP_BYTES(text, MIN(text_size, word_size), word, word_size);
}

LPC_UNTRACED int is_special(char letter) {
    for (const char *special = "$*+?.()[-"; *special; special++)
        if (letter == *special) return 1;
    return 0;
}

/* The plain letters that a pattern starts with, without their escapes. */
LPC_UNTRACED size_t leading_literal(const char *pattern, const char *end, char *literal) {
    size_t size = 0;
    while (pattern < end && size < LONGEST_LITERAL && !is_special(*pattern)) {
        if (*pattern == '%' && (++pattern == end || isalnum((unsigned char)*pattern))) break;
        literal[size++] = *pattern++;
    }
    return size;
}

HOOK void hook_mismatch(const char *text, const char *text_end, const char *pattern,
                        const char *pattern_end) {
    /* A pattern is a small program: how far into it a match came is coverage. */
    uint64_t place = hook_place();
    if (place) LPC_SET(place + (pattern_end - pattern));
    if (!lpc_wants_comparisons()) return;
    char literal[LONGEST_LITERAL];
    size_t size = leading_literal(pattern, pattern_end, literal);
    if (size) LPC_CMP_BYTES(text, MIN((size_t)(text_end - text), size), literal, size);
}
