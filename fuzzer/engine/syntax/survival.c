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

static bool is_keyword(const Model *survival, const Lexeme *lexeme) {
    return (lexeme->kind == LEXEME_WORD) &
           (survival->weights[trait_of(TRAIT_ROLE, lexeme->hash, 0)] < KEYWORD_WEIGHT);
}

void survival_add_keyword(Model *survival, const Lexeme *lexeme) {
    float *weight = &survival->weights[trait_of(TRAIT_ROLE, lexeme->hash, 0)];
    *weight = MIN(*weight, SURE_KEYWORD_WEIGHT);
}

void survival_find_shapes(const Model *survival, Outline *outline) {
    uint32_t keywords = 0;
    for (Lexeme *lexeme = outline->lexemes; lexeme <= outline->lexemes + outline->count + 1;
         lexeme++) {
        lexeme->is_keyword = is_keyword(survival, lexeme);
        lexeme->shape =
            lexeme->kind < LEXEME_WORD || lexeme->is_keyword ? lexeme->hash : lexeme->kind;
        lexeme->keywords = keywords;
        keywords += lexeme->is_keyword * (uint32_t)mix(lexeme->hash, 0);
    }
}

static uint64_t shape(Phrase phrase, size_t index) {
    return phrase_lexeme(phrase, index)->shape;
}

/* A hash of the phrase's keywords, in any order. Some must stay in sets, such as `if` and `then`.
 */
static uint32_t keyword_sum(Phrase phrase) {
    return phrase_lexeme(phrase, phrase.end)->keywords -
           phrase_lexeme(phrase, phrase.first)->keywords;
}

static bool is_one_word(Phrase phrase) {
    return phrase.end == phrase.first + 1 &&
           phrase_lexeme(phrase, phrase.first)->kind == LEXEME_WORD;
}

typedef struct {
    uint64_t before, first, last, after;
} Ends;

static Ends ends_of(Phrase phrase) {
    return (Ends){shape(phrase, phrase.first - 1), shape(phrase, phrase.first),
                  shape(phrase, phrase.end - 1), shape(phrase, phrase.end)};
}

void survival_traits(Phrase removed, Phrase replacement, Traits *traits) {
    traits->count = 0;
    /* Swapping one word has few traits, so its verdict teaches which words are keywords. */
    if (is_one_word(removed) && is_one_word(replacement)) {
        traits_add(traits, TRAIT_ROLE, phrase_lexeme(removed, removed.first)->hash, 0);
        traits_add(traits, TRAIT_ROLE, phrase_lexeme(replacement, replacement.first)->hash, 0);
        traits_add(traits, TRAIT_FIRST, shape(removed, removed.first),
                   ~shape(replacement, replacement.first));
        return;
    }
    Ends old = ends_of(removed), new = ends_of(replacement);
    uint8_t enclosure = phrase_lexeme(removed, removed.first)->enclosure;
    if (phrase_is_empty(replacement)) {
        new = (Ends){old.last, old.after, old.before, old.first};
    } else {
        traits_add(traits, TRAIT_SEAM, new.last, old.after);
        traits_add(traits, TRAIT_ENCLOSURE, enclosure,
                   phrase_lexeme(replacement, replacement.first)->enclosure);
        traits_add(traits, TRAIT_WIDE_SEAM, mix(old.before, new.first), mix(new.last, old.after));
    }
    traits_add(traits, TRAIT_SEAM, old.before, new.first);
    traits_add(traits, TRAIT_FIRST, old.first, new.first);
    traits_add(traits, TRAIT_LAST, old.last, new.last);
    traits_add(traits, TRAIT_BEFORE, old.before, new.before);
    traits_add(traits, TRAIT_AFTER, old.after, new.after);
    traits_add(traits, TRAIT_SURPLUS, keyword_sum(replacement) - keyword_sum(removed), 0);
    traits_add(traits, TRAIT_SIZES, bit_length(removed.end - removed.first) << 8 | enclosure,
               bit_length(replacement.end - replacement.first));
}
