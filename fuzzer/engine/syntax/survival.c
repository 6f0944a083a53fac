#include "fuzzer/engine/syntax/survival.h"

#include "fuzzer/engine/policy/tuning.h"

typedef enum {
    TRAIT_ROLE, /* a word that was swapped for another */
    TRAIT_SEAM,
    TRAIT_WIDE_SEAM,
    TRAIT_FIRST,
    TRAIT_LAST,
    TRAIT_BEFORE,
    TRAIT_AFTER,
    TRAIT_ENCLOSURE,
    TRAIT_SURPLUS,
    TRAIT_SIZES,
} TraitKind;

static uint16_t trait(TraitKind kind, uint64_t a, uint64_t b) {
    return ((a * MIX_ODD_A + b) * MIX_ODD_B + kind * MIX_ODD_A) >> (64 - TRAIT_BITS);
}

/* One name can stand for another. A word that cannot is a keyword. */
static bool is_keyword(const Survival *survival, const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_WORD &&
           survival->weights[trait(TRAIT_ROLE, lexeme->hash, 0)] < KEYWORD_WEIGHT;
}

/* What a parser would make of the lexeme: all names are alike, as are all numbers and strings. */
static uint64_t shape(const Survival *survival, Phrase phrase, size_t index) {
    const Lexeme *lexeme = phrase_lexeme(phrase, index);
    return lexeme->kind < LEXEME_WORD || is_keyword(survival, lexeme) ? lexeme->hash : lexeme->kind;
}

/* A hash of the phrase's keywords, in any order. Some must stay in sets, such as `if` and `then`.
 */
static uint64_t keyword_sum(const Survival *survival, Phrase phrase) {
    uint64_t sum = 0;
    for (size_t i = phrase.first; i < phrase.end; i++)
        if (is_keyword(survival, phrase_lexeme(phrase, i)))
            sum += mix(phrase_lexeme(phrase, i)->hash, 0);
    return sum;
}

static bool is_one_word(Phrase phrase) {
    return phrase.end == phrase.first + 1 &&
           phrase_lexeme(phrase, phrase.first)->kind == LEXEME_WORD;
}

static void add(Traits *traits, TraitKind kind, uint64_t a, uint64_t b) {
    traits->items[traits->count++] = trait(kind, a, b);
}

typedef struct {
    uint64_t before, first, last, after;
} Ends;

static Ends ends_of(const Survival *survival, Phrase phrase) {
    return (Ends){shape(survival, phrase, phrase.first - 1), shape(survival, phrase, phrase.first),
                  shape(survival, phrase, phrase.end - 1), shape(survival, phrase, phrase.end)};
}

Traits survival_traits(const Survival *survival, Phrase removed, Phrase replacement) {
    Traits traits = {0};
    /* Swapping one word has few traits, so its verdict teaches which words are keywords. */
    if (is_one_word(removed) && is_one_word(replacement)) {
        add(&traits, TRAIT_ROLE, phrase_lexeme(removed, removed.first)->hash, 0);
        add(&traits, TRAIT_ROLE, phrase_lexeme(replacement, replacement.first)->hash, 0);
        add(&traits, TRAIT_FIRST, shape(survival, removed, removed.first),
            ~shape(survival, replacement, replacement.first));
        return traits;
    }
    Ends old = ends_of(survival, removed), new = ends_of(survival, replacement);
    uint8_t enclosure = phrase_lexeme(removed, removed.first)->enclosure;
    if (phrase_is_empty(replacement)) {
        new = (Ends){old.last, old.after, old.before, old.first};
    } else {
        add(&traits, TRAIT_SEAM, new.last, old.after);
        add(&traits, TRAIT_ENCLOSURE, enclosure,
            phrase_lexeme(replacement, replacement.first)->enclosure);
        add(&traits, TRAIT_WIDE_SEAM, mix(old.before, new.first), mix(new.last, old.after));
    }
    add(&traits, TRAIT_SEAM, old.before, new.first);
    add(&traits, TRAIT_FIRST, old.first, new.first);
    add(&traits, TRAIT_LAST, old.last, new.last);
    add(&traits, TRAIT_BEFORE, old.before, new.before);
    add(&traits, TRAIT_AFTER, old.after, new.after);
    add(&traits, TRAIT_SURPLUS, keyword_sum(survival, replacement) - keyword_sum(survival, removed),
        0);
    add(&traits, TRAIT_SIZES, bit_length(removed.end - removed.first) << 8 | enclosure,
        bit_length(replacement.end - replacement.first));
    return traits;
}

/* An S-curve that needs no maths library. */
float survival_chance(const Survival *survival, const Traits *traits) {
    float sum = 0;
    for (size_t i = 0; i < traits->count; i++) sum += survival->weights[traits->items[i]];
    float odds = 1 + __builtin_fabsf(sum) + sum * sum;
    return (sum < 0 ? 1 : odds) / (1 + odds);
}

void survival_learn(Survival *survival, const Traits *traits, bool survived) {
    float correction = LEARNING_RATE * ((float)survived - survival_chance(survival, traits));
    for (size_t i = 0; i < traits->count; i++) survival->weights[traits->items[i]] += correction;
}
