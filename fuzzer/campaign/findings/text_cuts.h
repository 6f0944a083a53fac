/* Shortens a text by its statements, brackets and lexemes, with no grammar. The largest cuts come
 * first, so that little is lost if time runs out. What is left keeps its lines and spaces. */
#pragma once

#include "fuzzer/base/arena.h"

typedef enum { TEXT_LOSES_BUG, TEXT_SHOWS_BUG, TEXT_OUT_OF_TIME } TextVerdict;
typedef TextVerdict TextJudge(void *context, Bytes text);

/* Goes on until no cut shows the bug, or time is out. The judge sees no text twice, and each is
 * shorter than `best`, which becomes the last that showed the bug. */
void shorten_text(Arena *arena, Input *best, TextJudge *judge, void *context, double deadline);

/* False if the cut would join two lines, or take away all the space between two things. */
bool cut_keeps_layout(Bytes text, Span cut);
