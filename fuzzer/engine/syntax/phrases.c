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
static bool can_go_forward(const Outline *outline, size_t at, LexemeKind weakest) {
    return outline->lexemes[at].kind > weakest && item_after(outline, at) != at;
}

static bool can_go_back(const Outline *outline, size_t at, LexemeKind weakest) {
    return outline->lexemes[at - 1].kind > weakest && item_before(outline, at) != at;
}

static size_t forward_to(const Outline *outline, size_t at, LexemeKind weakest) {
    while (can_go_forward(outline, at, weakest)) at = item_after(outline, at);
    return at;
}

static size_t back_to(const Outline *outline, size_t at, LexemeKind weakest) {
    while (can_go_back(outline, at, weakest)) at = item_before(outline, at);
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

static bool touches_next(const Outline *outline, size_t at) {
    return outline->lexemes[at].end == outline->lexemes[at + 1].begin;
}

Phrase operand(const Outline *outline, size_t at, Rng *rng) {
    Phrase phrase = {outline, at, at};
    while (touches_next(outline, phrase.first - 1) &&
           can_go_back(outline, phrase.first, LEXEME_COMMA))
        phrase.first = item_before(outline, phrase.first);
    while (can_go_forward(outline, phrase.end, LEXEME_COMMA)) {
        phrase.end = item_after(outline, phrase.end);
        bool may_end = outline->lexemes[phrase.end - 1].kind != LEXEME_OPERATOR;
        if (!touches_next(outline, phrase.end - 1) || (may_end && rng_one_in(rng, 4))) break;
    }
    return phrase;
}

Phrase clause_body(const Outline *outline, size_t at, Rng *rng) {
    (void)rng;
    while (outline->lexemes[at].is_keyword) at++;
    Phrase phrase = {outline, at, at};
    while (!outline->lexemes[phrase.first - 1].is_keyword &&
           can_go_back(outline, phrase.first, LEXEME_BREAK))
        phrase.first = item_before(outline, phrase.first);
    while (!outline->lexemes[phrase.end].is_keyword &&
           can_go_forward(outline, phrase.end, LEXEME_BREAK))
        phrase.end = item_after(outline, phrase.end);
    return phrase;
}

Phrase clause(const Outline *outline, size_t at, Rng *rng) {
    Phrase phrase = clause_body(outline, at, rng);
    while (outline->lexemes[phrase.first - 1].is_keyword) phrase.first--;
    while (outline->lexemes[phrase.end].is_keyword && rng_one_in(rng, 3))
        phrase.end = clause_body(outline, phrase.end, rng).end;
    return phrase;
}

Phrase clause_end(const Outline *outline, size_t at, Rng *rng) {
    return nothing(outline, clause_body(outline, at, rng).end, rng);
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

Phrase one_statement(const Outline *outline, size_t at, Rng *rng) {
    const Lexeme *before = &outline->lexemes[at - 1];
    if (before->kind != LEXEME_BREAK && before->hash != '{') return nothing(outline, at, rng);
    size_t end = forward_to(outline, at, LEXEME_BREAK);
    while (end <= outline->count && outline->lexemes[end].kind == LEXEME_BREAK) end++;
    return (Phrase){outline, at, outline->lexemes[at].kind == LEXEME_BREAK ? at : end};
}

Phrase list_item(const Outline *outline, size_t at, Rng *rng) {
    Phrase item = element(outline, at, rng);
    if (item.first != at) return nothing(outline, at, rng);
    if (outline->lexemes[at - 1].kind == LEXEME_COMMA) return (Phrase){outline, at - 1, item.end};
    if (outline->lexemes[item.end].kind == LEXEME_COMMA) return (Phrase){outline, at, item.end + 1};
    return nothing(outline, at, rng);
}

Phrase extension(const Outline *outline, size_t at, Rng *rng) {
    const Lexeme *lexeme = &outline->lexemes[at];
    if (lexeme->is_keyword && !lexeme[-1].is_keyword)
        return (Phrase){outline, at, clause_body(outline, at, rng).end};
    if (lexeme->kind != LEXEME_OPERATOR) return nothing(outline, at, rng);
    size_t end = item_after(outline, at + 1);
    while (outline->lexemes[end].kind == LEXEME_OPEN && item_after(outline, end) != end)
        end = item_after(outline, end);
    return (Phrase){outline, at, end};
}
