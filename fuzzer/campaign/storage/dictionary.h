/* Reads dictionaries, in libFuzzer's and AFL++'s forms. */
#pragma once

#include "fuzzer/base/error.h"
#include "fuzzer/engine/mutate/vocabulary.h"

/* A file of "token" or name="token" lines, or a folder in which each file is a token. A line that
 * cannot be read is skipped with a notice. */
bool dictionary_load(TokenList *tokens, Arena *arena, const char *path, Error *error);

/* Parses one line, without its end. Returns what is wrong with it, or NULL; then the token is empty
 * if the line has none. */
const char *dictionary_parse_line(Bytes line, Input *token);
