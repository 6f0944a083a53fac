#include "fuzzer/engine/syntax/phrases.h"

enum { MOST_ITEMS = 12, MOST_STATEMENTS = 8 };

static bool is_bracket(const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_OPEN || lexeme->kind == LEXEME_CLOSE;
}

/* An item is a lexeme, or a pair of brackets with what they hold. These step over one, or return
 * `at` where the enclosing bracket or the outline ends. */
static size_t item_after(const Outline *outline, size_t at) {
    const Lexeme *lexeme = &outline->lexemes[at];
    if (at > outline->count || (is_bracket(lexeme) && lexeme->partner <= at)) return at;
    return lexeme->partner + 1U;
}

static size_t item_before(const Outline *outline, size_t at) {
    const Lexeme *lexeme = &outline->lexemes[at - 1];
    if (at == 1 || (is_bracket(lexeme) && lexeme->partner >= at - 1)) return at;
    return lexeme->partner;
}

/* These stop at a separator: a lexeme of the kind `weakest`, or of one listed before it. */
static size_t forward_to(const Outline *outline, size_t at, LexemeKind weakest) {
    while (outline->lexemes[at].kind > weakest && item_after(outline, at) != at)
        at = item_after(outline, at);
    return at;
}

static size_t back_to(const Outline *outline, size_t at, LexemeKind weakest) {
    while (outline->lexemes[at - 1].kind > weakest && item_before(outline, at) != at)
        at = item_before(outline, at);
    return at;
}

Phrase nothing(const Outline *outline, size_t at, Rng *rng) {
    (void)rng;
    return (Phrase){outline, at, at};
}

Phrase one_lexeme(const Outline *outline, size_t at, Rng *rng) {
    (void)rng;
    while (at <= outline->count && outline->lexemes[at].kind < LEXEME_OPERATOR) at++;
    return (Phrase){outline, at, at + (at <= outline->count)};
}

Phrase some_lexemes(const Outline *outline, size_t at, Rng *rng) {
    size_t end = at;
    for (size_t items = 1 + rng_log_below(rng, MOST_ITEMS); items; items--)
        end = item_after(outline, end);
    return (Phrase){outline, at, end};
}

Phrase element(const Outline *outline, size_t at, Rng *rng) {
    (void)rng;
    return (Phrase){outline, back_to(outline, at, LEXEME_COMMA),
                    forward_to(outline, at, LEXEME_COMMA)};
}

Phrase element_end(const Outline *outline, size_t at, Rng *rng) {
    return nothing(outline, forward_to(outline, at, LEXEME_COMMA), rng);
}

Phrase element_tail(const Outline *outline, size_t at, Rng *rng) {
    Phrase whole = element(outline, at, rng);
    bool has_comma = outline->lexemes[whole.first - 1].kind == LEXEME_COMMA;
    return (Phrase){outline, has_comma && rng_one_in(rng, 2) ? whole.first - 1 : at, whole.end};
}

/* Parentheses and square brackets seldom hold statements, so this climbs out of them. */
Phrase statement_start(const Outline *outline, size_t at, Rng *rng) {
    at = back_to(outline, at, LEXEME_BREAK);
    while (outline->lexemes[at - 1].kind != LEXEME_BREAK &&
           (outline->lexemes[at - 1].hash != '{' || rng_one_in(rng, 2)))
        at = back_to(outline, at - 1, LEXEME_BREAK);
    return nothing(outline, at, rng);
}

Phrase statements(const Outline *outline, size_t at, Rng *rng) {
    Phrase phrase = statement_start(outline, at, rng);
    for (size_t count = 1 + rng_small_below(rng, MOST_STATEMENTS); count; count--) {
        phrase.end = forward_to(outline, phrase.end, LEXEME_BREAK);
        while (phrase.end <= outline->count && outline->lexemes[phrase.end].kind == LEXEME_BREAK)
            phrase.end++;
    }
    return phrase;
}
