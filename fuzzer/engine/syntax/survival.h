/* What decides whether the target's parser lets an edit through, described with no grammar. A
 * target that rejects nothing leaves every edit likely. */
#pragma once

#include "fuzzer/engine/syntax/model.h"
#include "fuzzer/engine/syntax/phrases.h"

/* For putting `replacement` in the place of `removed`. Either may be empty. */
Traits survival_traits(const Model *survival, Phrase removed, Phrase replacement);

/* One name can stand for another. A word that cannot is a keyword. */
bool survival_is_keyword(const Model *survival, const Lexeme *lexeme);

/* For a word that is known to be one, without waiting for edits to show it. */
void survival_add_keyword(Model *survival, const Lexeme *lexeme);
