/* What decides whether the target's parser lets an edit through, described with no grammar. A
 * target that rejects nothing leaves every edit likely. */
#pragma once

#include "fuzzer/engine/syntax/model.h"
#include "fuzzer/engine/syntax/phrases.h"

/* Fills in what a parser would make of each lexeme: is_keyword, shape and keywords. One name can
 * stand for another, and a word that cannot is a keyword. */
void survival_find_shapes(const Model *survival, Outline *outline);

/* For putting `replacement` in the place of `removed`. Either may be empty. */
void survival_traits(Phrase removed, Phrase replacement, Traits *traits);

/* For a word that is known to be one, without waiting for edits to show it. */
void survival_add_keyword(Model *survival, const Lexeme *lexeme);
