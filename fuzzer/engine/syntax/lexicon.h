/* The words of the guest's language, and what is known of each. */
#pragma once

#include "fuzzer/base/rng.h"
#include "fuzzer/base/table.h"
#include "fuzzer/engine/syntax/lexeme.h"

typedef struct {
    Bytes text;
    uint32_t places[2]; /* the first and the last at which it is listed, plus 1; or 0 */
    uint8_t renamings, harmless_renamings;
    bool has_run; /* it has stood in a program that finished */
} Word;

/* All zeros but for the arena is an empty one. */
typedef struct {
    Arena *arena;
    Table words;
    /* The words of the dictionary and of the target, in their order there. People list related
     * words together, so a word's neighbours can often take its place. */
    ARRAY(Word *) listed;
} Lexicon;

/* Appends the words of this text to the list. */
void lexicon_list(Lexicon *lexicon, Bytes text);

/* For a lexeme of this text that is a word. NULL if the lexicon is full. */
Word *lexicon_add(Lexicon *lexicon, const Lexeme *lexeme, Bytes text);

/* NULL if it is unknown. */
const Word *lexicon_find(const Lexicon *lexicon, const Lexeme *lexeme);

/* A word that is listed near this one, or anywhere if `word` is NULL or not listed. NULL if there
 * is none. */
const Word *lexicon_neighbor(const Lexicon *lexicon, const Word *word, Rng *rng);

/* Whether the program's author chose the name: it means nothing to the interpreter itself. */
bool word_is_variable(const Word *word);
