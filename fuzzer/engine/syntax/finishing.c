#include "fuzzer/engine/syntax/finishing.h"

typedef enum {
    TRAIT_PLACEMENT,
    TRAIT_ARGUMENT,
    TRAIT_GOVERNOR,
    TRAIT_SUBSTITUTE,
    TRAIT_OLD,
    TRAIT_NEW,
    TRAIT_RECEIVER,
    TRAIT_OPERAND,
    TRAIT_FOLLOWER,
    TRAIT_NEIGHBORS,
    TRAIT_LOST_DEFINITION,
    TRAIT_NEW_DEFINITION,
    TRAIT_VARIABLE,
    TRAIT_REBOUND,
} TraitKind;

/* The nearest built-in word to the left of a place, outside closed brackets, and how far away it
 * is. In `find(s, "x", 1)` and in `(find s "x" 1)`, the 1 is the third thing after `find`. */
typedef struct {
    uint32_t word, commas, items;
} Governor;

static bool is_built_in(const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_WORD && !lexeme->definition;
}

static Governor governor_of(Phrase place) {
    Governor governor = {0};
    bool is_in_list = phrase_lexeme(place, place.first)->enclosure;
    for (size_t at = place.first - 1; phrase_lexeme(place, at)->kind != LEXEME_BREAK; at--) {
        const Lexeme *lexeme = phrase_lexeme(place, at);
        if (lexeme->kind == LEXEME_OPEN) is_in_list = false;
        /* A word in an earlier argument governs only that one. */
        if (is_built_in(lexeme) && !(is_in_list && governor.commas)) {
            governor.word = lexeme->type;
            break;
        }
        governor.commas += lexeme->kind == LEXEME_COMMA;
        governor.items += !governor.commas;
        if (lexeme->kind == LEXEME_CLOSE) at = lexeme->partner;
    }
    return governor;
}

/* The variable that this lexeme of the replacement will name; NULL if none is defined there. */
static const Lexeme *variable_meant(Rewrite rewrite, const Lexeme *lexeme) {
    if (!is_free_in(rewrite.replacement, lexeme)) return lexeme;
    if (rewrite.salt) return names_bind(rewrite.removed, lexeme, rewrite.salt);
    bool comes_too_early = rewrite.replacement.outline == rewrite.removed.outline &&
                           lexeme->definition >= rewrite.removed.first;
    return comes_too_early ? NULL : lexeme;
}

/* What a phrase yields is told best by its last word outside brackets: `slice` in `a.slice(1)`. */
static const Lexeme *head_of(Phrase phrase) {
    for (size_t at = phrase.end; at-- > phrase.first;) {
        const Lexeme *lexeme = phrase_lexeme(phrase, at);
        if (lexeme->kind >= LEXEME_WORD) return lexeme;
        if (lexeme->kind == LEXEME_CLOSE) at = lexeme->partner;
    }
    return phrase_lexeme(phrase, phrase.first);
}

static uint64_t type_of(Phrase phrase, const Lexeme *head) {
    if (phrase_is_empty(phrase) || !head) return 0;
    return (uint64_t)head->type << 8 | phrase_lexeme(phrase, phrase.end - 1)->kind << 1 |
           (phrase.end - phrase.first > 1);
}

static bool loses_definition(Phrase removed) {
    for (size_t at = removed.end; at <= removed.outline->count; at++) {
        size_t definition = phrase_lexeme(removed, at)->definition;
        if (definition >= removed.first && definition < removed.end) return true;
    }
    return false;
}

/* A parameter, say, is not defined after its function has ended. */
static uint64_t scope_of(Phrase place, const Lexeme *variable) {
    bool is_past_break = false;
    for (size_t at = variable->definition; at < place.first && !is_past_break; at++)
        is_past_break =
            phrase_lexeme(place, at)->kind == LEXEME_BREAK && !phrase_lexeme(place, at)->enclosure;
    return mix(phrase_lexeme(place, variable->definition - 1)->type,
               variable->enclosure << 1 | is_past_break);
}

static void add_variables(Traits *traits, Rewrite rewrite) {
    enum { MOST_VARIABLES = 2 };
    Phrase phrase = rewrite.replacement;
    for (size_t at = phrase.first, count = 0; at < phrase.end && count < MOST_VARIABLES; at++) {
        const Lexeme *lexeme = phrase_lexeme(phrase, at);
        if (lexeme->definition == at && at == phrase.first)
            traits_add(traits, TRAIT_NEW_DEFINITION, phrase_lexeme(phrase, at - 1)->type,
                       phrase_lexeme(rewrite.removed, rewrite.removed.first - 1)->type);
        if (!is_free_in(phrase, lexeme)) continue;
        count++;
        const Lexeme *meant = variable_meant(rewrite, lexeme);
        bool is_local = rewrite.salt || phrase.outline == rewrite.removed.outline;
        Phrase home = is_local ? rewrite.removed : phrase;
        traits_add(traits, TRAIT_VARIABLE,
                   meant ? scope_of(home, phrase_lexeme(home, meant->definition)) : 0, is_local);
        if (meant && rewrite.salt)
            traits_add(traits, TRAIT_REBOUND, meant->type == lexeme->type,
                       at + 1 < phrase.end ? lexeme[1].type : 0);
    }
}

void finishing_traits(Rewrite rewrite, Traits *traits) {
    Phrase removed = rewrite.removed, replacement = rewrite.replacement;
    uint64_t old_type = type_of(removed, head_of(removed));
    uint64_t new_type = type_of(replacement, variable_meant(rewrite, head_of(replacement)));
    const Lexeme *before = phrase_lexeme(removed, removed.first - 1);
    const Lexeme *after = phrase_lexeme(removed, removed.end);
    /* The operands on either side: the object whose method this is, or a call's first argument. */
    uint64_t left =
        before->kind == LEXEME_OPERATOR ? mix(before[-1].type, before->type) : before->type;
    uint64_t right = after->kind == LEXEME_OPERATOR || after->kind == LEXEME_OPEN
                         ? mix(after[1].type, after->type)
                         : after->type;
    Governor governor = governor_of(removed);
    uint64_t argument = mix(governor.word, MIN(governor.commas, 4) << 2 | MIN(governor.items, 3));

    traits->count = 0;
    traits_add(traits, TRAIT_PLACEMENT, mix(argument, left), mix(new_type, after->type));
    traits_add(traits, TRAIT_ARGUMENT, argument, new_type);
    traits_add(traits, TRAIT_GOVERNOR, argument, old_type == new_type);
    traits_add(traits, TRAIT_SUBSTITUTE, old_type, new_type);
    traits_add(traits, TRAIT_OLD, old_type, after->type);
    traits_add(traits, TRAIT_NEW, new_type, after->type);
    traits_add(traits, TRAIT_RECEIVER, left, new_type);
    traits_add(traits, TRAIT_OPERAND, new_type, right);
    traits_add(traits, TRAIT_NEIGHBORS, mix(before->type, after->type),
               (uint8_t)old_type << 8 | (uint8_t)new_type);
    traits_add(traits, TRAIT_LOST_DEFINITION, loses_definition(removed), !new_type);
    add_variables(traits, rewrite);
}
