/* Finds a program's variables and guesses their types, with no knowledge of its language.
 *
 * A variable is defined where it first occurs. Its *type* is a hash of the lexemes that follow it
 * there, so `a = [1, 2]` and `b = [3]` give the same one. Any other word is a type of its own. */
#pragma once

#include "fuzzer/engine/syntax/lexicon.h"
#include "fuzzer/engine/syntax/phrases.h"

/* Fills in each lexeme's definition and type. */
void names_resolve(Outline *outline, const Lexicon *lexicon);

/* Whether the lexeme is a variable that the phrase uses but does not define. */
static inline bool is_free_in(Phrase phrase, const Lexeme *lexeme) {
    return lexeme->definition && lexeme->definition < phrase.first;
}

/* A variable that is defined before `place` and can stand for `variable`, which is from another
 * program. It is of the same type if there is one. The same salt gives the same choice. NULL if no
 * variable is defined there. */
const Lexeme *names_bind(Phrase place, const Lexeme *variable, uint64_t salt);

/* Turns the word into another of the same length, wherever it stands. `word` must not point into
 * the text. */
void rename_word(Input *text, Bytes word);
