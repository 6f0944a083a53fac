/* The lexemes of a piece of text, with their brackets paired. */
#pragma once

#include "fuzzer/engine/syntax/lexeme.h"

/* An outline covers a window of the text, so an edit costs the same in an input of any size. */
enum { OUTLINE_LEXEMES = 250, OUTLINE_BYTES = 1024 };

/* Lexemes 1 to `count` are the text's. An empty break stands before and after them. */
typedef struct {
    Bytes text;
    size_t count;
    size_t focus; /* the lexeme at the place that was asked for; may be the last break */
    Lexeme lexemes[OUTLINE_LEXEMES + 2];
} Outline;

/* The window starts up to `lead` bytes before `around`. */
void outline_text(Outline *outline, Bytes text, size_t around, size_t lead);

void outline_move_focus(Outline *outline, size_t around);
