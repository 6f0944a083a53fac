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

bool survival_is_keyword(const Model *survival, const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_WORD &&
           survival->weights[trait_of(TRAIT_ROLE, lexeme->hash, 0)] < KEYWORD_WEIGHT;
}

void survival_add_keyword(Model *survival, const Lexeme *lexeme) {
    float *weight = &survival->weights[trait_of(TRAIT_ROLE, lexeme->hash, 0)];
    *weight = MIN(*weight, SURE_KEYWORD_WEIGHT);
}

/* What a parser would make of the lexeme: all names are alike, as are all numbers and strings. */
static uint64_t shape(const Model *survival, Phrase phrase, size_t index) {
    const Lexeme *lexeme = phrase_lexeme(phrase, index);
    return lexeme->kind < LEXEME_WORD || survival_is_keyword(survival, lexeme) ? lexeme->hash
                                                                               : lexeme->kind;
}

/* A hash of the phrase's keywords, in any order. Some must stay in sets, such as `if` and `then`.
 */
static uint64_t keyword_sum(const Model *survival, Phrase phrase) {
    uint64_t sum = 0;
    for (size_t i = phrase.first; i < phrase.end; i++)
        if (survival_is_keyword(survival, phrase_lexeme(phrase, i)))
            sum += mix(phrase_lexeme(phrase, i)->hash, 0);
    return sum;
}

static bool is_one_word(Phrase phrase) {
    return phrase.end == phrase.first + 1 &&
           phrase_lexeme(phrase, phrase.first)->kind == LEXEME_WORD;
}

typedef struct {
    uint64_t before, first, last, after;
} Ends;

static Ends ends_of(const Model *survival, Phrase phrase) {
    return (Ends){shape(survival, phrase, phrase.first - 1), shape(survival, phrase, phrase.first),
                  shape(survival, phrase, phrase.end - 1), shape(survival, phrase, phrase.end)};
}

Traits survival_traits(const Model *survival, Phrase removed, Phrase replacement) {
    Traits traits = {0};
    /* Swapping one word has few traits, so its verdict teaches which words are keywords. */
    if (is_one_word(removed) && is_one_word(replacement)) {
        traits_add(&traits, TRAIT_ROLE, phrase_lexeme(removed, removed.first)->hash, 0);
        traits_add(&traits, TRAIT_ROLE, phrase_lexeme(replacement, replacement.first)->hash, 0);
        traits_add(&traits, TRAIT_FIRST, shape(survival, removed, removed.first),
                   ~shape(survival, replacement, replacement.first));
        return traits;
    }
    Ends old = ends_of(survival, removed), new = ends_of(survival, replacement);
    uint8_t enclosure = phrase_lexeme(removed, removed.first)->enclosure;
    if (phrase_is_empty(replacement)) {
        new = (Ends){old.last, old.after, old.before, old.first};
    } else {
        traits_add(&traits, TRAIT_SEAM, new.last, old.after);
        traits_add(&traits, TRAIT_ENCLOSURE, enclosure,
                   phrase_lexeme(replacement, replacement.first)->enclosure);
        traits_add(&traits, TRAIT_WIDE_SEAM, mix(old.before, new.first), mix(new.last, old.after));
    }
    traits_add(&traits, TRAIT_SEAM, old.before, new.first);
    traits_add(&traits, TRAIT_FIRST, old.first, new.first);
    traits_add(&traits, TRAIT_LAST, old.last, new.last);
    traits_add(&traits, TRAIT_BEFORE, old.before, new.before);
    traits_add(&traits, TRAIT_AFTER, old.after, new.after);
    traits_add(&traits, TRAIT_SURPLUS,
               keyword_sum(survival, replacement) - keyword_sum(survival, removed), 0);
    traits_add(&traits, TRAIT_SIZES, bit_length(removed.end - removed.first) << 8 | enclosure,
               bit_length(replacement.end - replacement.first));
    return traits;
}
