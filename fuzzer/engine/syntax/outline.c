#include "fuzzer/engine/syntax/outline.h"

_Static_assert(OUTLINE_LEXEMES + 1 <= UINT8_MAX, "a partner's index fits a byte");

/* A string does not span lines, so the start of a line is a safe place to begin. */
static size_t window_start(Bytes text, size_t around, size_t lead) {
    if (around <= lead) return 0;
    for (size_t at = around - lead; at < around; at++)
        if (text.data[at] == '\n') return at + 1;
    return around - lead;
}

static void pair_brackets(Outline *outline) {
    Lexeme *lexemes = outline->lexemes;
    uint8_t open[OUTLINE_LEXEMES + 1] = {0};
    size_t depth = 0;
    for (size_t i = 1; i <= outline->count + 1; i++) {
        Lexeme *innermost = &lexemes[open[depth]];
        lexemes[i].partner = i;
        lexemes[i].enclosure = innermost->hash;
        if (lexemes[i].kind == LEXEME_OPEN) {
            open[++depth] = i;
        } else if (lexemes[i].kind == LEXEME_CLOSE &&
                   brackets_match(innermost->hash, lexemes[i].hash)) {
            innermost->partner = i;
            lexemes[i].partner = open[depth--];
        }
    }
}

void outline_move_focus(Outline *outline, size_t around) {
    size_t focus = 1;
    for (size_t i = 1; i <= outline->count; i++) focus += outline->lexemes[i].end <= around;
    outline->focus = focus;
}

void outline_text(Outline *outline, Bytes text, size_t around, size_t lead) {
    size_t at = window_start(text, around, lead), count = 0;
    Bytes window = {text.data, MIN(text.size, at + OUTLINE_BYTES)};
    outline->lexemes[0] = (Lexeme){.begin = at, .end = at, .kind = LEXEME_BREAK};
    while (count < OUTLINE_LEXEMES && lexeme_read(&outline->lexemes[count + 1], window, at))
        at = outline->lexemes[++count].end;
    outline->lexemes[count + 1] = (Lexeme){.begin = at, .end = at, .kind = LEXEME_BREAK};
    outline->text = text;
    outline->count = count;
    outline_move_focus(outline, around);
    pair_brackets(outline);
}
